"""An index of every campaign's timers, by when they wake, and a new order for authors'."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    timer = sa.text("kind || '' = 'timer'")
    op.create_index(
        "records_timers", "records", ["id", "home"], sqlite_where=timer, postgresql_where=timer
    )
    op.drop_index("journal_by_author")
    op.create_index(
        "journal_by_author", "journal", ["author", "home", "campaign", "undoable", "id"]
    )
