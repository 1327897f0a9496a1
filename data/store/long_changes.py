"""Changes of many commits: erasing a person, and removing or importing a campaign.

Each has a row in the table `chores` while it lasts, so that a crash leaves none half done.
"""

import time
from collections.abc import Callable
from typing import Literal, TypeAlias

from sqlalchemy import ColumnElement, delete, select, update

from data.records.base import made_at
from data.store import erasure, slices
from data.store.batch import Batch
from data.store.ledger import personal
from data.store.schema import chores
from data.store.slices import Commit, running
from data.store.store import Store
from rules.language import tr

Kind: TypeAlias = Literal["erase", "wipe", "import"]
Tell: TypeAlias = Callable[[str], None]

IMPORT_HOURS = 24  # for which an import waits for its other parts


def this(home: int, id: int) -> tuple[ColumnElement[bool], ...]:
    return chores.c.home == home, chores.c.id == id


def note(batch: Batch, home: int, id: int, kind: Kind, body: str = "") -> None:
    batch.execute(delete(chores).where(*this(home, id)))
    batch.execute(chores.insert().values(home=home, id=id, kind=kind, body=body))


async def wipe(store: Store, home: int, campaign: int, tell: Tell = lambda _: None) -> None:
    """Remove the rows of a campaign that nobody plays: one deleted, or not imported after all.

    It does nothing unless the campaign is still noted: a finished import no longer is.
    """
    claim = update(chores).where(*this(home, campaign)).values(kind="wipe", body="")

    def work(batch: Batch, commit: Commit) -> None:
        if not commit(home, lambda writing: writing.execute(claim).rowcount):
            return
        done = 0
        for gone in slices.remove_campaigns(batch, commit, home, [campaign]):
            done += gone
            tell(tr("Removed {done} entries so far.", done=done))
        commit(home, running(delete(chores).where(*this(home, campaign))))

    await store.in_slices(work)


async def erase(
    store: Store, user: int, tell: Tell = lambda _: None, resumed: bool = False
) -> None:
    """Erase one person's data everywhere."""
    home = personal(user)

    def end(batch: Batch) -> None:
        batch.execute(delete(chores).where(chores.c.home == home))
        batch.erased = True

    def work(batch: Batch, commit: Commit) -> None:
        tell(tr("Looking for your data."))
        places = erasure.traces(batch, user)
        if resumed and not batch.execute(select(chores.c.id).where(*this(home, 0))).first():
            return  # it has ended meanwhile, and what they have played since is theirs to keep
        commit(home, lambda writing: note(writing, home, 0, "erase"))
        done = 0
        for changed in erasure.erase(batch, commit, user, places):
            done += changed
            tell(tr("Erased you from {done} entries so far.", done=done))
        commit(home, end)  # even if no row was left: a deleted one may linger in SQLite's file

    await store.in_slices(work)


async def catch_up(store: Store) -> None:
    """Finish what a crash cut short. It does no harm if another process is doing the same."""
    query = select(chores.c.home, chores.c.id, chores.c.kind)
    for home, id, kind in await store.in_slices(lambda batch, _: batch.execute(query).all()):
        if kind == "erase":
            await erase(store, -home, resumed=True)
        elif kind == "wipe" or made_at(id).timestamp() < time.time() - IMPORT_HOURS * 3_600:
            await wipe(store, home, id)
