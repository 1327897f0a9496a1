"""A session told in a few lines, and at a press in full. Both hold only what this channel knows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from cogs.core import places
from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.context import Context
from cogs.core.markup import icon, small
from cogs.players import lore
from data.records.base import new_id
from data.records.entry import Beat, beats
from data.records.referee import Session
from data.store import journal
from rules import limits
from rules.language import tr, trn
from rules.text import listed, shorten

_READ = 1_000  # entries, which is far more than a session has
_IN_FULL = 200
_FEW = 3
_PLAIN = 8  # lines, for a session with nothing greater to tell
_NAMES = 8
_WIDTH = 160


def in_short(ctx: Context, session: Session) -> list[str]:
    told = _told(ctx, session.since, new_id())
    of: dict[Beat | None, list[str]] = defaultdict(list)
    for beat, line in told:
        of[beat].append(line)
    story = [
        *_learnt(ctx, session.number),
        *(icon("fight", each) for each in _few(of["fought"])),
        *(icon("coins", each) for each in _few(of["won"])),
        *(icon("injury", shorten(each, limits.LINE)) for each in of["died"]),
    ]
    if len(story) < _FEW:
        story += _listed(of[None])[-_PLAIN:]
    return [*story, *_listed(of["noted"])]


def button(session: Session, label: str) -> Button:
    return Button(label, in_full.to(session.number, session.since, new_id()))


@action("recap")
def in_full(ctx: Context, number: int, since: int, until: int) -> Card:
    told = [line for _, line in _told(ctx, since, until)]
    earlier = [small(tr("\v/journal show has what came before."))] * (len(told) > _IN_FULL)
    return Card(
        tr("Session {number}", number=number),
        [*earlier, *(_listed(told[-_IN_FULL:]) or [nothing()])],
        tone="story",
        private=True,
        view=in_full.to(number, since, until),
    )


def nothing() -> str:
    return tr("Nothing of note in this channel; \v/note adds to a recap.")


def _told(ctx: Context, since: int, until: int) -> list[tuple[Beat | None, str]]:
    here = places.around(ctx.caller)
    found = journal.highlights(ctx.ledger, here, since=since, until=until, most=_READ)
    return [beat for highlight in found for beat in beats(highlight)]


def _learnt(ctx: Context, number: int) -> Iterator[str]:
    known = lore.told_here(ctx)
    new: dict[str, list[str]] = defaultdict(list)
    for each in known:
        if each.heard[0].session == number and each.finished != number:
            new[each.sort].append(each.name)
    if new["place"]:
        yield tr("The party came to {places}.", places=_some(new["place"]))
    if new["person"]:
        yield tr("They met {people}.", people=_some(new["person"]))
    if new["faction"]:
        yield tr("They learnt of {factions}.", factions=_some(new["faction"]))
    if rumours := len(new["rumour"]):
        yield trn("They heard a rumour.", "They heard {n} rumours.", rumours)
    if new["quest"]:
        quests = _some(new["quest"])
        yield trn("A new quest: {quests}", "New quests: {quests}", len(new["quest"]), quests=quests)
    if done := [each.name for each in known if each.finished == number]:
        said = trn("Quest done: {quests}", "Quests done: {quests}", len(done), quests=_some(done))
        yield icon("success", said)


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES
    rest = [trn("{n} more", "{n} more", more)] if more > 0 else []
    return listed([*(shorten(each, _WIDTH // 2) for each in names[:_NAMES]), *rest])


def _few(lines: Sequence[str]) -> list[str]:
    """The latest, as a session builds to its end."""
    kept = [shorten(each, _WIDTH) for each in lines[-_FEW:]]
    if earlier := len(lines) - len(kept):
        kept[0] += " · " + trn("and {n} before that", "and {n} before that", earlier)
    return kept


def _listed(lines: Sequence[str]) -> list[str]:
    runs = ((shorten(line, limits.LINE), len(list(run))) for line, run in groupby(lines))
    return [
        "• " + (trn("{event}, {n} time", "{event}, {n} times", n, event=line) if n > 1 else line)
        for line, n in runs
    ]
