"""What the party knows. Play calls `learn`, and every card reads through `readable` or `told_here`.

Like the journal, lore stays in the channel or private thread where it came up.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from cogs.core import places
from cogs.core.cards import Card
from cogs.core.context import BOT, Context
from cogs.players import roster
from data.records.base import new_id
from data.records.lore import Heard, Jotting, Lore, Sort
from data.records.pictures import Handout
from data.records.places import Reached
from data.records.referee import Session
from data.repositories import dungeons, groups
from rules import limits
from rules.language import tr
from rules.secrecy import Secret
from rules.text import clean, fold, shorten


class Known(NamedTuple):
    """One entry as somebody may read it. Only `entry` holds more than that."""

    id: int
    sort: Sort | Literal["handout"]
    name: str
    text: str
    finished: int
    heard: list[Heard]  # oldest first, and none if it is still kept from the party
    jottings: list[Jotting]
    entry: Lore | None = None  # none for a handout, or if only players have written of it

    @property
    def texts(self) -> list[str]:
        """The party's part: the referee's words, those heard in play, and the players' own."""
        heard = [*self.heard, *(each.heard for each in self.jottings)]
        return list(dict.fromkeys(filter(None, [self.text, *(each.words for each in heard)])))

    @property
    def notes(self) -> Secret:
        return self.entry.notes if self.entry else ""


def learn(ctx: Context, sort: Sort, name: str, words: str = "", notes: Secret = "") -> Lore | None:
    """The party now knows this, here. Give it only a `name` and `words` that players were told.

    What is known here already stays as it is. It logs nothing, and never refuses play: a full
    lore gives None, and tells a referee so.
    """
    if not (name := shorten(clean(name), limits.NAME)):
        return None
    if not (entry := called(ctx, sort, name)):
        if why := full(ctx):
            notice = Card("", [why], tone="wary", private=True)
            if ctx.referee and ctx.user != BOT and notice not in ctx.posts:
                ctx.posts.insert(0, notice)
            return None
        entry = ctx.add(Lore(id=new_id(), sort=sort, name=name, notes=shorten(notes, limits.TEXT)))
    return tell(ctx, entry, words)


def full(ctx: Context) -> str:
    """That it is, with the remedy, or nothing."""
    if ctx.ledger.count(Lore) < limits.LORE:
        return ""
    return tr(
        "The lore is full at {limit} entries, and learns no more from play until a referee "
        "deletes some from \v/lore show.",
        limit=limits.LORE,
    )


def meet(ctx: Context, name: str, words: str = "") -> None:
    """The party sees somebody's face, which hearing of them does not give it."""
    if entry := learn(ctx, "person", name, words):
        around = places.around(ctx.caller)
        if not any(each.met and each.place in around for each in entry.heard):
            here = _here(ctx, entry) or replace(now(ctx), whole=False)
            _with(ctx, entry, replace(here, met=True))


def tell(ctx: Context, entry: Lore, words: str = "", whole: bool = False) -> Lore:
    """Make an entry known here. Its text, if that came up elsewhere, comes only with `whole`."""
    if is_told_here(ctx, entry, whole):
        return entry
    here = _here(ctx, entry) or now(ctx, words)
    return _with(ctx, entry, replace(here, whole=whole or not entry.heard))


def add_words(ctx: Context, entry: Lore, words: str) -> Lore:
    """New words follow the old. If the entry's text is read elsewhere too, they stay here."""
    entry = tell(ctx, entry)
    if {each.place for each in entry.heard if each.whole} == {places.place_of(ctx.caller)}:
        return ctx.put(replace(entry, text=longer(entry.text, words)))
    here = _here(ctx, entry) or replace(now(ctx), whole=False)
    return _with(ctx, entry, replace(here, words=longer(here.words, words))) if words else entry


def longer(old: str, new: str) -> str:
    text = old if f" {new} " in f" {old} " else " ".join(filter(None, [old, new]))
    limits.up_to(len(text), limits.TEXT, "An entry holds {limit} characters; shorten it with Edit.")
    return text


def is_told_here(ctx: Context, entry: Lore, whole: bool = False) -> bool:
    told = (each.place for each in entry.heard if each.whole or not whole)
    return not places.around(ctx.caller).isdisjoint(told)


def _here(ctx: Context, entry: Lore) -> Heard | None:
    return next((each for each in entry.heard if each.place == places.place_of(ctx.caller)), None)


def _with(ctx: Context, entry: Lore, heard: Heard) -> Lore:
    by_place = {each.place: each for each in (*entry.heard, heard)}
    return ctx.put(replace(entry, heard=tuple(by_place.values())[-limits.PLACES :]))


def called(ctx: Context, sort: Sort, name: str) -> Lore | None:
    return next((e for e in ctx.all(Lore) if e.sort == sort and fold(e.name) == fold(name)), None)


def now(ctx: Context, words: str = "") -> Heard:
    return Heard(
        place=places.place_of(ctx.caller),
        session=session(ctx),
        at=roster.clock(ctx).now,
        where=shorten(whereabouts(ctx), limits.NAME),
        words=shorten(clean(words), limits.TEXT),
    )


def session(ctx: Context) -> int:
    """The number of the one under way. What happens between two belongs to the next."""
    latest = ctx.get(Session, 1) or Session()
    return latest.number + (not latest.open)


def whereabouts(ctx: Context) -> str:
    """Where the party is, by a name that players know, or nothing."""
    if dungeon := dungeons.occupied(ctx.ledger):
        return dungeon.shown(dungeon.kept.name)
    place = (at := roster.clock(ctx).position.at) and ctx.get(Reached, at)
    return place.told if place else ""


def readable(ctx: Context) -> list[Known]:
    """All that the caller may read in private, oldest first."""
    if ctx.referee:
        return _known(ctx, lambda place: True, lambda to: True, untold=True)
    return _known(ctx, places.known(ctx).__contains__, lambda to: to == ctx.user)


def told_here(ctx: Context) -> list[Known]:
    """All that a public card may show."""
    return _known(ctx, places.around(ctx.caller).__contains__, lambda to: False)


def open_quests(known: list[Known]) -> list[Known]:
    return [each for each in known if each.sort == "quest" and not each.finished]


def _finished(ctx: Context, entry: Lore, reads: Callable[[int], bool]) -> int:
    apart = groups.every(ctx.ledger) if entry.finished_by else []
    untold = any(each.id == entry.finished_by and not reads(each.channel) for each in apart)
    return 0 if untold else entry.finished


def _known(
    ctx: Context, reads: Callable[[int], bool], unseals: Callable[[int], bool], untold: bool = False
) -> list[Known]:
    found: dict[int, Known] = {}
    for e in ctx.all(Lore):
        if (heard := [each for each in e.heard if reads(each.place)]) or untold:
            text = e.text if untold or any(each.whole for each in heard) else ""
            found[e.id] = Known(e.id, e.sort, e.name, text, _finished(ctx, e, reads), heard, [], e)
    named = {(each.sort, fold(each.name)): each for each in found.values()}
    for j in (each for each in ctx.all(Jotting) if reads(each.heard.place)):
        # A player's entry joins a namesake only once that is known, or it would give it away.
        if not j.entry and (j.sort, fold(j.name)) not in named:
            own = Known(
                j.id, j.sort, j.name, "", j.finished, [replace(j.heard, words="")], [], None
            )
            found[j.id] = named[j.sort, fold(j.name)] = own
        if on := found.get(j.entry) if j.entry else named[j.sort, fold(j.name)]:
            on.jottings.append(j)
    for h in (e for e in ctx.all(Handout) if (unseals(e.to) if e.sealed else reads(e.place))):
        name = shorten(h.caption, limits.NAME) or tr("A handout")
        found[h.id] = Known(
            h.id, "handout", name, h.caption, 0, [h.heard or Heard(place=h.place)], []
        )
    return sorted(found.values(), key=lambda each: each.id)
