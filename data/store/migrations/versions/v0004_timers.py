"""An index of every campaign's timers, by when they wake."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    timer = sa.text("kind || '' = 'timer'")
    op.create_index(
        "records_timers", "records", ["id", "home"], sqlite_where=timer, postgresql_where=timer
    )
