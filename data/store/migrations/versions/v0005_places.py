"""Entries remember where they were made, and managers stop inheriting a campaign's secrets.

Older releases let every manager referee a campaign that had no named referee. If it holds
secrets, the managers who prepared them go on refereeing, and any other must take over.
"""

import json

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_WITH_SECRETS = """
    SELECT home, campaign FROM records WHERE home > 0 AND kind IN (
        'npc', 'location', 'table', 'dungeon', 'secret-note', 'item-secret', 'reminder', 'scars'
    )
    UNION SELECT home, campaign FROM journal
    WHERE home > 0 AND secret <> '' AND text NOT LIKE '% rolls blind%'
"""
_CAMPAIGNS = """
    SELECT id, body FROM records WHERE home = :home AND campaign = 0 AND kind = 'campaign'
"""
_PREPARERS = """
    SELECT DISTINCT author FROM journal
    WHERE home = :home AND campaign = :id AND author > 0 AND secret <> '' AND text = ''
    AND (kind = 'change' OR secret LIKE 'The dungeon %')
    ORDER BY author LIMIT 25
"""
_STORE = """
    INSERT INTO records (home, campaign, kind, id, owner, body)
    VALUES (:home, 0, 'campaign', :id, 0, :body)
    ON CONFLICT (home, campaign, kind, id) DO UPDATE SET body = excluded.body
"""


def upgrade() -> None:
    op.add_column("journal", sa.Column("place", sa.BigInteger, nullable=False, server_default="0"))
    told = sa.text("text <> ''")
    columns = ["home", "campaign", "place", "id"]
    op.create_index("journal_places", "journal", columns, sqlite_where=told, postgresql_where=told)
    run = op.get_bind().execute
    for home, id in run(sa.text(_WITH_SECRETS)).all():
        stored = {id: json.loads(body) for id, body in run(sa.text(_CAMPAIGNS), {"home": home})}
        if not any(each.get("default") for each in stored.values()):
            # A server's first campaign is not stored until something changes it.
            stored.setdefault(1, {"id": 1, "owner": 0, "name": "Main", "default": True})
        if id in stored and not stored[id].get("referees"):
            key = {"home": home, "id": id}
            added = {"vacant": True, "preparers": run(sa.text(_PREPARERS), key).scalars().all()}
            body = json.dumps(stored[id] | added, separators=(",", ":"))
            run(sa.text(_STORE), key | {"body": body})
