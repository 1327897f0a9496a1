"""Creating the database and bringing it up to date, all or nothing."""

import logging
import re
from collections.abc import Callable
from importlib.resources import files

from sqlalchemy import Connection, inspect

from data.store import sqlite_files
from data.store.engines import begin, is_sqlite, sqlite_file
from data.store.errors import TROUBLE, cause
from data.store.schema import for_postgresql, metadata
from rules.refusal import Refusal

log = logging.getLogger(__name__)

NEWEST = "0006"
MIGRATIONS = str(files("data.store.migrations"))
_MIGRATION_LOCK = -(2**63) + 1  # no home has this id


def version(connection: Connection) -> str | None:
    """The database's format, or None if it is empty. One that we cannot read is refused."""
    tables = inspect(connection).get_table_names()
    found = ""
    if "alembic_version" in tables:
        found = str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
    elif not (tables and is_sqlite(connection)):  # a server's extensions bring their own tables
        return None
    if not re.fullmatch(r"\d{4}", found):
        raise Refusal("That database is another program's; give Rushlight one of its own.")
    if found > NEWEST:
        raise Refusal("The database is from a newer Rushlight; upgrade the program to open it.")
    return found


def upgrade(
    connection: Connection,
    *,
    keep_copy: bool = True,
    require_alone: Callable[[Connection], None] = lambda _: None,
) -> None:
    """`require_alone` refuses while another Rushlight, which writes the old format, has it open."""
    if is_sqlite(connection):
        # With foreign keys on, rebuilding a table deletes the rows that refer to it. They cannot
        # be turned off inside a transaction.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
    begin(connection, _MIGRATION_LOCK)
    found = version(connection)
    if not found:
        _create(connection)
    elif found != NEWEST:
        require_alone(connection)
        if keep_copy and (file := sqlite_file(connection.engine.url)):
            # One name for each format, so that restarts after a failed upgrade add no copies.
            kept = file.with_name(f"{file.name}.before-{NEWEST}")
            with sqlite_files.draft_of(kept) as draft:
                sqlite_files.copy(file, draft)
            log.info("Upgrading the database. The old one is kept as %s", kept)
        elif keep_copy:
            log.info("Upgrading the database.")
        migrate(connection, NEWEST)
    # SQLite opens a read-only file without a word, and would object only to the first command.
    connection.exec_driver_sql("DELETE FROM alembic_version WHERE 1 = 0")
    connection.commit()
    if file := sqlite_file(connection.engine.url):
        sqlite_files.make_private(file)


def _create(connection: Connection) -> None:
    """What the migrations would make. Alembic is not used, as it would then stay in memory."""
    if not is_sqlite(connection):
        for_postgresql()
    metadata.create_all(connection, checkfirst=False)
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY)")
    connection.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{NEWEST}')")


def migrate(connection: Connection, to: str) -> None:
    """Run the migrations inside the caller's transaction."""
    # Imported late, as most starts need no migration and Alembic is large.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", MIGRATIONS.replace("%", "%%"))
    try:
        command.upgrade(config, to)
    except Exception as error:
        raise _failed(
            cause(error) if isinstance(error, TROUBLE) else type(error).__name__
        ) from None
    if is_sqlite(connection) and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise _failed("it would leave rows without their parents")


def _failed(why: str) -> Refusal:
    return Refusal(
        f"The database could not be upgraded and is unchanged ({why}); check its free space and "
        "permissions, or go back to the Rushlight that you had."
    )
