"""Chores, and a limit on undo that spares every entry made before it."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column(
        "journal", sa.Column("lapses", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "chores",
        sa.Column("home", sa.BigInteger, primary_key=True),
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
