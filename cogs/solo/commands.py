"""/solo, and its buttons. Nothing here is journalled, as the journal is the campaign's."""

from typing import Annotated

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.players import roster
from cogs.solo import card, party, record
from data.records.base import new_id
from data.records.solo import SoloGame
from data.repositories import solo
from rules import limits
from rules.dice import pick
from rules.language import tr
from rules.ozr import creation
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.solo import play
from rules.solo.scene import Aside, Scene


class Solo(Cog):
    @command("Play OZR with no referee, or go on with your game")
    def solo(
        self,
        ctx: Context,
        afresh: Annotated[bool, Option("End your game, and start another")] = False,
    ) -> Card:
        if not (games := ctx.owned(SoloGame, ctx.user)):
            return _start(ctx)
        kept = solo.resumed(games[-1])
        if kept.game.ending:
            return start_afresh(ctx, kept.id) if afresh else card.draw(ctx, kept, 0)
        if not afresh:
            return card.draw(ctx, kept, 0)
        warning = tr(
            "{name}'s game, at depth {depth}, will be gone for good.",
            name=kept.game.party[0].name,
            depth=kept.game.depth,
        )
        button = Button(tr("End it and start afresh"), action_ids.solo_afresh.to(kept.id), "danger")
        return Card(tr("Start afresh?"), [warning], [[button]], "wary", private=True)


@action(action_ids.solo_afresh)
def start_afresh(ctx: Context, id: int) -> Card:
    kept = _game(ctx, id)
    if kept.owner != ctx.user:
        raise Refusal(tr("Only its first player can end that game; /solo starts your own."))
    ctx.delete(kept)
    return _start(ctx, kept.game.drawn)


def _start(ctx: Context, drawn: tuple[int, ...] = ()) -> Card:
    ctx.notes.unrecorded = True
    lore, mine = solo.lore(), roster.active(ctx, Adventurer)
    if mine and mine.sheet.alive:
        sheet = creation.roll_the_rest(ctx.dice, replace(mine.adventurer, harms=()))
        who = tr("This is a copy of {name}. Nothing here changes your /sheet.", name=sheet.name)
    else:
        sheet, who = play.rolled(ctx.dice, pick(ctx.dice, lore.names)), ""
    scene = play.begin(ctx.dice, lore, sheet, drawn)
    scene.say(*[Aside(who)] * bool(who))
    kept = ctx.add(SoloGame(id=new_id(), owner=ctx.user, game=scene.game))
    return card.draw(ctx, kept, 0, scene.news)


@action(action_ids.solo)
def move(ctx: Context, id: int, step: int, drawn_for: int, key: str) -> Card:
    kept = _game(ctx, id)
    game, seat = kept.game, _seat(ctx, kept)
    if step != kept.step:
        stale = tr("The game had moved on, so that did nothing. Here is where it stands.")
        return card.draw(ctx, kept, seat, [Aside(stale)])
    if game.peril:
        # The first player may answer too, so that an absent friend cannot stall the game.
        if seat not in (0, game.peril.seat):
            name = game.party[game.peril.seat].name
            raise Refusal(
                tr("That choice is {name}'s; wait for their player to make it.", name=name)
            )
        seat = game.peril.seat
    elif game.living and not game.party[seat].alive:
        name = game.party[seat].name
        raise Refusal(tr("{name} is dead; press Join for a new adventurer.", name=name))
    key = next(iter(ctx.picked), key)
    offer = next((each for each in play.moves(game, seat) if each.key == key), None)
    if not offer or (offer.own and seat != drawn_for):
        others = tr("That is not open to {name}. These are.", name=game.party[seat].name)
        if game.in_town and game.living[1:]:
            return card.shop(kept, seat, [Aside(others)])
        return card.draw(ctx, kept, seat, [Aside(others)])
    if offer.only not in (None, seat):
        name = game.party[offer.only].name
        raise Refusal(tr("Only {name} can do that; ask their player.", name=name))
    offer.do(scene := Scene(ctx.dice, game, seat, solo.lore()))
    if offer.own and game.living[1:]:
        # The step stays as it is, so that nobody else's card goes stale.
        ctx.notes.unrecorded = True
        return card.shop(ctx.put(replace(kept, game=scene.game)), seat, scene.news)
    return _keep(ctx, kept, scene)


@action(action_ids.solo_on)
def go_down(ctx: Context, id: int, step: int) -> Card:
    """On cards from before the town offered a choice of dungeons."""
    return move(ctx, id, step, 0, "lead-0")


@action(action_ids.solo_join)
def join(ctx: Context, id: int) -> Card:
    kept = _game(ctx, id)
    game, players = kept.game, list(kept.players)
    seat = next((players.index(each) for each in (ctx.user, 0) if each in players), len(players))
    if ctx.user in players and game.party[seat].alive:
        mine = tr("You play {name}.", name=game.party[seat].name)
        return card.draw(ctx, kept, seat, [Aside(mine)])
    if game.ending:
        raise Refusal(tr("That game is over; /solo shows yours, or starts one."))
    if not play.may_join(game):
        raise Refusal(tr("The party is in danger; join once it is out of it."))
    limits.up_to(
        seat + 1,
        limits.SOLO_PARTY,
        "The limit is {limit} players in one game; start yours with /solo.",
    )
    players[seat : seat + 1] = [ctx.user]
    play.join(scene := Scene(ctx.dice, game, seat, solo.lore()))
    plays = tr(
        "{player} plays {name}. Whoever presses, acts.", player=ctx.caller.name, name=scene.who.name
    )
    scene.say(Aside(plays))
    return _keep(ctx, replace(kept, friends=tuple(players[1:])), scene)


@action(action_ids.solo_shop)
def shop(ctx: Context, id: int) -> Card:
    kept = _game(ctx, id)
    seat = _seat(ctx, kept)
    if not (kept.game.in_town and kept.game.party[seat].alive):
        return card.draw(ctx, kept, seat)
    return card.shop(kept, seat)


@action(action_ids.solo_sheets)
def sheets(ctx: Context, id: int) -> Card:
    lines = party.in_full(_game(ctx, id).game)
    rows = [[Button(tr("My record"), action_ids.solo_record.to())]]
    return Card(tr("The party"), lines, rows, private=True, fresh=True, view=sheets.to(id))


@action(action_ids.solo_show)
def show(ctx: Context, id: int) -> Card:
    kept = _game(ctx, id)
    return card.draw(ctx, kept, _seat(ctx, kept) if ctx.user in kept.players else 0)


def _game(ctx: Context, id: int) -> SoloGame:
    if not (kept := ctx.get(SoloGame, id)):
        raise Refusal(tr("That game is over; /solo shows yours, or starts one."))
    return solo.resumed(kept)


def _seat(ctx: Context, kept: SoloGame) -> int:
    if ctx.user not in kept.players:
        raise Refusal(tr("You are not in that game; press Join, or start your own with /solo."))
    return kept.players.index(ctx.user)


def _keep(ctx: Context, kept: SoloGame, scene: Scene) -> Card:
    ctx.notes.unrecorded = True
    after = ctx.put(replace(kept, game=scene.game, step=kept.step + 1))
    record.keep(ctx, after, kept.game)
    return card.draw(ctx, after, scene.seat, scene.news, kept.game)
