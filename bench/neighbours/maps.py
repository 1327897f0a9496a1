"""Maps, drawn one after another."""

import asyncio

from bench.delving import Expedition
from bench.stage import Stage, require
from rules import limits


async def drawn(stage: Stage) -> str:
    """Two servers in dungeons of 500 rooms: one keeps moving, and one asks for the whole map"""
    movers, readers = (Expedition(stage.referee(), limits.ROOMS, 200) for _ in range(2))
    for party in movers, readers:
        await stage.database.fill(party.referee, party.records)
    await movers.begin()

    async def move() -> int:
        moves = 0
        while stage.wants_more and movers.goes_on:
            await movers.move()
            moves += 1
        return moves

    async def read() -> int:
        maps = 0
        while stage.wants_more:
            answer = await stage.told(readers.referee.run("/dungeon map"), "The Deeps")
            require(len(answer.card.pictures), 1, "maps")
            maps += 1
        return maps

    async with stage.watched():
        moves, maps = await asyncio.gather(move(), read())
    return f"They get {moves} moves and {maps} whole maps."
