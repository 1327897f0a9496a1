FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/rushlight \
 && /opt/rushlight/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/rushlight rushlight \
 && install --directory --owner rushlight --group rushlight --mode 700 /var/lib/rushlight
COPY --from=build /opt/rushlight /opt/rushlight
# The default database is then in the volume, and so is SQLite's copy while it rewrites the file.
ENV PATH=/opt/rushlight/bin:$PATH \
    XDG_DATA_HOME=/var/lib \
    SQLITE_TMPDIR=/var/lib/rushlight
USER 10001:10001
WORKDIR /var/lib/rushlight
VOLUME /var/lib/rushlight
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m CMD ["rushlight", "health"]
ENTRYPOINT ["rushlight"]
CMD ["run"]
