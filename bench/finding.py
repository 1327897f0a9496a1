"""What /find costs in a usual campaign, and how long it takes in a very old one."""

import itertools
import random
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

from bench import contents
from bench.costs import SAVE, Group
from bench.databases import Site
from bench.growth import CHARACTERS, ENTRIES, NPCS
from bench.load import Load, running
from bench.stage import require, until
from bench.tables import Report, ms, times
from data.records.base import new_id
from data.records.entry import Entry
from tests.standin import Member, Message

OLD = 200_000
MUST = 10, 1.0  # saves in a usual campaign, and seconds in an old one
_ROUNDS = 5
_NOTHING = "Nothing that you may read"

# What is typed, and what the answer must hold. All but the first read the journal to its start.
SEARCHES = {
    "A word in many entries": ("success", "Success"),
    "A word in the oldest entry": ("what was that innkeeper called?", "Éloïse"),
    "The same, misspelt": ("eloise inkeeper", "Éloïse"),
    "Two common words that never meet": ("success failure", "Saves and luck"),
    "A word in no entry": ("quillon", _NOTHING),
}


def story(players: Sequence[Member], count: int) -> Iterator[Entry]:
    """A fifth of it is speech, in 20,000 words by Zipf's law. Some saves have a reason."""
    draw = random.Random(count)
    sounds = [a + b + c for a in "bdfghlmprstw" for b in "aeiouaeioé" for c in ("", "", "l", "st")]
    words = ["".join(draw.choices(sounds, k=1 + min(n // 150, n % 3))) for n in range(20_000)]
    odds = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def said(length: int) -> str:
        return " ".join(draw.choices(words, cum_weights=odds, k=length)).capitalize()

    yield Entry(new_id(), players[0].id, "change", "Éloïse says: I am the innkeeper here.")
    for _ in range(count - 1):
        player, sort, n = draw.choice(players), draw.random(), draw.randint(1, 6)
        if sort < 0.2:
            text = f"{player.name} says: {said(8)}, {said(6).lower()}. {said(7)}!"
        elif sort < 0.4:
            had = draw.randrange(500)
            text = f"{player.name} finds {n} coins\nCoins {had} → {had + n}"
        else:
            text = f"{player.name}: {'Failure' if n > 3 else 'Success'}\nRolled {n}; needed 3 or "
            text += f"less (luck 3)\nChance 1/2{f' · {said(3)}' * (sort < 0.6)}"
        yield Entry(new_id(), player.id, "change", text, said(9) if draw.random() < 0.05 else "")


async def _settled(load: Load) -> None:
    await load.wait_for_quiet(0.03)
    await until(lambda: not (load.last.original and load.last.original.loading))


def _has_come(card: Message) -> bool:
    return bool(card.headline) or _NOTHING in card.text


async def measure(report: Report, site: Site) -> None:
    database = site.database("find")
    await database.create()
    async with Load() as load:
        groups = usual, old = Group(load), Group(load)
        for group, entries in (usual, ENTRIES), (old, OLD):
            players = group.players
            held = contents.characters(players, CHARACTERS), contents.npcs(NPCS)
            await database.fill(
                group.referee, contents.names(players), *held, story(players, entries)
            )
        async with running(load, site.folder / "find", DATABASE_URL=database.url):
            for group in groups:
                await group.referee.press(
                    await group.referee.run("/help"), "Run the starter adventure"
                )
            load.settled = partial(_settled, load)
            for group in groups * _ROUNDS:
                for label, (words, answer) in SEARCHES.items():
                    await group.timed(SAVE, group.players[0].run("/save"))
                    for who, member in ("player", group.players[1]), ("referee", group.referee):
                        card = await member.run("/find", words=words)
                        await until(partial(_has_come, card))
                        require(answer in card.text, True, f"for “{answer}” in {card.text}")
                        seconds = load.active_at - load.last.delivered_at
                        group.seconds[f"{label}, for a {who}"].append(seconds)

    columns = f"{ENTRIES:,} entries, in saves", f"{OLD:,} entries", "Slowest", ""
    report.table(site.title("`/find`"), "", *columns)
    report.row("**Must**", f"{MUST[0]} ×", "", ms(MUST[1]), "")
    report.row(f"One {SAVE}", *(ms(median(each.seconds[SAVE])) for each in groups), "", "")
    for name in (each for each in usual.seconds if each != SAVE):
        cost, seconds = usual.cost(name), old.seconds[name]
        met = cost <= MUST[0] and max(seconds) <= MUST[1]
        report.row(name, times(cost), ms(median(seconds)), ms(max(seconds)), report.verdict(met))
