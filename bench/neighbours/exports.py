"""Large exports, and deletions with the copy that they hand over."""

import asyncio

from bench import contents
from bench.stage import Answer, Stage, require
from tests.standin import File, Member


def _occurrences(words: bytes, export: Answer) -> int:
    return sum(contents.unpacked(file).count(words) for file in export.files)


async def journal_export(stage: Stage, referee: Member) -> Answer:
    return await stage.told(referee.run("/journal export"), "It holds the referees' secrets")


async def journals(stage: Stage) -> str:
    """Four `/journal export` at once, of 214,000 entries"""
    referee = stage.referee()
    await stage.database.fill(referee, contents.rolls([referee], contents.ROLLS))
    while stage.wants_more:
        async with stage.watched():
            exports = await asyncio.gather(*(journal_export(stage, referee) for _ in range(4)))
        for export in exports:
            require(_occurrences(b"Success", export), contents.ROLLS, "rolls in an export")
    return ""


async def notes(stage: Stage) -> str:
    """40,000 long notes in Chinese; `/journal export`, `/privacy export`"""
    referee = stage.referee()
    written = contents.chinese_notes(referee, 40_000)
    await stage.database.fill(referee, contents.names([referee]), written)
    async with stage.watched():
        journal = await journal_export(stage, referee)
        own = await stage.told(referee.run("/privacy export"), "You have")
    for export in journal, own:
        require(_occurrences(b"Ref notes", export), 40_000, "notes in an export")
    return f"They come in {len(journal.files)} and {len(own.files)} files."


async def _delete(stage: Stage, held: contents.Contents, table: str, condition: str) -> str:
    held, files = list(held), list[File]()
    while stage.wants_more:
        referee = stage.referee()
        await stage.database.fill(referee, held)
        await stage.told(referee.run("/roll dice:d6"), "")
        rows = await stage.database.count(table, referee, condition)
        async with stage.watched():
            files = await stage.delete(referee)
        require(await stage.database.count(table, referee, condition), 0, "rows left")
    copy = await stage.bring_back(files)
    require(await stage.database.count(table, copy, condition), rows, "rows in the copy")
    return f"Its copy imports again. Files: {len(files)}."


async def delete_sheets(stage: Stage) -> str:
    """500 sheets of 200 long-named items; `/campaign delete`"""
    held = contents.characters(stage.players(stage.referee(), 50), 500, full=True)
    return await _delete(stage, held, "records", "kind = 'character'")


async def delete_notes(stage: Stage) -> str:
    """5,500 long notes in Chinese; `/campaign delete`"""
    held = contents.chinese_notes(stage.referee(), 5_500)
    return await _delete(stage, held, "journal", "kind = 'change'")
