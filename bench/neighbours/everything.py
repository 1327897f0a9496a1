"""One server at all its limits, doing everything at once."""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial

from msgspec.structs import replace

from bench import contents
from bench.neighbours import books, exports, play
from bench.stage import Stage, require
from data.records.base import new_id
from data.records.campaign import Campaign
from rules import limits
from tests.standin import File, Member

_FULL = 500
_MIXED = 25  # seconds; the long jobs may go on alone after that


async def _furnish(stage: Stage, referee: Member, party: list[Member]) -> None:
    fill = stage.database.fill
    await fill(referee, contents.names(party), contents.characters(party, len(party)))
    await play.post_live_cards(stage, referee)
    # Chosen later, so that the party is of full sheets.
    full = (replace(c, chosen=c.chosen + 2**61) for c in contents.characters(party, _FULL, True))
    await fill(
        referee,
        full,
        contents.characters(party, limits.CHARACTERS - _FULL - len(party)),
        contents.npcs(limits.NPCS),
        contents.locations(limits.LOCATIONS),
        contents.rolls(party, 100_000),
        [Campaign.first()],
        (Campaign(id=new_id(), name=f"Saga {n}") for n in range(limits.CAMPAIGNS - 1)),
        *(books.shelved(f"Stair {n}") for n in range(limits.BOOKS)),
    )


async def at_once(stage: Stage) -> str:
    """One server at all its limits, with commands, suggestions and long jobs at once"""
    referee = stage.referee()
    party = stage.players(referee, limits.PARTY)
    await _furnish(stage, referee, party)
    reader, leaver = party[-2:]
    done = Counter[str]()

    async def run(member: Member, line: str) -> None:
        await stage.told(member.run(line), "\n", "has changed again since")
        done["commands"] += 1

    async def suggest(line: str, option: str, typed: str) -> None:
        require(bool(await referee.complete(line, option, typed)), True, f"for names on {line}")
        done["suggestions"] += 1

    async def keep_on(*steps: Callable[[], Awaitable[object]]) -> None:
        for step in itertools.cycle(steps):
            if time.monotonic() > until:
                return
            await step()

    async def long_jobs() -> list[File]:
        export, *_ = await asyncio.gather(
            stage.told(referee.run("/campaign export"), "the referees' secrets"),
            exports.journal_export(stage, referee),
            stage.told(party[0].run("/privacy export"), "You have"),
            stage.erase(leaver),
        )
        return export.files

    lines = "/coins split amount:50", "/npc list", "/xp party:true", "/undo", "/location list"
    lines += "/waiting", "/journal show", "/character list", "/party show"
    async with stage.watched():
        jobs, until = asyncio.create_task(long_jobs()), time.monotonic() + _MIXED
        await asyncio.gather(
            jobs,
            keep_on(*(partial(run, referee, line) for line in lines)),
            keep_on(*(partial(run, reader, f"/book play title:Stair {n}") for n in range(25))),
            *(
                keep_on(partial(run, each, "/save"), partial(run, each, "/coins add amount:1"))
                for each in party[:5]
            ),
            keep_on(
                partial(suggest, "/sheet", "character", "hand"),
                partial(suggest, "/npc show", "name", "keeper 9"),
                partial(suggest, "/location show", "name", "rim"),
            ),
        )
    require(await stage.database.count("records", leaver, f"owner = {leaver.id}"), 0, "records")
    copy = await stage.bring_back(jobs.result())
    for kind, most in (
        ("location", limits.LOCATIONS),
        ("npc", limits.NPCS),
        ("call", limits.CALLS),
    ):
        require(await stage.database.count("records", copy, f"kind = '{kind}'"), most, kind)
    return (
        f"Beside three exports and an erasure, it gets {done['commands']} commands and "
        f"{done['suggestions']} suggestions answered."
    )
