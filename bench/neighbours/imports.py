"""The largest files that `/campaign import` takes, and one that it refuses."""

from bench import contents
from bench.stage import Stage, require
from tests.standin import File


async def _import(stage: Stage, file: File, table: str, rows: int) -> str:
    while stage.wants_more:
        async with stage.watched():
            referee = await stage.bring_back([file])
        # The import adds one row to each table: its own entry, and its campaign and referee.
        added = {"journal": 1, "records": 2}[table]
        require(await stage.database.count(table, referee) - added, rows, f"rows in {table}")
    return ""


async def rolls(stage: Stage) -> str:
    """`/campaign import` of 214,000 rolls and an emoji (32 MiB)"""
    author = stage.referee()
    file = contents.as_file([*contents.rolls([author], contents.ROLLS), contents.emoji(author)])
    return await _import(stage, file, "journal", contents.ROLLS + 1)


async def sheets(stage: Stage) -> str:
    """The same, of 965 full sheets"""
    players = stage.players(stage.referee(), 50)
    held = [*contents.characters(players, 965, full=True), contents.emoji(players[0])]
    return await _import(stage, contents.as_file(held), "records", 965)


async def chinese(stage: Stage) -> str:
    """The same, of 5,450 long notes in Chinese"""
    author = stage.referee()
    file = contents.as_file([*contents.chinese_notes(author, 5_450), contents.emoji(author)])
    return await _import(stage, file, "journal", 5_451)


async def bare(stage: Stage) -> str:
    """The same, of 2.2 million bare entries, which is refused"""
    entries = b",".join(b'{"id":%d}' % number for number in range(1, 2_200_001))
    file = contents.packed(b'{"format":1,"kind":"campaign","name":"M","journal":[%b]}' % entries)
    referee = stage.referee()
    while stage.wants_more:
        async with stage.watched():
            await stage.told(referee.run("/campaign import", file=file), "blocks in a file")
    require(await stage.database.count("journal", referee), 0, "entries")
    return ""
