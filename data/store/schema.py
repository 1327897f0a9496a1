"""The tables, as the newest migration leaves them.

A *home* is a server (its id), one person's own space (their id, negated) or the terminal (0).
"""

from sqlalchemy import BigInteger, Boolean, Column, Index, MetaData, Table, Text, false, text

metadata = MetaData()

# With a plain `kind = 'timer'` in the index, SQLite would re-plan every query that binds a kind.
IS_TIMER = text("kind || '' = 'timer'")

records = Table(
    "records",
    metadata,
    Column("home", BigInteger, primary_key=True),
    Column("campaign", BigInteger, primary_key=True),  # 0 for what a whole server shares
    Column("kind", Text, primary_key=True),
    Column("id", BigInteger, primary_key=True),
    Column("owner", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
    Index("records_by_owner", "owner", "home"),
    Index("records_timers", "id", "home", sqlite_where=IS_TIMER),
)

HIGHLIGHTED = text("highlight <> ''")
WORDED = text("text <> ''")

journal = Table(
    "journal",
    metadata,
    Column("home", BigInteger, primary_key=True),
    Column("campaign", BigInteger, primary_key=True),
    Column("id", BigInteger, primary_key=True),
    Column("interaction", BigInteger),
    Column("author", BigInteger),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("highlight", Text, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("undoable", Boolean, nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("about", Text, nullable=False),
    Column("changes", Text, nullable=False),
    # Whether `changes` is emptied once the entry is too old to undo.
    Column("lapses", Boolean, nullable=False, server_default=false()),
    Column("place", BigInteger, nullable=False, server_default="0"),
    Index("journal_once", "interaction", unique=True),
    # The author comes first, or PostgreSQL may use this for look-ups by id, which is slow.
    Index("journal_by_author", "author", "home", "campaign", "undoable", "id"),
    Index("journal_highlights", "home", "campaign", "id", sqlite_where=HIGHLIGHTED),
    Index("journal_places", "home", "campaign", "place", "id", sqlite_where=WORDED),
)

# Servers that the bot was removed from, and when (in seconds since 1970).
removals = Table(
    "removals",
    metadata,
    Column("home", BigInteger, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
)

# Work of many commits that has begun, so that it is finished or cleared away after a crash.
chores = Table(
    "chores",
    metadata,
    Column("home", BigInteger, primary_key=True),
    Column("id", BigInteger, primary_key=True),  # its campaign, or 0
    Column("kind", Text, nullable=False),
    Column("body", Text, nullable=False),
)

# Users who have erased their data, each as a digest of their id, and when (as a record's id).
erasures = Table(
    "erasures",
    metadata,
    Column("digest", BigInteger, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
)


def for_postgresql() -> None:
    """Give it the same partial indexes. Naming it above would cost SQLite's hosts 2 MiB."""
    for index in (*records.indexes, *journal.indexes):
        index.dialect_options["postgresql"]["where"] = index.dialect_options["sqlite"]["where"]
