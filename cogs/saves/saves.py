"""/save, and the choices that follow a failed one."""

import dataclasses
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs.core import deadlines, live
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Choice, Detour, Menu, Row
from cogs.core.commands import Option, command
from cogs.core.context import BOT, Context
from cogs.core.fit import cut
from cogs.core.hooks import Debt, Playing, Undone, after_undo, lists_debts
from cogs.core.markup import small, verdict
from cogs.items import followers
from cogs.players import actors, roster, words
from cogs.saves import fights
from cogs.saves.harm import THEN, harm_card, save_card, spend_button
from data.records.base import EVERYONE, new_id
from data.records.characters import Character, Save
from data.records.referee import Call
from rules import limits
from rules.language import tr
from rules.ozr import harm
from rules.ozr.adventurer import Adventurer, AnyHarm, Harm, spend_luck
from rules.ozr.saves import can_buy, roll_save
from rules.refusal import Refusal
from rules.text import fold, labelled

_FINISHED_KEPT = 5  # for each player, so that their latest cards can still be drawn
_SEPARATE = "*"  # in a menu, before the reason that was typed


class Saves(Cog):
    @command("Roll a save: a d6 at or under your luck")
    def save(
        self,
        ctx: Context,
        advantage: Annotated[
            bool, Option("A trait, item or friend helps: keep the lower of two dice")
        ] = False,
        reason: Annotated[str, Option("What is at stake", most=limits.LINE)] = "",
        luck: Annotated[int | None, Option("Roll against this luck, with no sheet")] = None,
        character: followers.Anyone = "",
    ) -> Card:
        if luck is not None:
            if character:
                raise Refusal(
                    tr("“luck” is for rolling with no sheet; give “luck” or “character”, not both.")
                )
            return _sheetless(ctx, luck, advantage, reason)
        if follower := followers.named(ctx, character):
            return fights.gathered(ctx, followers.roll_save(ctx, follower, advantage, reason))
        if not character and (own := roster.active(ctx, Adventurer)):
            return unprompted(ctx, actors.require_playable(ctx, own), advantage, reason)
        if not character and not actors.borrowed(ctx):
            raise Detour(
                tr(
                    "You have no adventurer yet; get one here, "
                    "or roll with no sheet: \v/save luck:3."
                ),
                *roster.new_adventurer(),
            )
        who = actors.acting(ctx, character, Adventurer)
        return unprompted(ctx, who, advantage, reason)


def unprompted(
    ctx: Context, who: Character, advantage: bool, reason: str = "", id: int = 0
) -> Card:
    """A save that was not rolled from a call's card, though it may be meant for one."""
    if not (owed := _calls_owed(ctx, who)):
        rolled = roll(ctx, who, advantage, reason=reason, parent=fights.around(ctx, who), id=id)
        return fights.gathered(ctx, standing(ctx, *rolled), who)
    call = owed[0]
    same = not reason or fold(reason) == fold(call.stakes)
    if len(owed) == 1 and same and call.channel == ctx.caller.channel:
        return _answer(ctx, who, call, advantage, id)
    options = [
        Choice(words.stakes_here(ctx, each) or tr("The referee's call"), str(each.id), tr("called"))
        for each in owed
    ]
    options.append(Choice(tr("A separate save"), _SEPARATE + cut(reason, limits.NAME - 1), reason))
    menu = Menu(tr("Pick one to roll"), roll_which.to(who.id, id or new_id(), advantage), options)
    lines = [tr("{name} has yet to roll for the referee's call.", name=who.name)]
    return Card(tr("Which save is this?"), lines, [menu], "call", private=True)


@action("save-which")
def roll_which(ctx: Context, character: int, id: int, advantage: bool) -> Card:
    """The menu carries the id that its save will have, so a second pick rolls nothing."""
    who = actors.require_playable(ctx, actors.clicked(ctx, character, Adventurer))
    if id <= 0 or not ctx.picked or ctx.get(Save, id):
        raise gone()
    id, picked = min(id, new_id()), ctx.picked[0]
    if picked.startswith(_SEPARATE):
        reason = picked.removeprefix(_SEPARATE)[: limits.LINE]
        card = standing(ctx, *roll(ctx, who, advantage, reason=reason, id=id))
    elif call := next((each for each in _calls_owed(ctx, who) if str(each.id) == picked), None):
        card = _answer(ctx, who, call, advantage, id)
    else:
        raise gone()
    ctx.posts.append(card)
    return in_brief(card)


def in_brief(card: Card) -> Card:
    """What a private menu becomes, when its save's own card is posted for all."""
    return Card(card.title, card.lines[:2], tone=card.tone, private=True, above=card.above)


def _answer(ctx: Context, who: Character, call: Call, advantage: bool, id: int) -> Card:
    reason = words.stakes_here(ctx, call)
    rolled = roll(ctx, who, advantage, reason=reason, parent=call.id, named_harm=call.harm, id=id)
    card = standing(ctx, *rolled)
    return dataclasses.replace(
        card, lines=[*card.lines, small(tr("This answers the referee's call."))]
    )


def roll(
    ctx: Context,
    character: Character,
    advantage: bool,
    *,
    reason: str = "",
    helped_by: str = "",
    parent: int = 0,
    named_harm: AnyHarm | None = None,
    id: int = 0,
) -> tuple[Character, Save]:
    """Roll and journal a save. A failure opens a choice, or brings the named harm at once.

    A success is stored only if something will look for it: its parent, or a button with its id.
    """
    roster.mark_played(ctx, character)
    thrown = roll_save(ctx.open_dice, character.adventurer.luck, advantage)
    save = Save(
        id=id or new_id(),
        owner=character.owner,
        character=character.id,
        roll=thrown,
        reason=reason,
        helped_by=helped_by,
        parent=parent,
        channel=ctx.caller.channel,
        open=not thrown.success,
    )
    if save.open and named_harm:
        character, save = _harmed(ctx, character, save, named_harm)
    if not thrown.success or parent or id:
        _make_room(ctx, character)
        ctx.add(save)
    if not thrown.success:
        call = ctx.ledger.known(Call, parent)
        minutes = call.due if call else deadlines.allowed(ctx)
        deadlines.start(ctx, "choice", save.id, minutes, save.owner)
    ctx.log(words.save_entry(character.name, reason, thrown))
    if reason and not ctx.ledger.known(Call, parent):  # a call's stakes are in the recap already
        faced = tr("{name} faces danger: {stakes}", name=character.name, stakes=reason)
        ctx.notes.highlight.append(faced)
    return character, save


def standing(ctx: Context, character: Character, save: Save) -> Card:
    """A save's card, with exactly the choices that are open."""
    if save.harm:
        return harm_card(ctx, character, save.id)
    if not save.open:
        return save_card(ctx, character, save, [], [])
    buyable = can_buy(save.roll, character.adventurer.luck)
    buttons = [
        *([spend_button(buy.to(save.id))] if buyable else []),
        Button(tr("Injury"), take_harm.to(save.id, "injury"), icon="injury"),
        Button(tr("Exhaustion"), take_harm.to(save.id, "exhaustion"), icon="exhaustion"),
        Button(tr("Other"), accept.to(save.id)),
    ]
    lines = deadlines.lines(ctx, save.id, tr(THEN), save.owner)
    if not buyable:
        lines.insert(0, tr("No luck to spend, so take what the referee named."))
    elif all(each.id >= save.id or each.roll.success for each in ctx.owned(Save, save.owner)):
        # The rule is told with a player's first failure.
        lines.insert(0, tr("Spend 1 luck to succeed, or take what the referee named."))
    return save_card(ctx, character, save, lines, [buttons])


@action("save-luck")
def buy(ctx: Context, id: int) -> Card:
    character, save = _offer(ctx, id)
    if save.open:
        if not can_buy(save.roll, character.adventurer.luck):
            raise Refusal(
                tr(
                    "{name} has no luck for this save; take a consequence instead.",
                    name=character.name,
                )
            )
        character, (change,) = words.update(ctx, character, spend_luck(character.adventurer))
        outcome = tr("Spent 1 luck. {change}", change=change)
        save = ctx.put(replace(save, open=False, bought=True, outcome=outcome))
        ctx.log(tr("{name} spends 1 luck to succeed. {change}", name=character.name, change=change))
    return standing(ctx, character, save)


@action("save-harm")
def take_harm(ctx: Context, id: int, kind: str) -> Card:
    character, save = _offer(ctx, id)
    if save.open:
        suffered: AnyHarm = "injury" if kind == "injury" else "exhaustion"
        character, save = _harmed(ctx, character, save, suffered)
        ctx.put(save)
        ctx.log(words.suffers(character.name, suffered))
    return standing(ctx, character, save)


@action("save-other")
def accept(ctx: Context, id: int) -> Card:
    character, save = _offer(ctx, id)
    if save.open:
        save = ctx.put(replace(save, open=False, outcome=tr("The referee says what follows")))
        if ctx.user == BOT:
            ctx.log(
                tr(
                    "{name}'s failure stands, and the referee says what follows",
                    name=character.name,
                )
            )
        else:
            ctx.log(tr("{name} takes another consequence", name=character.name))
    return standing(ctx, character, save)


@lists_debts(rank=2)
def _offered(ctx: Context, playing: Playing) -> Iterator[Debt]:
    for save in ctx.owned(Save, *(each.owner for each in playing.values())):
        who = playing.get(save.character)
        if save.open and who and isinstance(who.sheet, Adventurer):
            where = live.link_to(ctx, save.channel, save.parent)
            due = deadlines.due_at(ctx, save.id, save.owner)
            draw = partial(standing, ctx, who, save)
            yield Debt(
                who, tr("a failed save to answer"), where, draw, due, save.reason, save.channel
            )


@after_undo(Save)
def _undone(ctx: Context, before: Save | None, after: Save | None) -> Undone | None:
    if before and after and after.open and (who := ctx.get(Character, after.character)):
        return Undone(reopened=standing(ctx, who, after))
    return None


def _sheetless(ctx: Context, luck: int, advantage: bool, reason: str) -> Card:
    thrown = roll_save(ctx.open_dice, luck, advantage)
    title = labelled(ctx.caller.name, verdict(thrown.success))
    ctx.log(f"{title}, {words.roll_line(thrown)}{reason and f' ({reason})'}")
    newcomer = not ctx.owned(Character, ctx.user)
    offer = [small(tr("With an adventurer, I keep your luck for you."))] if newcomer else []
    rows: list[Row] = [[*roster.new_adventurer()]] if newcomer else []
    rolled = words.roll_lines(thrown)
    return words.result_card(ctx.caller.name, reason, thrown.success, rolled, offer, rows)


def _calls_owed(ctx: Context, character: Character) -> list[Call]:
    return [
        call
        for call in ctx.owned(Call, EVERYONE)
        if character.id in call.called
        and character.id in call.owed(ctx.owned(Save, character.owner))
        and character.id in roster.awaited(ctx, call, [character])
    ]


def _offer(ctx: Context, id: int) -> tuple[Character, Save]:
    if not (save := ctx.get(Save, id)):
        raise gone()
    return actors.clicked(ctx, save.character, Adventurer), save


def _harmed(
    ctx: Context, character: Character, save: Save, kind: AnyHarm
) -> tuple[Character, Save]:
    sheet = harm.suffer(character.adventurer, Harm(save.id, kind))
    return ctx.put(character.with_sheet(sheet)), replace(save, open=False, harm=kind)


def _make_room(ctx: Context, character: Character) -> None:
    """Drop a player's oldest saves, sparing those that a call or a debt still shows."""
    saves = ctx.owned(Save, character.owner)
    if len(saves) < _FINISHED_KEPT:
        return
    shown = {call.id for call in ctx.owned(Call, EVERYONE)}
    sheets = (each.sheet for each in ctx.owned(Character, character.owner))
    owed = {harm.id for each in sheets if isinstance(each, Adventurer) for harm in each.harms}
    spare = [save for save in saves if save.parent not in shown and save.id not in owed]
    ctx.make_room([save for save in spare if save.open], limits.OFFERS)
    ctx.make_room([save for save in spare if not save.open], _FINISHED_KEPT)
