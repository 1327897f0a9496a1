"""Taking one person out of every campaign, in small commits that each lock one home.

Their own records go last, and old entries before new, so that an erasure which starts over after
a crash still finds their names.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, TypeAlias

import msgspec
from sqlalchemy import bindparam, delete, func, select, update

from data.files.parts import sliced
from data.records.base import KINDS, decoded
from data.records.entry import RecordChange
from data.store import changes, slices
from data.store.batch import Batch
from data.store.ledger import personal
from data.store.schema import journal, records
from data.store.slices import Commit, paged, running, within

ERASED = "(erased)"

_States: TypeAlias = dict[tuple[str, int], str]  # records' JSON, by kind and id
_TEXTS = journal.c.text, journal.c.secret, journal.c.highlight
_FEW = 16  # entries read with their changes, which may hold fifty whole sheets each


def traces(batch: Batch, user: int) -> dict[int, list[int]]:
    """The campaigns, by home, in which their id may stand. This reads the whole database."""
    id = str(user)
    own = records.c.owner == user, records.c.home == personal(user)
    queries = (
        select(records.c.home, records.c.campaign).where(
            own[0] | own[1] | records.c.body.contains(id)
        ),
        select(journal.c.home, journal.c.campaign).where(
            (journal.c.author == user) | _about(user) | journal.c.changes.contains(id)
        ),
    )
    found = defaultdict(list)
    for home, campaign in sorted(
        {tuple(row) for q in queries for row in batch.execute(q.distinct())}
    ):
        found[home].append(campaign)
    return found


def erase(batch: Batch, commit: Commit, user: int, places: dict[int, list[int]]) -> Iterator[int]:
    """Yields how many rows each commit changed."""
    for home, ids in places.items():
        if home == personal(user):
            continue
        if 0 in ids:  # any campaign's entries may have changed what the whole server shares
            ids = slices.campaigns_in(batch, home)
        names: dict[int, set[str]] = defaultdict(set)
        for _ in range(2):  # the second time for what was played during the first
            shared = _holding(batch, user, home, 0)
            for id in sorted(ids, reverse=True):  # so that what is shared is released last
                yield from _Eraser(batch, commit, user, home, id).run(names[id], shared)
    own = personal(user)
    yield from slices.remove_campaigns(batch, commit, own, slices.campaigns_in(batch, own))


class _Eraser:
    def __init__(self, batch: Batch, commit: Commit, user: int, home: int, campaign: int) -> None:
        self.batch, self.commit = batch, commit
        self.user, self.home, self.campaign = user, home, campaign
        self.entries = within(journal, home, campaign)

    def run(self, names: set[str], shared: _States) -> Iterator[int]:
        batch, commit, user = self.batch, self.commit, self.user
        names.update(self._names())
        held = _holding(batch, user, self.home, self.campaign)
        yield from self._mend_undo(shared | held)
        for some in sliced((key, len(body)) for key, body in held.items()):
            commit(self.home, partial(self._release, some))
            yield len(some)
        yield from self._blank(names)
        for table, theirs in (
            (journal, journal.c.author == user),
            (records, records.c.owner == user),
        ):
            yield from slices.remove(batch, commit, table, self.home, self.campaign, theirs)

    def _names(self) -> Iterator[str]:
        """Every name that their records have had."""
        here = within(records, self.home, self.campaign)
        owned = select(records.c.kind, records.c.id, records.c.body).where(*here)
        for kind, _, body in paged(self.batch, owned.where(records.c.owner == self.user), 2):
            yield from _names_in(kind, body, self.user)
        changed = select(journal.c.id, journal.c.changes).where(
            *self.entries, journal.c.changes.contains(f'owner\\":{self.user}', autoescape=True)
        )
        for _, listed in paged(self.batch, changed, rows=_FEW):
            for each in _changes(listed):
                if each.before and not changes.is_patch(each):
                    yield from _names_in(each.kind, each.before, self.user)

    def _mend_undo(self, states: _States) -> Iterator[int]:
        """Rewrite others' changes as if their records had never held this user.

        It goes back through time, with each such record as it then stood in `states`.
        """
        query = select(journal.c.id, journal.c.changes).where(*self.entries).limit(_FEW)
        earlier = 2**63 - 1
        while True:
            wanted = (
                journal.c.changes != "[]" if states else journal.c.changes.contains(f"{self.user}")
            )
            page = query.where(wanted, journal.c.id < earlier).order_by(journal.c.id.desc())
            tracked = bool(states)
            if not (found := self.batch.execute(page).all()):
                return
            mended = []
            for earlier, listed in found:
                was = _changes(listed)
                if (now := [self._mended(each, states) for each in was]) != was:
                    text = msgspec.json.encode(now).decode()
                    mended.append(({"entry": earlier, "changes": text}, len(text)))
                if states and not tracked:
                    break  # the rest of this page skips entries that now matter
            for some in sliced(mended):
                self.commit(self.home, running(self._update(), some))
                yield len(some)

    def _mended(self, change: RecordChange, states: _States) -> RecordChange:
        key = change.kind, change.id
        after = states.get(key)
        if follows := after is not None and changes.digest(after) == change.after:
            del states[key]
        elif changes.is_patch(change):
            return change
        before = changes.body_before(change, after)
        if (clean := _without(change.kind, before, self.user)) != before and before:
            states[key] = before
        if not follows:
            return msgspec.structs.replace(change, before=clean)
        after = _without(change.kind, after, self.user)
        return changes.between(KINDS[change.kind], change.id, clean, after)

    def _release(self, keys: list[tuple[str, int]], batch: Batch) -> None:
        for kind, id in keys:
            here = within(records, self.home, self.campaign)
            this = *here, records.c.kind == kind, records.c.id == id
            body = batch.execute(select(records.c.body).where(*this)).scalar()
            batch.execute(update(records).where(*this).values(body=_without(kind, body, self.user)))

    def _blank(self, names: set[str]) -> Iterator[int]:
        """Take them out of other people's entries about them, which can then not be undone."""
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        pattern = re.compile(rf"(?<!\w)(?:{either})(?!\w)")
        query = select(journal.c.id, func.length(journal.c.changes), journal.c.about, *_TEXTS)
        rows = paged(self.batch, query.where(*self.entries, _about(self.user)))
        for some in sliced((row, row[1] + sum(map(len, row[2:]))) for row in rows):
            gone, kept = [], []
            for id, _, users, *texts in some:
                others = users.replace(f" {self.user} ", "")
                if not others and pattern.match(texts[0]):  # it tells only of them
                    gone.append(id)
                    continue
                left = {c.name: _blanked(t, pattern) for c, t in zip(_TEXTS, texts, strict=True)}
                final = {"entry": id, "about": others, "changes": "[]", "undoable": False}
                kept.append(left | final)
            self.commit(self.home, partial(self._rewrite, gone, kept))
            yield len(some)

    def _rewrite(self, gone: list[int], kept: list[dict[str, Any]], batch: Batch) -> None:
        batch.execute(delete(journal).where(*self.entries, journal.c.id.in_(gone)))
        if kept:
            batch.execute(self._update(), kept)

    def _update(self) -> Any:
        return update(journal).where(*self.entries, journal.c.id == bindparam("entry"))


def _about(user: int) -> Any:
    return journal.c.about.contains(f" {user} ")


def _holding(batch: Batch, user: int, home: int, campaign: int) -> _States:
    """Other people's records that hold them: as a borrower, a referee or a voter, say."""
    query = select(records.c.kind, records.c.id, records.c.body).where(
        *within(records, home, campaign),
        records.c.owner != user,
        records.c.body.contains(f"{user}"),
    )
    rows = paged(batch, query, 2)
    return {(kind, id): body for kind, id, body in rows if _without(kind, body, user) != body}


def _without(kind: str, body: str | None, user: int) -> str | None:
    if not body or str(user) not in body:
        return body
    if not (record := decoded(KINDS[kind], body)):
        return re.sub(rf"\b{user}\b", "0", body)
    return msgspec.json.encode(record.without(user)).decode() if user in record.users() else body


def _names_in(kind: str, body: str, owner: int) -> tuple[str, ...]:
    record = decoded(KINDS[kind], body)
    return record.names() if record and record.owner == owner else ()


def _changes(listed: str) -> list[RecordChange]:
    return msgspec.json.decode(listed, type=list[RecordChange])


def _blanked(text: str, names: re.Pattern[str]) -> str:
    """A line that starts with a name tells of that character, and goes whole."""
    lines = (line for line in text.split("\n") if not names.match(line))
    return "\n".join(names.sub(ERASED, line) for line in lines)
