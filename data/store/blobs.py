"""Reading and writing stored bytes, a few parts at a time and never through the writer's cache."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, select

from data.records.base import KINDS, MOST_PARTS, PART, Blob, Record, decoded
from data.records.blobs import PersonalPart, SharedPart
from data.store import campaigns
from data.store.batch import Batch, Shelf, Stored
from data.store.ledger import Ledger
from data.store.schema import records
from data.store.slices import within

AT_ONCE = 10  # parts in one statement or commit
_HASH_BYTES = 5  # so that a part's id is never dated in the future, which an import refuses

_PARTS = (
    select(records.c.body)
    .where(*(records.c[name] == bindparam(name) for name in Shelf._fields))
    .where(records.c.id.between(bindparam("first"), bindparam("last")))
    .order_by(records.c.id)
)


class Span(NamedTuple):
    """Some of a blob's bytes."""

    campaign: int
    blob: Blob
    start: int
    end: int


def kind_of(blob: Blob) -> type[SharedPart] | type[PersonalPart]:
    return PersonalPart if blob.personal else SharedPart


def describe(content: bytes, owner: int) -> Blob:
    """Its id comes from its bytes, so the same picture is stored once for each owner."""
    digest = hashlib.blake2b(content, digest_size=_HASH_BYTES, key=b"%d" % owner).digest()
    return Blob(int.from_bytes(digest) * MOST_PARTS, len(content), personal=owner > 0)


def read(ledger: Ledger, span: Span) -> bytes:
    """Nothing, if any of it is gone."""
    kind, found = kind_of(span.blob), list[bytes]()
    shelf = Shelf(ledger.place.home, span.campaign, kind.kind)._asdict()
    ids = span.blob.parts[span.start // PART : -(-span.end // PART)]
    for at in range(0, len(ids), AT_ONCE):
        some = ids[at : at + AT_ONCE]
        rows = ledger.batch.execute(_PARTS, shelf | {"first": some[0], "last": some[-1]})
        parts: list[SharedPart | PersonalPart | None] = [decoded(kind, e) for e in rows.scalars()]
        found += (part.content for part in parts if part)
    content = b"".join(found)[span.start % PART :][: span.end - span.start]
    return content if len(found) == len(ids) and len(content) == span.end - span.start else b""


def writes(
    home: int, campaign: int, owner: int, blob: Blob, content: bytes
) -> Iterator[Callable[[Batch], None]]:
    """Each is a commit's worth."""

    def write(ids: Sequence[int], batch: Batch) -> None:
        for id in ids:
            start = (id - blob.id) * PART
            part = kind_of(blob)(id=id, owner=owner, content=content[start : start + PART])
            body = msgspec.json.encode(part).decode()
            batch.write(Shelf(home, campaign, part.kind), id, Stored(owner, body))

    return (
        partial(write, blob.parts[at : at + AT_ONCE]) for at in range(0, len(blob.parts), AT_ONCE)
    )


def held(ledger: Ledger, kind: type[Record]) -> set[int]:
    """The ids of the campaign's parts of that kind."""
    here = within(records, ledger.place.home, ledger.campaign.id)
    query = select(records.c.id).where(*here, records.c.kind == kind.kind)
    return set(ledger.batch.execute(query).scalars())


def in_use(ledger: Ledger, kind: type[Record], exported: bool = False) -> set[int]:
    """The ids of those parts that some record uses, or some record of the campaign's file."""
    users = [
        name
        for name, each in KINDS.items()
        if each.blobs is not Record.blobs and (each.exported or not exported)
    ]
    here = ledger.place.home, ledger.campaign.id
    return {
        id
        for name, body in campaigns.rows(ledger.batch, *here, records.c.kind.in_(users))
        if (record := decoded(KINDS[name], body))
        for blob in record.blobs()
        if kind_of(blob) is kind
        for id in blob.parts
    }
