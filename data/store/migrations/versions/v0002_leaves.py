"""Each book, which was one record, becomes an index and its leaves."""

import msgspec
import sqlalchemy as sa
from alembic import op

from data.records.binding import as_records, bind
from data.records.gamebook import Edition

revision = "0002"
down_revision = "0001"

_ONE = "home = :home AND campaign = 0 AND kind = 'edition' AND id = :id"
_INSERT = (
    "INSERT INTO records (home, campaign, kind, id, owner, body)"
    " VALUES (:home, 0, :kind, :id, :owner, :body)"
)


def upgrade() -> None:
    run = op.get_bind().execute
    for home, id in run(sa.text("SELECT home, id FROM records WHERE kind = 'edition'")).all():
        key = {"home": home, "id": id}
        body = run(sa.text(f"SELECT body FROM records WHERE {_ONE}"), key).scalar_one()
        bound = bind(msgspec.json.decode(body, type=Edition).book)
        rows = [
            {
                "home": home,
                "kind": record.kind,
                "id": record.id,
                "owner": record.owner,
                "body": msgspec.json.encode(record).decode(),
            }
            for record in as_records(id, bound)
        ]
        run(sa.text(f"DELETE FROM records WHERE {_ONE}"), key)
        run(sa.text(_INSERT), rows)
