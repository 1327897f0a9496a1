"""Erasing one person from every campaign, in small commits that each lock one home.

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

from data.formats.parts import sliced
from data.records.base import KINDS, decoded
from data.records.entry import RecordChange
from data.records.referee import Encounter
from data.store import changes, erased_users, privacy, slices
from data.store.batch import Batch
from data.store.ledger import personal
from data.store.schema import journal, records
from data.store.slices import Commit, paged, running, within

ERASED = "(erased)"

_States: TypeAlias = dict[tuple[str, int], str]  # records' JSON, by kind and id
_TEXTS = journal.c.text, journal.c.secret, journal.c.highlight
_NO_NAMES = re.compile("(?!)")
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
    commit(personal(user), partial(erased_users.note, user))
    for home, ids in places.items():
        if home == personal(user):
            continue
        if 0 in ids:  # any campaign's entries may have changed what the whole server shares
            ids = slices.campaigns_in(batch, home)
        names: dict[int, set[str]] = defaultdict(set)
        for _ in range(2):  # the second pass takes what was played during the first
            shared = _holding(batch, user, _NO_NAMES, home, 0)
            for id in sorted(ids, reverse=True):  # the server's shared records, in 0, go last
                yield from _Eraser(batch, commit, user, home, id).run(names[id], shared)
    own = personal(user)
    yield from slices.remove_campaigns(batch, commit, own, slices.campaigns_in(batch, own))


class _Eraser:
    def __init__(self, batch: Batch, commit: Commit, user: int, home: int, campaign: int) -> None:
        self.batch, self.commit = batch, commit
        self.user, self.home, self.campaign = user, home, campaign
        self.entries = within(journal, home, campaign)
        self.names = _NO_NAMES

    def run(self, names: set[str], shared: _States) -> Iterator[int]:
        batch, commit, user = self.batch, self.commit, self.user
        names.update(self._names())
        if either := "|".join(map(re.escape, sorted(names, key=len, reverse=True))):
            self.names = re.compile(rf"(?<!\w)(?:{either})(?!\w)")
        held = _holding(batch, user, self.names, self.home, self.campaign)
        yield from self._mend_undo(shared | held)
        for some in sliced((key, len(body)) for key, body in held.items()):
            commit(self.home, partial(self._release, some))
            yield len(some)
        yield from self._blank()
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
            if record := decoded(KINDS[kind], body):
                yield from record.names()
        changed = select(journal.c.id, journal.c.changes).where(
            *self.entries, journal.c.changes.contains(f'owner\\":{self.user}', autoescape=True)
        )
        for _, listed in paged(self.batch, changed, rows=_FEW):
            for record in privacy.records_before(listed):
                if record.owner == self.user:
                    yield from record.names()

    def _mend_undo(self, states: _States) -> Iterator[int]:
        """Rewrite what /undo keeps of others' records, as if they had never held this user.

        It reads the journal backwards. `states` has each such record as it stood at that point.
        """
        query = select(journal.c.id, journal.c.changes).where(*self.entries).limit(_FEW)
        mentions = journal.c.changes.contains
        may_hold = mentions(f"{self.user}") | mentions(f'["{Encounter.kind}",')
        earlier = 2**63 - 1
        while True:
            wanted = journal.c.changes != "[]" if states else may_hold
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
                    break  # a record is now being followed, so ask again for every entry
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
        clean = self._without(change.kind, before)
        if before and (clean != before or change.kind == Encounter.kind):
            states[key] = before
        if not follows:
            return msgspec.structs.replace(change, before=clean)
        after = self._without(change.kind, after)
        return changes.between(KINDS[change.kind], change.id, clean, after)

    def _release(self, keys: list[tuple[str, int]], batch: Batch) -> None:
        for kind, id in keys:
            here = within(records, self.home, self.campaign)
            this = *here, records.c.kind == kind, records.c.id == id
            body = batch.execute(select(records.c.body).where(*this)).scalar()
            batch.execute(update(records).where(*this).values(body=self._without(kind, body)))

    def _without(self, kind: str, body: str | None) -> str | None:
        return _without(kind, body, self.user, self.names)

    def _blank(self) -> Iterator[int]:
        """Take them out of other people's entries about them, which can then not be undone."""
        pattern = self.names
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


def _holding(batch: Batch, user: int, names: re.Pattern[str], home: int, campaign: int) -> _States:
    """Other people's records that hold them: as a borrower, a referee or a voter, say.

    Every encounter counts, since a move that it no longer lists may have named them.
    """
    query = select(records.c.kind, records.c.id, records.c.body).where(
        *within(records, home, campaign),
        records.c.owner != user,
        records.c.body.contains(f"{user}") | (records.c.kind == Encounter.kind),
    )
    return {
        (kind, id): body
        for kind, id, body in paged(batch, query, 2)
        if kind == Encounter.kind or _without(kind, body, user, names) != body
    }


def _without(kind: str, body: str | None, user: int, names: re.Pattern[str]) -> str | None:
    if body and kind == Encounter.kind and (encounter := decoded(Encounter, body)):
        # Its latest moves are copies of journal lines.
        latest = tuple(move for move in encounter.latest if not names.search(move))
        if latest != encounter.latest:
            body = msgspec.json.encode(msgspec.structs.replace(encounter, latest=latest)).decode()
    if not body or str(user) not in body:
        return body
    if not (record := decoded(KINDS[kind], body)):
        return re.sub(rf"\b{user}\b", "0", body)
    return msgspec.json.encode(record.without(user)).decode() if user in record.users() else body


def _changes(listed: str) -> list[RecordChange]:
    return msgspec.json.decode(listed, type=list[RecordChange])


def _blanked(text: str, names: re.Pattern[str]) -> str:
    """A line that starts with a name tells of that character, and goes whole."""
    lines = (line for line in text.split("\n") if not names.match(line))
    return "\n".join(names.sub(ERASED, line) for line in lines)
