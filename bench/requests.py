"""How many requests to Discord each usual act takes. There, each costs more than all our work."""

import random
from collections.abc import Awaitable
from typing import Any, NamedTuple

from bench.databases import Database, Site
from bench.delving import Expedition
from bench.stage import require
from bench.tables import Report
from tests.conftest import Game
from tests.standin import Member, StandIn
from tests.standin.exchanges import MESSAGE, UPDATE

_MOVE = 3  # requests at most
_SOLO_PRESSES = 80


class Cost(NamedTuple):
    requests: int
    uploads: int
    late: bool  # the first response was only a deferral
    repeated: bool  # the pressed card's picture was uploaded again, unchanged


class Meter:
    def __init__(self, report: Report, discord: StandIn) -> None:
        self.report, self.discord = report, discord

    async def cost(self, act: Awaitable[Any]) -> tuple[Cost, Any]:
        discord = self.discord
        requests, uploads = len(discord.requests), len(discord.uploaded)
        held = {id: (each.files, each.file_ids) for id, each in discord.messages.items()}
        answer = await act
        repeated = False
        if source := discord.last.source:
            files, ids = held[source.id]
            repeated = [*source.files.values()] == [*files.values()] and source.file_ids != ids
        late = discord.last.response not in (MESSAGE, UPDATE)
        counts = len(discord.requests) - requests, len(discord.uploaded) - uploads
        return Cost(*counts, late, repeated), answer

    async def act(self, name: str, act: Awaitable[Any], shows: str, most: int = 1) -> Any:
        """An act that brings no new picture. `shows` is part of what its first response says."""
        cost, answer = await self.cost(act)
        late = cost.late or shows not in self.discord.last.original.text
        self.row(name, [cost._replace(late=late)], most, uploads=0)
        return answer

    def row(self, name: str, costs: list[Cost], most: int, uploads: int) -> None:
        """The worst of several tries."""
        require(bool(costs), True, f"tries of “{name}”")
        worst = Cost(*map(max, zip(*costs, strict=True)))
        met = worst.requests <= most and worst.uploads <= uploads and not worst.repeated
        verdict = self.report.verdict(met and not (worst.late and not uploads))
        figures = str(worst.requests), str(worst.uploads), "no" if worst.late else "yes"
        self.report.row(name, *figures, f"{most}, {uploads}", verdict)


async def measure(report: Report, site: Site) -> None:
    columns = "Requests", "Uploads", "In the first response", "At most", ""
    report.table("Requests to Discord", "Act", *columns)
    database = site.database("requests")
    async with StandIn() as discord:
        discord.point_here()
        game, meter = Game(discord, database.url), Meter(report, discord)
        await game.start()
        try:
            await _at_the_table(meter, game)
            await _in_a_dungeon(meter, database)
            await _alone(meter, discord.server().member("Ann"))
        finally:
            await game.stop()
        require(discord.breaches, [], "as breaches of Discord's rules")


async def _at_the_table(meter: Meter, game: Game) -> None:
    act, server = meter.act, game.discord.server()
    ref, ann = server.member("Ref", manager=True), server.member("Ann")
    await game.give(ann, luck=3, traits=["Big", "Quick"], items=["Sword"])
    await act("`/roll`", ann.run("/roll dice:2d6"), "2d6")
    game.rolls(6)
    save = await act("`/save`", ann.run("/save"), "Failure")
    await act("Spending luck on it", ann.press(save, "Spend 1 luck"), "3 → 2")
    harm = await act("`/harm`", ann.run("/harm"), "Maud")
    await act("Settling it", ann.pick(harm, "Sword"), "Sword")
    await act("`/sheet`", ann.run("/sheet"), "Maud")
    await act("`/item add`", ann.run("/item add name:Rope"), "Rope")
    call = await act("`/call`, with its notification", ref.run("/call"), "Maud", 2)
    game.rolls(1)
    await act("A roll on the call", ann.press(call, "Roll"), "Success")

    fight = await act("`/encounter start`", ref.run("/encounter start foes:6 goblins"), "Goblin")
    game.rolls(1, 6, 1)
    await act("A save in the fight", ann.press(fight, "Save"), "Success")
    choice = await act("A failed one, and its choices", ann.press(fight, "Save"), "Failure", 2)
    await act("The choice, and the fight's card", ann.press(choice, "Spend 1 luck"), "2 → 1", 2)
    panel = await act("The referee's panel", ref.press(fight, "Referee"), "Goblin")
    three = ref.pick(panel, "Goblin 1", "Goblin 2", "Goblin 3", menu=0)
    await act("Harming three foes, and the fight's card", three, "are hurt", 2)
    await act("`/save`, which moves the fight's card down", ann.run("/save"), "Success", 2)


async def _in_a_dungeon(meter: Meter, database: Database) -> None:
    party = Expedition(meter.discord.server().member("Ref", manager=True), 25, left=8)
    await database.fill(party.referee, party.records)
    await party.referee.run("/note text:A secret:true")  # their first secret brings a notice, once
    await party.begin()
    moves, led = [], []
    while party.goes_on:
        moves.append((await meter.cost(party.move()))[0])
        led += [(await meter.cost(party.lead()))[0]] if party.goes_on else []
    meter.row("A move in a dungeon, from the referee's side", led, _MOVE, uploads=1)
    meter.row("A move in a dungeon, from the room's card", moves, _MOVE, uploads=1)


async def _alone(meter: Meter, player: Member) -> None:
    card, chance, costs = await player.run("/solo"), random.Random(1), []
    for _ in range(_SOLO_PRESSES):
        label = chance.choice([each for each in card.buttons if not each.startswith("Leave")])
        costs.append((await meter.cost(player.press(card, label)))[0])
    meter.row("A move in `/solo`", [e for e in costs if e.uploads], _MOVE, uploads=1)
    meter.row("A press there with no new map", [e for e in costs if not e.uploads], 1, uploads=0)
