"""/call: the referee names the stakes once, and the party rolls on one card."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Annotated, NamedTuple

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs import actors, roster
from cogs.core import deadlines, live
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Row
from cogs.core.commands import Option, command
from cogs.core.hooks import Debt, Playing, after_undo, aside, lists_debts
from cogs.core.markup import bold
from cogs.core.table import Table
from cogs.ozr import followers, orders, saves, words
from cogs.referee import hunger, rolling
from data.records.away import Timer
from data.records.base import EVERYONE, new_id
from data.records.characters import Character, Save
from data.records.referee import Call
from data.records.things import Follower
from rules import limits
from rules.ozr.adventurer import Adventurer, AnyHarm, HarmKind
from rules.refusal import Refusal
from rules.secrecy import Barred, hidden, public
from rules.text import count, listed


def _names(table: Table) -> list[str]:
    """After a comma, the next name is completed."""
    *before, _ = (name.strip() for name in table.field("character", limits.LINE).split(","))
    names = *actors.character_names(table), *followers.names(table)
    return [", ".join([*before, n]) for n in names if n not in before]


class Calls(Cog):
    @command("Call on the party to roll a save", referee=True)
    def call(
        self,
        table: Table,
        stakes: Annotated[Barred, Option("What happens on a failure", most=limits.LINE)] = "",
        harm: Annotated[HarmKind | None, Option("The harm that a failure brings")] = None,
        character: Annotated[
            str, Option("Only these adventurers, as in: Maud, Wick", _names, most=limits.LINE)
        ] = "",
        due: deadlines.Due = "",
    ) -> Card:
        called, hired = _summoned(table, character)
        deadlines.allowed(table, due)  # refused even if only followers are called
        shown = public(stakes)
        table.log(f"The referee calls for a save{shown and f': {shown}'}", recap=bool(shown))
        return _summon(table, called, hired, stakes, harm, due)


def for_party(table: Table, stakes: Barred, harm: AnyHarm | None) -> Card:
    """A call of the whole party. Its followers roll at once, on a card of their own."""
    return _summon(table, *_summoned(table, ""), stakes, harm, "")


def _summon(
    table: Table,
    called: list[Character],
    hired: list[Follower],
    stakes: Barred,
    harm: AnyHarm | None,
    due: str,
) -> Card:
    owed = {each.id: 1 for each in called}
    limits.at_most(len(owed), limits.PARTY, "in a call", "begin another with \v/call")
    table.log_secret(hidden(stakes))
    if hired and not called:
        return followers.answer_call(table, hired, public(stakes), bool(harm))
    if hired:
        table.posts.append(followers.answer_call(table, hired, "", bool(harm)))
    return make(table, owed, public(stakes), harm, due=due)


def _summoned(table: Table, typed: str) -> tuple[list[Character], list[Follower]]:
    if not typed:
        return roster.whole_party(table), followers.everyone(table)
    names = [typed] if followers.named(table, typed) else actors.split_names(table, typed)
    hired = {name: found for name in names if (found := followers.named(table, name))}
    called = [actors.acting(table, name, Adventurer) for name in names if name not in hired]
    return called, list(dict.fromkeys(hired.values()))


class Roll(NamedTuple):
    """How a call stands."""

    called: list[Character]
    saves: list[Save]
    owed: Counter[int]  # by each character who is waited for

    @property
    def owing(self) -> list[Character]:
        return [each for each in self.called if self.owed[each.id] and roster.in_play(each)]

    def hungry(self, call: Call) -> list[tuple[Character, int]]:
        """Those whom food would spare a save that they have yet to roll, and how many."""
        days = ((each, min(call.unfed.get(each.id, 0), self.owed[each.id])) for each in self.owing)
        return [pair for pair in days if pair[1]]


def make(
    table: Table,
    called: dict[int, int],
    stakes: str,
    harm: AnyHarm | None,
    unfed: dict[int, int] | None = None,
    due: str = "",
) -> Card:
    """`called` says how many saves each character owes, and `unfed` how many food would lift."""
    clear_finished(table)
    table.make_room(table.owned(Call, EVERYONE), limits.CALLS)
    party = {each.id for each in roster.party(table)}
    call = Call(
        id=new_id(),
        channel=table.caller.channel,
        stakes=stakes,
        harm=harm,
        called=called,
        guests=tuple(id for id in called if id not in party),
        unfed=unfed or {},
        due=deadlines.allowed(table, due),
    )
    deadlines.start(table, "call", table.add(call).id, call.due)
    return show(table, call.id)


def clear_finished(table: Table) -> None:
    for call in table.owned(Call, EVERYONE):
        roll = roll_of(table, call)
        debts = {harm.id for each in roll.called for harm in each.adventurer.harms}
        if not roll.owing and not any(save.open or save.id in debts for save in roll.saves):
            table.delete(call)


def roll_of(table: Table, call: Call) -> Roll:
    adventurers = (each for each in table.all(Character) if isinstance(each.sheet, Adventurer))
    called = [each for each in adventurers if each.id in call.called]
    rolled = rolling.saves_under(table, call.id, called)
    awaited = roster.awaited(table, call, called)
    owed = Counter({id: saves for id, saves in call.owed(rolled).items() if id in awaited})
    return Roll(called, rolled, owed)


@action("call")
def show(table: Table, id: int) -> Card:
    call = _call(table, id)
    roll = roll_of(table, call)
    owing = roll.owing
    lines = [*filter(None, [call.stakes]), *([f"At stake: {call.harm}"] if call.harm else [])]
    for each in roll.called:
        name = f"{bold(each.name)}{roster.state_of(each)}:"
        mine = [save for save in roll.saves if save.character == each.id]
        lines += [f"{name} {words.save_summary(save, each)}" for save in mine]
        if each in owing:
            owed = roll.owed[each.id]
            several = f" {count(owed, 'save')}" if owed > 1 else ""
            lines.append(f"{name} to roll{several} · {roster.mentions(table, each.player)}")
        elif not mine:
            lines.append(f"{name} {_excuse(call, each)}")
    lines += deadlines.lines(table, id, "After that I roll for whoever has not.") if owing else []
    offer, meals = hunger.offer(table, call, roll.hungry(call))
    return Card(
        "Roll a save" if owing else "The saves are in" if roll.saves else "No save is owed",
        [*lines, *offer],
        [meals, *_rows(table, call, roll)] if owing else [],
        pings=[each.player for each in owing],
        view=show.to(id),
        live=True,
    )


@action("call-roll")
def roll_save(table: Table, id: int, step: int, advantage: bool) -> Card:
    call = _call(table, id)
    roll = roll_of(table, call)
    found = rolling.rollers(table, roll.owing)
    mine = [each for each in roll.called if actors.plays(table, each)]
    doubled = any(rolling.rolled_since(step, each, roll.saves) for each in mine)
    if not found or (doubled and not table.picked):
        if table.picked:
            raise Refusal("They have rolled already; see the call's card.")
        if not mine and not table.referee:
            raise Refusal("You are not one of those called; ask a referee to add you on the card.")
        if mine and not any(save.character == mine[0].id for save in roll.saves) and roll.owing:
            raise Refusal(f"{mine[0].name} owes no save for this; see the call's card.")
        if mine and not doubled and roll.owing:
            raise Refusal(
                "You have rolled for this one; \v/waiting brings up any other that you owe."
            )
        return show(table, id)
    if rolling.needs_asking(table, found):
        return rolling.ask_who(roll_save.to(id, rolling.step_of(roll.saves), advantage), found)
    if rolling.rolled_since(step, found[0], roll.saves):
        raise Refusal(f"{found[0].name} has just rolled; see the call's card.")
    rolled = saves.roll(
        table, found[0], advantage, reason=call.stakes, parent=id, named_harm=call.harm
    )
    in_private = rolling.announce(table, *rolled)
    if call.due and not table.posts and not roll_of(table, call).owing:
        # An edit does not mark the channel unread, so in play by post the referee would miss it.
        where = live.link_to(table, call.channel, id)
        table.posts.append(Card("", [f"The saves are in{aside(call.stakes)} {where}"]))
    return in_private if table.picked else show(table, id)


def on_behalf(table: Table, call: Call, character: Character) -> Card:
    """A private card for a referee to roll for one who is absent."""
    ids = call.id, rolling.step_of(roll_of(table, call).saves), character.id
    buttons = [
        Button("Roll", roll_for.to(*ids, False), "main"),
        Button("Roll with advantage", roll_for.to(*ids, True)),
        Button("Close the call", close.to(call.id)),
    ]
    return Card(
        f"Roll for {character.name}", [call.stakes] if call.stakes else [], [buttons], private=True
    )


@action("call-roll-for")
def roll_for(table: Table, id: int, step: int, character: int, advantage: bool) -> Card:
    table.picked = [str(character)]
    return roll_save(table, id, step, advantage)


@action("call-pick", referee=True)
def pick(table: Table, id: int) -> Card:
    call = _call(table, id)
    done = dict(Counter(save.character for save in roll_of(table, call).saves))
    picked = [each for each in roster.party(table) if str(each.id) in table.picked]
    called = done | {each.id: call.called.get(each.id) or 1 for each in picked}
    limits.at_most(len(called), limits.PARTY, "in a call", "begin another with \v/call")
    if picked and called != call.called:
        table.put(replace(call, called=called))
        table.log("The referee changes who must save")
        # An edit notifies nobody, so those who are new to the call are told apart from it.
        if players := [each.player for each in picked if each.id not in call.called]:
            names = roster.mentions(table, *players)
            table.posts.append(Card("", [f"{names}: you are called too."], pings=players))
    return show(table, id)


@action("call-close", referee=True)
def close(table: Table, id: int) -> Card:
    if not (call := _call(table, id)).closed:
        table.put(replace(call, closed=True))
        table.log("The referee closes a call")
    return show(table, id)


@lists_debts(rank=1)
def _called(table: Table, _: Playing) -> Iterator[Debt]:
    for call in table.owned(Call, EVERYONE):
        where, roll = live.link_to(table, call.channel, call.id), roll_of(table, call)
        for who in roll.owing:
            what = f"{count(roll.owed[who.id], 'save')} to roll"
            draw = partial(show, table, call.id)
            if not actors.plays(table, who):
                draw = partial(on_behalf, table, call, who)
            due = deadlines.due_at(table, call.id)
            yield Debt(who, what, where, draw, due, call.stakes, call.channel)


@deadlines.falls_due("call")
def _overdue(table: Table, timer: Timer) -> deadlines.Pending | None:
    call = table.ledger.known(Call, timer.about)
    if not call or not (roll := roll_of(table, call)).owing:
        return None

    def settle() -> list[str]:
        left = []
        for each in roll.owing:
            for _ in range(min(roll.owed[each.id], limits.LATE_SAVES)):
                who = actors.clicked(table, each.id, Adventurer)
                if len(who.adventurer.harms) < limits.HARMS:
                    _, save = saves.roll(
                        table, who, False, reason=call.stakes, parent=call.id, named_harm=call.harm
                    )
                    left += orders.follow(table, who.id, save.id)
        if owing := [each.name for each in roll_of(table, call).owing]:
            left.append(f"Too much is owed for me to roll it all: {listed(owing)}.")
        return left

    names = listed([bold(each.name) for each in roll.owing])
    line = (
        f"A save to roll{aside(call.stakes)}: {names} {live.link_to(table, call.channel, call.id)}"
    )
    return deadlines.Pending(line, [each.player for each in roll.owing], settle)


@after_undo(Call)
def _undone(table: Table, before: Call | None, after: Call | None) -> None:
    if before and not after and roll_of(table, before).saves:
        raise Refusal("Saves have been rolled for it; first \v/undo each, naming its player.")


def _call(table: Table, id: int) -> Call:
    if not (call := table.ledger.known(Call, id)):
        raise gone()
    return call


def _excuse(call: Call, character: Character) -> str:
    if character.id in call.unfed and not call.called[character.id]:
        return "has eaten"
    left = roster.in_play(character) and call.called[character.id] and not call.closed
    return "is out of the party" if left else "did not roll"


def _rows(table: Table, call: Call, roll: Roll) -> list[Row]:
    step, party = rolling.step_of(roll.saves), roster.shown_party(table)
    buttons = [
        Button("Roll", roll_save.to(call.id, step, False), "main"),
        Button("Roll with advantage", roll_save.to(call.id, step, True)),
        Button("Close (referee)", close.to(call.id)),
    ]
    menu = rolling.who_menu("Referee: choose who rolls", pick.to(call.id), party, len(party))
    return [buttons, menu] if len(party) > 1 else [buttons]
