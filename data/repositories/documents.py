"""A module's pages in the store, a record for each."""

from collections.abc import Sequence

from data.records.base import id_from
from data.records.documents import KeptDocument, KeptPage, Source
from data.store.ledger import Ledger
from rules.dungeon.key import Scene


def keep(ledger: Ledger, id: int, new: Sequence[Scene], source: Source | None) -> None:
    """In place of any that the dungeon had. An edited export has no pictures, so those stay."""
    if old := ledger.get(KeptDocument, id):
        gone = (ledger.get(KeptPage, _id(id, at)) for at in range(len(new), len(old.pages)))
        ledger.delete(old, *filter(None, gone))
        source = source or old.source
    if new or source:
        names = tuple(each.name for each in new)
        ledger.put(KeptDocument(id=id, dungeon=id, pages=names, source=source))
    for at, each in enumerate(new):
        (ledger.put if old else ledger.add)(KeptPage(id=_id(id, at), dungeon=id, text=each.notes))


def page(ledger: Ledger, document: KeptDocument, at: int) -> Scene:
    kept = ledger.get(KeptPage, _id(document.id, at))
    return Scene(document.pages[at], kept.text if kept else "")


def pages(ledger: Ledger, id: int) -> list[Scene]:
    document = ledger.get(KeptDocument, id)
    return [page(ledger, document, at) for at in range(len(document.pages))] if document else []


def _id(dungeon: int, at: int) -> int:
    return id_from(f"{dungeon} page {at}")
