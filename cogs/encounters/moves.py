"""The referee's moves in an encounter, whether they come by command or by click."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from cogs.core.cards import Card, referee_card
from cogs.core.context import Context
from cogs.core.markup import bold, small, verdict
from cogs.encounters import fight, scars
from cogs.items import loot
from cogs.players import roster, words
from cogs.prepared import tables
from data import content
from data.records.base import EVERYONE, new_id
from data.records.referee import Encounter, Npc
from rules.ozr import loot_line, monsters
from rules.ozr.adventurer import Item, Trait
from rules.ozr.foes_line import muster_with_secrets
from rules.ozr.monsters import Fate, Foe
from rules.secrecy import Barred, Secret
from rules.text import closest, listed

_LATEST = 3
_SLIPS = 10  # unknown names that are checked for one

_Ending: TypeAlias = Callable[[Context, Encounter], None]
_ENDINGS: list[_Ending] = []


def at_the_end(ending: _Ending) -> _Ending:
    """Call a function of a higher layer with each encounter as it ends."""
    _ENDINGS.append(ending)
    return ending


def here(ctx: Context) -> Encounter | None:
    """Each channel and each thread has its own."""
    encounters = ctx.owned(Encounter, EVERYONE)
    return next((each for each in encounters if each.channel == ctx.caller.channel), None)


def start(ctx: Context, line: Barred) -> Encounter:
    id = new_id()
    foes = scars.recall(ctx, id, _joined(ctx, (), line), 0)
    present = tuple(each.id for each in roster.bounded_party(ctx))
    ctx.log(f"An encounter begins: {fight.names(foes)}", kind="change")
    return ctx.add(Encounter(id=id, channel=ctx.caller.channel, foes=foes, present=present))


def add(ctx: Context, encounter: Encounter, line: Barred, allies: bool = False) -> str:
    before = len(encounter.foes)
    foes = scars.recall(ctx, encounter.id, _joined(ctx, encounter.foes, line), before)
    new = [replace(e, fate="allied") if allies and e.fighting else e for e in foes[before:]]
    news = f"Joining{' as allies' * allies}: {fight.names(new)}"
    return _move(ctx, encounter, (*foes[:before], *new), news)


def rout(ctx: Context, encounter: Encounter) -> str:
    foes = tuple(replace(e, fate="fled") if e.fate == "standing" else e for e in encounter.foes)
    return _move(ctx, encounter, foes, "The foes flee")


def consult(ctx: Context, name: str) -> list[Secret]:
    """Roll reactions or morale, for referees alone. Their own table replaces the shipped one."""
    found = tables.find(ctx, name)
    result = tables.outcome(tables.roll(ctx, found)[0])
    lines: list[Secret] = [
        f"{bold(name)}: {result.text or 'Its deck has run out.'}",
        small(result.dice),
    ]
    ctx.log_secret(*lines)
    return lines if found.kept else [*lines, small("This table is ours, not OZR's.")]


def harm(ctx: Context, encounter: Encounter, at: int, loss: Trait | Item | None = None) -> str:
    foe = monsters.harm_foe(encounter.foes[at], loss)
    news = f"{foe.label} {'is hurt' if foe.fighting else 'falls'}"
    return _move(ctx, encounter, _swapped(encounter, at, foe), news)


def roll(ctx: Context, encounter: Encounter, at: int, advantage: bool) -> Secret:
    """Returns the referee's account. Players get the result alone, as dice betray its traits."""
    foe = encounter.foes[at]
    thrown = monsters.foe_saves(ctx.dice, foe, advantage)
    news = _move(ctx, encounter, encounter.foes, f"{foe.label} saves: {verdict(thrown.success)}")
    whole = f"{news}, {words.roll_line(thrown, 'traits')}"
    ctx.log_secret(whole)
    return whole


def decide(ctx: Context, encounter: Encounter, at: int, fate: Fate) -> str:
    foe = replace(encounter.foes[at], fate=fate)
    back = "turns on the party" if encounter.foes[at].fate == "allied" else "is back"
    did = {"defeated": "falls", "fled": "flees", "allied": "sides with the party"}.get(fate, back)
    return _move(ctx, encounter, _swapped(encounter, at, foe), f"{foe.label} {did}")


def end(ctx: Context, encounter: Encounter) -> tuple[Card, Card | None]:
    """The summary for everyone, and as loot what the defeated carried."""
    ctx.delete(encounter)
    scars.remember(ctx, encounter)
    for ending in _ENDINGS:
        ending(ctx, encounter)
    outcome = fight.out_of_it(encounter)
    if standing := [foe for foe in encounter.foes if foe.fate == "standing"]:
        outcome.append(f"Still standing: {fight.names(standing)}")
    if dead := [each.name for each in fight.fallen(ctx, encounter)]:
        outcome.append(f"Dead: {listed(dead)}")
    ctx.log(f"An encounter ends. {'. '.join(outcome)}", recap=True)
    party = [f"{bold(each.name)}: {words.brief(each.adventurer)}" for each in roster.party(ctx)]
    goods = (
        [small("A referee hands out the goods of the dead from their \v/sheet.")] if dead else []
    )
    summary = Card("The encounter ends", [*outcome, *goods, "", *party], fresh=True)
    return summary, _spoils(ctx, [foe for foe in encounter.foes if foe.fate == "defeated"])


def _spoils(ctx: Context, beaten: list[Foe]) -> Card | None:
    if not (carried := [item for foe in beaten for item in foe.items]):
        return None
    haul = partial(loot_line.from_gear, ctx.dice, beaten)
    return loot.spoils(ctx, haul, carried, "What they carried")


def _joined(ctx: Context, foes: tuple[Foe, ...], line: Barred) -> tuple[Foe, ...]:
    prepared = [npc.entry for npc in ctx.all(Npc)]
    mustered = muster_with_secrets(ctx.dice, line, prepared, content.monsters())
    newcomers = [monster for monster, _ in mustered]
    known = [monster.name for monster in (*prepared, *content.monsters())]
    weak = dict.fromkeys(each.name for each in newcomers if each.traits == ("",))
    slips = [
        f"“{name}” is new to me, so it has one trait. Did you mean {near}?"
        for name in [name for name in weak if name not in known][:_SLIPS]
        if (near := closest(name, known, 0.75))
    ]
    if slips:
        advice = small("\v/undo takes it back.")
        ctx.posts.append(referee_card("", [*slips, advice]))
    joined = monsters.join(foes, newcomers)
    ctx.log_secret(*dict.fromkeys(f"{each.name}: {secret}" for each, secret in mustered if secret))
    secrets = [*("" for _ in foes), *(secret for _, secret in mustered)]
    return tuple(map(monsters.noted, joined, secrets))


def _swapped(encounter: Encounter, at: int, foe: Foe) -> tuple[Foe, ...]:
    return (*encounter.foes[:at], foe, *encounter.foes[at + 1 :])


def _move(ctx: Context, encounter: Encounter, foes: tuple[Foe, ...], news: str) -> str:
    latest = (*encounter.latest, news)[-_LATEST:]
    ctx.put(replace(encounter, foes=foes, moves=encounter.moves + 1, latest=latest))
    ctx.log(news)
    return news
