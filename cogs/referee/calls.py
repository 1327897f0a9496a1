"""/call: the referee names the stakes once, and the party rolls on one card."""

from collections import Counter
from typing import Annotated, NamedTuple

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs import roster
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Row
from cogs.core.commands import Option, command
from cogs.core.markup import bold
from cogs.core.table import Table
from cogs.ozr import saves, words
from cogs.referee import rolling
from data.records.base import EVERYONE, new_id
from data.records.characters import Character, Save
from data.records.referee import Call
from rules import limits
from rules.ozr.adventurer import Adventurer, AnyHarm, HarmKind
from rules.refusal import Refusal
from rules.text import count


class Calls(Cog):
    @command("Call on the party to roll a save", referee=True)
    def call(
        self,
        table: Table,
        stakes: Annotated[str, Option("What happens on a failure", most=limits.LINE)] = "",
        harm: Annotated[HarmKind | None, Option("The harm that a failure brings")] = None,
        character: Annotated[str, Option("Only this adventurer", roster.character_names)] = "",
    ) -> Card:
        called = (
            [roster.acting(table, character, Adventurer)]
            if character
            else roster.whole_party(table)
        )
        table.log(f"The referee calls for a save{stakes and f': {stakes}'}")
        return make(table, {each.id: 1 for each in called}, stakes, harm)


class Roll(NamedTuple):
    """How a call stands."""

    called: list[Character]
    saves: list[Save]
    owed: Counter[int]  # by character

    @property
    def owing(self) -> list[Character]:
        return [each for each in self.called if self.owed[each.id] and roster.in_play(each)]


def make(table: Table, called: dict[int, int], stakes: str, harm: AnyHarm | None) -> Card:
    """`called` says how many saves each character owes."""
    clear_finished(table)
    table.make_room(table.owned(Call, EVERYONE), limits.CALLS)
    call = Call(id=new_id(), channel=table.caller.channel, stakes=stakes, harm=harm, called=called)
    return show(table, table.add(call).id)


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
    return Roll(called, rolled, call.owed(rolled))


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
            lines.append(f"{name} did not roll")
    return Card(
        "Roll a save" if owing else "The saves are in",
        lines,
        _rows(table, call, roll) if owing else [],
        pings=[each.player for each in owing],
        view=show.to(id),
        live=True,
    )


@action("call-roll")
def roll_save(table: Table, id: int, step: int, advantage: bool) -> Card:
    call = _call(table, id)
    roll = roll_of(table, call)
    found = rolling.rollers(table, roll.owing)
    mine = [each for each in roll.called if roster.plays(table, each)]
    doubled = any(rolling.rolled_since(step, each, roll.saves) for each in mine)
    if not found or (doubled and not table.picked):
        if table.picked:
            raise Refusal("They have rolled already; see the call's card.")
        if not mine and not table.referee:
            raise Refusal("You are not one of those called; ask a referee to add you on the card.")
        if mine and not doubled and roll.owing:
            raise Refusal(
                "You have rolled for this one; /waiting brings up any other that you owe."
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
    called = done | {each.id: call.called.get(each.id, 1) for each in picked}
    limits.at_most(len(called), limits.PARTY, "in a call", "begin another with /call")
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


def _call(table: Table, id: int) -> Call:
    if not (call := table.ledger.known(Call, id)):
        raise gone()
    return call


def _rows(table: Table, call: Call, roll: Roll) -> list[Row]:
    step, party = rolling.step_of(roll.saves), roster.shown_party(table)
    buttons = [
        Button("Roll", roll_save.to(call.id, step, False), "main"),
        Button("Roll with advantage", roll_save.to(call.id, step, True)),
        Button("Close (referee)", close.to(call.id)),
    ]
    menu = rolling.who_menu("Referee: choose who rolls", pick.to(call.id), party, len(party))
    return [buttons, menu] if len(party) > 1 else [buttons]
