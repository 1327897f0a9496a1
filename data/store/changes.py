"""What /undo needs of a change: the way back from what a record became to what it was.

For a long record that is a patch, so that a change costs about what it changed.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

import msgspec

from data.records.base import Record, decoded
from data.records.entry import RecordChange

_SHORT = 200  # characters, which a patch would hardly beat


def between(kind: type[Record], id: int, before: str | None, after: str | None) -> RecordChange:
    """From a record's JSON before and after. Erasure counts on no patch holding a name or user."""
    way_back = before
    if before and after and len(before) > _SHORT and _people(kind, before) == _people(kind, after):
        steps = list(_differences(msgspec.json.decode(after), msgspec.json.decode(before), []))
        patch = msgspec.json.encode(steps).decode()
        if len(patch) < len(before) and _patched(after, patch) == before:
            way_back = patch
    return RecordChange(kind.kind, id, way_back, digest(after))


def is_patch(change: RecordChange) -> bool:
    return (change.before or "").startswith("[")


def body_before(change: RecordChange, after: str | None) -> str | None:
    """The record's JSON as it was, to the letter, given the JSON that the change left."""
    if not is_patch(change):
        return change.before
    assert after and change.before
    return _patched(after, change.before)


def digest(body: str | None) -> str:
    return hashlib.blake2b(body.encode(), digest_size=8).hexdigest() if body else ""


def _people(kind: type[Record], body: str) -> object:
    record = decoded(kind, body)
    return (record.owner, record.names(), record.users()) if record else body


def _differences(new: Any, old: Any, path: list[int | str]) -> Iterator[tuple[Any, Any]]:
    """Each is a path and what to put there. A path's last step may be a slice's two ends."""
    if new == old:
        return
    if isinstance(new, dict) and isinstance(old, dict) and list(new) == list(old):
        for key in new:
            yield from _differences(new[key], old[key], [*path, key])
    elif isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        for at, pair in enumerate(zip(new, old, strict=True)):
            yield from _differences(*pair, [*path, at])
    elif isinstance(new, list) and isinstance(old, list):
        head = _alike(new, old)
        tail = _alike(new[head:][::-1], old[head:][::-1])
        yield [*path, [head, len(new) - tail]], old[head : len(old) - tail]
    else:
        yield path, old


def _alike(one: list[Any], other: list[Any]) -> int:
    """How many they start with in common."""
    unlike = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def _patched(body: str, patch: str) -> str:
    root = [msgspec.json.decode(body)]
    for path, value in msgspec.json.decode(patch):
        way: list[Any] = [0, *path]
        last = way.pop()
        holder: Any = root
        for step in way:
            holder = holder[step]
        holder[slice(*last) if isinstance(last, list) else last] = value
    return msgspec.json.encode(root[0]).decode()
