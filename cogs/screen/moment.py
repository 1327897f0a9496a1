"""How things stand in this channel, and which acts fit that."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cogs.campaigns import waiting
from cogs.core import action_ids
from cogs.core.actions import perform
from cogs.core.cards import Button, Card, Reply
from cogs.core.context import Context
from cogs.core.hooks import Debt
from cogs.dungeons import library, moves, pages, side
from cogs.encounters import fight
from cogs.party import splitting
from cogs.players import roster
from cogs.saves import fights
from cogs.screen import acts
from cogs.screen.acts import Act
from cogs.time import camp, checks, clocks
from data.records.characters import Character
from data.records.dungeons import KeptDungeon
from data.records.pictures import Handout
from data.records.referee import Clock, Encounter, Session
from data.repositories import dungeons, groups
from data.repositories.dungeons import Opened
from rules.language import tr

_NOT_IN_A_FIGHT = {"fight", "travel", "places", "starter", "dig", "print"}


class Moment(NamedTuple):
    session: Session
    clock: Clock
    party: list[Character]
    owed: list[Debt]
    fight: Encounter | None
    inside: Opened | None
    newest: KeptDungeon | None
    check_waits: bool
    apart: bool  # the party is split
    regrouping: list[Button]
    has_handouts: bool


def read(ctx: Context) -> Moment:
    return Moment(
        ctx.get(Session, 1) or Session(),
        roster.clock(ctx),
        roster.party(ctx),
        waiting.debts(ctx),
        fights.here(ctx),
        dungeons.occupied(ctx.ledger),
        next(reversed(ctx.all(KeptDungeon)), None),
        bool(moves.unsettled_check(ctx)),
        bool(groups.every(ctx.ledger)),
        splitting.buttons(ctx),
        bool(ctx.ledger.count(Handout)),
    )


def possible(now: Moment) -> dict[str, Act]:
    """Every act that can be done now, by name."""
    left_out = {"start"} if now.session.open else {"end"} if now.session.number else set()
    left_out |= _NOT_IN_A_FIGHT if now.fight else {"foes", "fight-show", "fight-end"}
    left_out |= set() if now.party else {"print"}
    left_out |= set() if now.inside else {"leave"}
    left_out |= set() if now.owed else {"waiting"}
    every = {each.name: each for each in _cards(now)} | acts.of_commands()
    return {name: act for name, act in every.items() if name not in left_out}


def foremost(ctx: Context, now: Moment) -> list[Act]:
    """Those for the front of the screen, with the most pressing first."""
    if now.fight:
        names = ["panel", "call", "harm", "fight-end", "room", "waiting"]
    else:
        names = ["start", "night", "check", "room", "onward", "rejoin"]
        names += ["adventure"] * _on_its_way(ctx, now)
        names += ["starter"] * (now.session.number <= 1 and not now.clock.now)
        names += ["invite"] * (not now.party)
        names += ["clocks"] * bool(clocks.every(ctx))
        names += ["waiting", "call", "fight", "loot", "explore"]
        names += ["places", "travel"] * (not now.inside and not now.clock.route) + ["rest"]
    offered = possible(now)
    return [offered[name] for name in [*names, "say", "find"] if name in offered]


def _on_its_way(ctx: Context, now: Moment) -> bool:
    """Whether the newest dungeon is yet to be entered."""
    delve = now.newest and dungeons.delve_of(ctx.ledger, now.newest.id, groups.id_here(ctx.ledger))
    return not (delve and delve.progress.seen)


def _cards(now: Moment) -> list[Act]:
    """The ways to cards that have no command."""
    clock, found = now.clock, [Act("invite", tr("Invite players"), _invitation)]
    if now.fight:
        panel = action_ids.panel.to(now.fight.id, fight.OVERVIEW)
        found.append(Act("panel", tr("Run the fight"), _press(panel), "fight"))
    if now.inside:
        found.append(Act("room", tr("The room"), _press(side.here.to(now.inside.id)), "exit"))
    if kept := now.inside.kept if now.inside else now.newest:
        found.append(Act("adventure", tr("The adventure"), partial(_adventure, id=kept.id)))
    else:
        found.append(Act("starter", tr("Starter adventure"), _press(action_ids.starter.to())))
    if clock.position.place and not now.inside:
        found.append(Act("places", tr("Places"), _press(action_ids.places.to())))
    for button in now.regrouping:
        name = "split" if button.action == splitting.ask.to() else "rejoin"
        found.append(Act(name, button.label, _press(button.action)))
    if now.has_handouts:
        found.append(Act("handouts", tr("Handouts"), _press(action_ids.handouts.to())))
    if now.check_waits:
        found.append(Act("check", tr("The check"), _press(checks.show.to(clock.now))))
    if broken := clock.broken_rest:
        found.append(Act("night", tr("Does the rest count?"), lambda _: camp.question(broken)))
    elif clock.paused_rest:
        found.append(Act("night", tr("Rest on"), _press(action_ids.camp.to(clock.now))))
    elif clock.route and not now.inside:
        found.append(Act("onward", tr("Travel on"), _press(action_ids.travel_on.to(clock.now))))
    return found


def _press(action: str) -> Callable[[Context], Reply]:
    return lambda ctx: perform(ctx, action)


def _adventure(ctx: Context, id: int) -> Reply:
    """The page that the party has come to, or else the dungeon's own card."""
    dungeon = moves.opened(ctx, id)
    if dungeon.delve.page and (onward := pages.beginning(dungeon)):
        return perform(ctx, onward[0].action)
    return library.show(ctx, id)


def _invitation(ctx: Context) -> Card:
    lines = [tr("Each player needs an adventurer. One press makes one.")]
    return Card(tr("Who is coming?"), lines, [roster.new_adventurer()], "sheet")
