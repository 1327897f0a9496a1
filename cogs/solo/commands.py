"""/solo, and its buttons. Nothing here is journalled, as the journal is the campaign's."""

from typing import Annotated

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs import roster
from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.table import Table
from cogs.solo import card
from data import content, solo
from data.records.base import new_id
from data.records.solo import SoloGame
from data.stocking import SEEDS
from rules import limits
from rules.ozr import creation
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.solo import play
from rules.solo.game import Game, Level
from rules.solo.scene import Aside, News, Scene

_STALE = Aside("The game had moved on, so that did nothing. Here is where it stands.")


class Solo(Cog):
    @command("Play OZR with no referee, or go on with your game")
    def solo(
        self,
        table: Table,
        afresh: Annotated[bool, Option("End your game, and start another")] = False,
    ) -> Card:
        if not (games := table.owned(SoloGame, table.user)):
            return _start(table)
        if not afresh:
            return card.draw(table, games[-1], 0)
        game = games[-1].game
        lines = [f"{game.party[0].name}'s game, at depth {game.depth}, will be gone for good."]
        button = Button("End it and start afresh", start_afresh.to(games[-1].id), "danger")
        return Card("Start afresh?", lines, [[button]], "wary", private=True)


@action("solo-afresh")
def start_afresh(table: Table, id: int) -> Card:
    kept = _game(table, id)
    if kept.owner != table.user:
        raise Refusal("Only its first player can end that game; /solo starts your own.")
    table.delete(kept)
    return _start(table)


def _start(table: Table) -> Card:
    table.notes.unrecorded = True
    level = _level(table, 1)
    if (mine := roster.active(table, Adventurer)) and mine.sheet.alive:
        sheet = creation.roll_the_rest(table.dice, replace(mine.adventurer, harms=()))
        who = Aside(f"This is a copy of {sheet.name}. Nothing here changes your /sheet.")
    else:
        sheet = play.rolled(table.dice, content.names().names)
        who = Aside(f"You are {sheet.name}. Sheets says what your trait and gear are good for.")
    kept = table.add(SoloGame(id=new_id(), owner=table.user, game=play.begin(sheet, level)))
    advice = Aside(
        "A save is one die, at or under your luck. Most fail, so find ways to need none."
    )
    return card.draw(table, kept, 0, [*_opening(kept.game), who, advice])


def _level(table: Table, depth: int, unlike: str = "") -> Level:
    return table.brief(solo.level, table.dice(SEEDS), depth, unlike)


def _opening(game: Game) -> list[News]:
    aim = f"Bring {game.goal:,}c of treasure out of {game.level.name}, alive."
    return [aim, game.level.aloud]


@action(card.move)
def move(table: Table, id: int, step: int, drawn_for: int, key: str) -> Card:
    kept = _game(table, id)
    game, seat = kept.game, _seat(table, kept)
    if step != kept.step:
        return card.draw(table, kept, seat, [_STALE])
    if game.peril:
        # The first player may answer too, so that an absent friend cannot stall the game.
        if seat not in (0, game.peril.seat):
            name = game.party[game.peril.seat].name
            raise Refusal(f"That choice is {name}'s; wait for their player to make it.")
        seat = game.peril.seat
    elif game.living and not game.party[seat].alive:
        raise Refusal(f"{game.party[seat].name} is dead; press Join for a new adventurer.")
    key = next(iter(table.picked), key)
    offer = next((each for each in play.moves(game, seat) if each.key == key), None)
    if not offer or (key == "mend" and seat != drawn_for):
        return card.draw(
            table, kept, seat, [Aside(f"These are {game.party[seat].name}'s choices.")]
        )
    scene = Scene(table.dice, game, seat, content.names().names)
    offer.do(scene)
    return _keep(table, kept, scene.game, seat, scene.news)


@action(card.go_down)
def go_down(table: Table, id: int, step: int) -> Card:
    kept = _game(table, id)
    seat = _seat(table, kept)
    if step != kept.step or not kept.game.in_town:
        return card.draw(table, kept, seat, [_STALE])
    level = _level(table, play.next_depth(kept.game), kept.game.level.aloud)
    game = play.descend(kept.game, level)
    return _keep(table, kept, game, seat, _opening(game))


@action(card.join)
def join(table: Table, id: int) -> Card:
    kept = _game(table, id)
    game, players = kept.game, list(kept.players)
    if game.peril:
        raise Refusal("A failed save is waiting for its answer; join once it has one.")
    if table.user in players:
        seat = players.index(table.user)
        if game.party[seat].alive:
            return card.draw(table, kept, seat, [Aside(f"You play {game.party[seat].name}.")])
    else:
        seat = players.index(0) if 0 in players else len(players)
        limits.at_most(seat + 1, limits.SOLO_PARTY, "players in one game", "start yours with /solo")
        players[seat : seat + 1] = [table.user]
    scene = Scene(table.dice, game, seat, content.names().names)
    play.join(scene)
    scene.say(Aside(f"{table.caller.name} plays {scene.who.name}. Whoever presses, acts."))
    return _keep(table, replace(kept, friends=tuple(players[1:])), scene.game, seat, scene.news)


@action(card.sheets)
def sheets(table: Table, id: int) -> Card:
    lines = list(card.sheet_lines(_game(table, id).game))
    return Card("The party", lines, private=True, fresh=True, view=sheets.to(id))


@action(card.show)
def show(table: Table, id: int) -> Card:
    kept = _game(table, id)
    return card.draw(table, kept, _seat(table, kept) if table.user in kept.players else 0)


def _game(table: Table, id: int) -> SoloGame:
    if not (kept := table.get(SoloGame, id)):
        raise Refusal("That game is over; /solo shows yours, or starts one.")
    return kept


def _seat(table: Table, kept: SoloGame) -> int:
    if table.user not in kept.players:
        raise Refusal("You are not in that game; press Join, or start your own with /solo.")
    return kept.players.index(table.user)


def _keep(table: Table, kept: SoloGame, game: Game, seat: int, news: list[News]) -> Card:
    table.notes.unrecorded = True
    new_room = len(game.progress.seen) > len(kept.game.progress.seen)
    return card.draw(
        table, table.put(replace(kept, game=game, step=kept.step + 1)), seat, news, new_room
    )
