"""/save beside the floor and another checkout. They take turns, so a busy moment falls on all."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

from bench.databases import Site
from bench.load import AT_ONCE, Load, Prepared, adventurer, running
from bench.memory import peak_mib, tree_mib
from bench.tables import Report, ms, times
from tests.standin import BotProcess, Member

ROUNDS = 5
RATE = 0.3, 0.7  # "Must" and "Aim", in floors
SLOWER = 1.1  # than another checkout, at most
LAUNCHER = "tests/standin/launch.py"


class Runner:
    """One bot, the commands to send it, and its figures so far."""

    def __init__(self, load: Load, commands: list[Prepared]) -> None:
        self.load, self.commands = load, commands
        self.rates: list[float] = []
        self.waits: list[float] = []

    @property
    def rate(self) -> float:
        return median(self.rates)

    @property
    def wait(self) -> float:
        return median(self.waits)


async def take_turns(*runners: Runner, warm_up: int) -> None:
    for runner in runners:
        await runner.load.flood(runner.commands, warm_up)
    for _ in range(ROUNDS):
        for runner in runners:
            runner.rates.append(await runner.load.flood(runner.commands, 40))
            runner.waits += await runner.load.alone(runner.commands, 150)


async def _cases(load: Load) -> dict[str, Runner]:
    players = await asyncio.gather(*map(adventurer, _members(load)))
    return {
        "`/save luck:3`": Runner(load, [load.prepare(m, "/save luck:3") for m in _members(load)]),
        "`/save` from a sheet": Runner(load, [load.prepare(m, "/save") for m in players]),
    }


async def measure(report: Report, site: Site, against: Path | None) -> None:
    database, theirs = site.database("saves"), {}
    async with AsyncExitStack() as stack:

        async def start(name: str, **options: object) -> tuple[Load, BotProcess]:
            load = await stack.enter_async_context(Load())
            bot = await stack.enter_async_context(running(load, site.folder / name, **options))
            return load, bot

        bare, floor_bot = await start("floor", launcher=Path(__file__).with_name("floor.py"))
        load, bot = await start("saves", DATABASE_URL=database.url)
        floor_idle, idle = tree_mib(floor_bot.process.pid), tree_mib(bot.process.pid)
        floor = Runner(bare, [bare.prepare(each, "/save") for each in _members(bare)])
        cases = await _cases(load)
        if against:
            root, url = against.resolve(), site.database("other").url
            other, _ = await start(
                "other", launcher=root / LAUNCHER, PYTHONPATH=root, DATABASE_URL=url
            )
            theirs = await _cases(other)
        # Long enough for every player to reach the limit on unanswered failures.
        await take_turns(floor, *cases.values(), *theirs.values(), warm_up=100)
        floor_memory, memory = peak_mib(floor_bot.process.pid), peak_mib(bot.process.pid)
    rolls = await database.ask("SELECT count(*) FROM journal WHERE kind = 'roll'")
    if rolls != load.answered:
        raise RuntimeError(f"{load.answered} rolls were announced, and {rolls} journalled.")

    report.table(
        site.title("Beside the floor"), "", "Floor", "Rushlight", "Ratio", "Must", "Aim", ""
    )
    for name, case in cases.items():
        ratio, (must, aim) = case.rate / floor.rate, RATE
        figures = f"{floor.rate:,.0f}", f"{case.rate:,.0f}", times(ratio), f"{must} ×", f"{aim} ×"
        report.row(
            f"Commands a second, {name}", *figures, report.verdict(ratio >= must, ratio >= aim)
        )
    for name, case in cases.items():
        ratio = case.wait / floor.wait
        figures = ms(floor.wait), ms(case.wait), times(ratio), "8 ×", "4 ×"
        report.row(f"Median wait alone, {name}", *figures, report.verdict(ratio <= 8, ratio <= 4))
    for name, theirs_mib, mib in ("Idle", floor_idle, idle), ("Peak", floor_memory, memory):
        figures = f"{theirs_mib:.0f} MiB", f"{mib:.0f} MiB", "", "120 MiB", "90 MiB"
        report.row(f"{name} memory", *figures, report.verdict(mib <= 120, mib <= 90))
    print(f"\nAll {rolls:,} rolls were in the journal after a `kill -9`.")
    if theirs:
        _compare(report, cases, theirs)


def _compare(report: Report, ours: dict[str, Runner], theirs: dict[str, Runner]) -> None:
    report.table("Beside another checkout", "", "That", "This", "Slower by", "Must", "")
    for name, new in ours.items():
        old = theirs[name]
        for what, figures, ratio in (
            ("Commands a second", (f"{old.rate:,.0f}", f"{new.rate:,.0f}"), old.rate / new.rate),
            ("Median wait alone", (ms(old.wait), ms(new.wait)), new.wait / old.wait),
        ):
            verdict = report.verdict(ratio <= SLOWER)
            report.row(f"{what}, {name}", *figures, times(ratio), f"{SLOWER} ×", verdict)


def _members(load: Load) -> list[Member]:
    return [load.server().member("Maud") for _ in range(AT_ONCE)]
