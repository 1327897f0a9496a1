"""Creating the database and bringing it up to date, all or nothing."""

from importlib.resources import files

from sqlalchemy import Connection, inspect

from data.store.engines import begin, is_sqlite
from rules.refusal import Refusal

NEWEST = "0001"
_MIGRATION_LOCK = -(2**63) + 1  # no home has this id


def upgrade(connection: Connection) -> None:
    if _version(connection) == NEWEST:
        return
    if is_sqlite(connection):
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    connection.rollback()
    begin(connection, _MIGRATION_LOCK)
    _migrate(connection)
    connection.commit()


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.exec_driver_sql(
        "SELECT version_num FROM alembic_version"
    ).scalar()
    if version and version > NEWEST:
        raise Refusal("The database is from a newer Rushlight; upgrade the program to open it.")
    return version


def _migrate(connection: Connection) -> None:
    # Imported late, as most starts need no migration and Alembic is large.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    location = str(files("data.store.migrations"))
    config.set_main_option("script_location", location.replace("%", "%%"))
    command.upgrade(config, "head")
