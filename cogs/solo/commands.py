"""/solo, and its buttons. Nothing here is journalled, as the journal is the campaign's."""

from typing import Annotated

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import bold, quote
from cogs.players import roster
from cogs.solo import card
from data import content
from data.records.base import new_id
from data.records.solo import SoloGame
from data.repositories import solo
from data.repositories.stocking import SEEDS
from rules import limits
from rules.language import tr
from rules.ozr import creation
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.solo import play
from rules.solo.game import Game, Level
from rules.solo.scene import Aside, News, Scene


class Solo(Cog):
    @command("Play OZR with no referee, or go on with your game")
    def solo(
        self,
        ctx: Context,
        afresh: Annotated[bool, Option("End your game, and start another")] = False,
    ) -> Card:
        if not (games := ctx.owned(SoloGame, ctx.user)):
            return _start(ctx)
        if not afresh:
            return card.draw(ctx, games[-1], 0)
        game = games[-1].game
        lines = [
            tr(
                "{who}'s game, at depth {depth}, will be gone for good.",
                who=game.party[0].name,
                depth=game.depth,
            )
        ]
        button = Button(tr("End it and start afresh"), start_afresh.to(games[-1].id), "danger")
        return Card(tr("Start afresh?"), lines, [[button]], "wary", private=True)


@action("solo-afresh")
def start_afresh(ctx: Context, id: int) -> Card:
    kept = _game(ctx, id)
    if kept.owner != ctx.user:
        raise Refusal(tr("Only its first player can end that game; /solo starts your own."))
    ctx.delete(kept)
    return _start(ctx)


def _start(ctx: Context) -> Card:
    ctx.notes.unrecorded = True
    level = _level(ctx, 1)
    if (mine := roster.active(ctx, Adventurer)) and mine.sheet.alive:
        sheet = creation.roll_the_rest(ctx.dice, replace(mine.adventurer, harms=()))
        who = Aside(
            tr("This is a copy of {who}. Nothing here changes your /sheet.", who=sheet.name)
        )
    else:
        sheet = play.rolled(ctx.dice, content.names().names)
        who = Aside(tr("You are {who}. Sheets tells more.", who=sheet.name))
    kept = ctx.add(SoloGame(id=new_id(), owner=ctx.user, game=play.begin(sheet, level)))
    advice = Aside(tr("Most saves fail, so try to need none."))
    return card.draw(ctx, kept, 0, [*_opening(kept.game), who, advice])


def _level(ctx: Context, depth: int, unlike: str = "") -> Level:
    return ctx.brief(solo.level, ctx.dice(SEEDS), depth, unlike)


def _opening(game: Game) -> list[News]:
    aim = bold(tr("Bring {goal}c of treasure out alive.", goal=game.goal))
    return [aim, quote(game.level.aloud)]


@action(action_ids.solo)
def move(ctx: Context, id: int, step: int, drawn_for: int, key: str) -> Card:
    kept = _game(ctx, id)
    game, seat = kept.game, _seat(ctx, kept)
    if step != kept.step:
        return card.draw(ctx, kept, seat, [_stale()])
    if game.peril:
        # The first player may answer too, so that an absent friend cannot stall the game.
        if seat not in (0, game.peril.seat):
            name = game.party[game.peril.seat].name
            raise Refusal(tr("That choice is {who}'s; wait for their player to make it.", who=name))
        seat = game.peril.seat
    elif game.living and not game.party[seat].alive:
        raise Refusal(
            tr("{who} is dead; press Join for a new adventurer.", who=game.party[seat].name)
        )
    key = next(iter(ctx.picked), key)
    offer = next((each for each in play.moves(game, seat) if each.key == key), None)
    if not offer or (key == "mend" and seat != drawn_for):
        return card.draw(
            ctx, kept, seat, [Aside(tr("These are {who}'s choices.", who=game.party[seat].name))]
        )
    scene = Scene(ctx.dice, game, seat, content.names().names)
    offer.do(scene)
    return _keep(ctx, kept, scene.game, seat, scene.news)


@action(action_ids.solo_on)
def go_down(ctx: Context, id: int, step: int) -> Card:
    kept = _game(ctx, id)
    seat = _seat(ctx, kept)
    if step != kept.step or not kept.game.in_town:
        return card.draw(ctx, kept, seat, [_stale()])
    level = _level(ctx, play.next_depth(kept.game), kept.game.level.aloud)
    game = play.descend(kept.game, level)
    return _keep(ctx, kept, game, seat, _opening(game))


@action(action_ids.solo_join)
def join(ctx: Context, id: int) -> Card:
    kept = _game(ctx, id)
    game, players = kept.game, list(kept.players)
    if game.peril:
        raise Refusal(tr("A failed save is waiting for its answer; join once it has one."))
    if ctx.user in players:
        seat = players.index(ctx.user)
        if game.party[seat].alive:
            return card.draw(
                ctx, kept, seat, [Aside(tr("You play {who}.", who=game.party[seat].name))]
            )
    else:
        seat = players.index(0) if 0 in players else len(players)
        limits.at_most(seat + 1, limits.SOLO_PARTY, "players in one game", "start yours with /solo")
        players[seat : seat + 1] = [ctx.user]
    scene = Scene(ctx.dice, game, seat, content.names().names)
    play.join(scene)
    scene.say(
        Aside(
            tr(
                "{player} plays {who}. Whoever presses, acts.",
                player=ctx.caller.name,
                who=scene.who.name,
            )
        )
    )
    return _keep(ctx, replace(kept, friends=tuple(players[1:])), scene.game, seat, scene.news)


@action(action_ids.solo_sheets)
def sheets(ctx: Context, id: int) -> Card:
    lines = list(card.sheet_lines(_game(ctx, id).game))
    return Card(tr("The party"), lines, tone="sheet", private=True, fresh=True, view=sheets.to(id))


@action(action_ids.solo_show)
def show(ctx: Context, id: int) -> Card:
    kept = _game(ctx, id)
    return card.draw(ctx, kept, _seat(ctx, kept) if ctx.user in kept.players else 0)


def _stale() -> Aside:
    return Aside(tr("The game had moved on, so that did nothing. Here is where it stands."))


def _game(ctx: Context, id: int) -> SoloGame:
    if not (kept := ctx.get(SoloGame, id)):
        raise Refusal(tr("That game is over; /solo shows yours, or starts one."))
    return kept


def _seat(ctx: Context, kept: SoloGame) -> int:
    if ctx.user not in kept.players:
        raise Refusal(tr("You are not in that game; press Join, or start your own with /solo."))
    return kept.players.index(ctx.user)


def _keep(ctx: Context, kept: SoloGame, game: Game, seat: int, news: list[News]) -> Card:
    ctx.notes.unrecorded = True
    new_room = len(game.progress.seen) > len(kept.game.progress.seen)
    return card.draw(
        ctx, ctx.put(replace(kept, game=game, step=kept.step + 1)), seat, news, new_room
    )
