"""Records, the journal and removals."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "records",
        sa.Column("home", sa.BigInteger, primary_key=True),
        sa.Column("campaign", sa.BigInteger, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("owner", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_index("records_by_owner", "records", ["owner", "home"])
    op.create_table(
        "journal",
        *(sa.Column(name, sa.BigInteger, primary_key=True) for name in ("home", "campaign", "id")),
        *(sa.Column(name, sa.BigInteger) for name in ("interaction", "author")),
        *(sa.Column(n, sa.Text, nullable=False) for n in ("kind", "text", "secret", "highlight")),
        *(sa.Column(n, sa.Boolean, nullable=False) for n in ("private", "undoable", "undone")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("about", "changes")),
    )
    op.create_index("journal_once", "journal", ["interaction"], unique=True)
    op.create_index(
        "journal_by_author", "journal", ["home", "campaign", "author", "undoable", "id"]
    )
    highlighted = sa.text("highlight <> ''")
    op.create_index(
        "journal_highlights",
        "journal",
        ["home", "campaign", "id"],
        sqlite_where=highlighted,
        postgresql_where=highlighted,
    )
    op.create_table(
        "removals",
        sa.Column("home", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at", sa.BigInteger, nullable=False),
    )
