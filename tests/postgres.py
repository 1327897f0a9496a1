"""A real PostgreSQL from the system's binaries, on a private socket and no port.

`postgres_url` is a new, empty database, and `any_database` runs a test on SQLite and then on
PostgreSQL. Do not import these fixtures: each import would start a server of its own.
"""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

_numbers = itertools.count()


def binaries():
    # Debian keeps the server's programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or next(reversed(debian), None)
    return found and Path(found).resolve().parent


def unprivileged():
    """Arguments for `subprocess` that drop root, which PostgreSQL refuses to run as."""
    if os.geteuid() != 0:
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Postgres:
    def __init__(self, binaries, folder):
        self.binaries, self.folder = binaries, folder
        self.account = unprivileged()
        if self.account:
            os.chown(folder, self.account["user"], self.account["group"])
        self._run("initdb", "-D", "data", "-U", "host", "-A", "trust", "-E", "UTF8", "--no-sync")

    def start(self, tuning="-c fsync=off -c shared_buffers=16MB -c autovacuum=off"):
        options = f"-c listen_addresses='' -k {self.folder} {tuning}"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")

    def new_database(self):
        name = f"rushlight{next(_numbers)}"
        self._run("createdb", "-h", self.folder, "-U", "host", name)
        return f"postgresql://host:a-secret-password@/{name}?host={self.folder}"

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self.binaries / program, *arguments],
            cwd=self.folder,
            env={"LC_ALL": "C", "PATH": os.defpath},
            capture_output=True,
            text=True,
            timeout=120,
            **self.account,
        )
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="session")
def postgres():
    found = binaries() if os.name == "posix" else None
    if not found:
        reason = "PostgreSQL's server programs (initdb, pg_ctl) are not installed"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    # Not under pytest's folder: a socket's path is short, and only its owner may enter there.
    with tempfile.TemporaryDirectory(prefix="pg") as folder:
        server = Postgres(found, Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_database(request, tmp_path):
    """A value for DATABASE_URL."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'rushlight.db'}"
    return request.getfixturevalue("postgres").new_database()
