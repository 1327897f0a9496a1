"""What large campaigns hold, and the file that an export of it would be."""

import gzip
import itertools
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from data.formats.campaigns import render_campaign
from data.formats.parts import Piece
from data.records.base import Record, new_id
from data.records.campaign import Campaign, Player
from data.records.characters import Character
from data.records.entry import Entry
from data.records.referee import Npc, Site
from data.records.things import Loot
from rules import limits
from rules.ozr.adventurer import Adventurer, Item, Trait
from rules.ozr.locations import Location, TableEntry
from rules.ozr.monsters import Monster
from tests.standin import File, Member

Contents = Iterable[Record | Entry]

ROLLS = 214_000  # as many as fit in one file

_WORDS = "ancient bronze lantern of the drowned abbey with seven runes cut round its rim and foot"


def long_name(sort: str, number: int) -> str:
    return f"{sort} {number} {_WORDS} {_WORDS}"[: limits.NAME].strip()


_LIGHT = Item("Sword", protects=True), Item("Rope"), Item("Rations", 7)
_FULL = tuple(Item(long_name("Relic", number)) for number in range(limits.ITEMS))


def characters(players: Sequence[Member], count: int, full: bool = False) -> Iterator[Record]:
    """Dealt out in turn. Each player's oldest is the one in the party."""
    for _, player in zip(range(count), itertools.cycle(players)):
        id = new_id()
        sheet = Adventurer(
            f"Hand {id % 10**9}",
            luck=3,
            coins=100,
            traits=(Trait("Big"),),
            items=_FULL if full else _LIGHT,
        )
        yield Character(id=id, owner=player.id, sheet=sheet, chosen=2**62 - id)


def names(players: Sequence[Member]) -> Iterator[Record]:
    return (Player(id=each.id, owner=each.id, name=each.name) for each in players)


def npcs(count: int) -> Iterator[Record]:
    for number in range(count):
        entry = Monster(long_name("Keeper", number), ("Sly", "Big"), _WORDS * 10, _WORDS)
        yield Npc(id=new_id(), entry=entry)


def locations(count: int) -> Iterator[Record]:
    table = tuple(TableEntry(long_name("Sight", number)) for number in range(limits.ENTRIES))
    for number in range(count):
        yield Site(id=new_id(), entry=Location(long_name("Hall", number), table, _WORDS * 10))


def finds(count: int, things: int) -> Iterator[Record]:
    for find in range(count):
        items = tuple(Item(f"Relic {find} {number}") for number in range(things))
        yield Loot(id=new_id(), title=f"Find {find}", items=items)


def rolls(players: Sequence[Member], count: int) -> Iterator[Entry]:
    for number, player in zip(range(count), itertools.cycle(players)):
        text = f"Maud: Success\nRolled {number % 3 + 1}; needed 3 or less (luck 3)\nChance 1/2"
        yield Entry(new_id(), player.id, "roll", f"{text} · leap")


def mentions(author: Member, named: Member, name: str, count: int) -> Iterator[Entry]:
    for number in range(count):
        text = f"The party shares {number} coins\n{name}: Coins 1 → 2\nWick: Coins 3 → 4"
        yield Entry(new_id(), author.id, "change", text, about=(named.id,))


def chinese_notes(author: Member, count: int, letters: int = limits.TEXT) -> Iterator[Entry]:
    """Of characters drawn at random, so that packing gains little."""
    draw = random.Random(count)
    alphabet = [chr(code) for code in range(0x4E00, 0x9FA6)]
    for _ in range(count):
        text = f"{author.name} notes: {''.join(draw.choices(alphabet, k=letters))}"
        yield Entry(new_id(), author.id, "change", text, highlight=text)


def emoji(author: Member) -> Entry:
    """One such character makes Python hold a whole text at four bytes a character."""
    return Entry(new_id(), author.id, "change", "A note 🎲")


def as_file(contents: Contents, largest: bool = True) -> File:
    pieces = [
        Piece(each.kind if isinstance(each, Record) else "", msgspec.json.encode(each))
        for each in contents
    ]
    pieces.sort(key=lambda piece: piece.section)
    raw = b"".join(render_campaign(Campaign.first(), 0, pieces))
    # A file may leave out these defaults, and then holds more sheets.
    return packed(raw.replace(b',"worth":0,"note":"","odd_coins":0,"secret":0', b""), largest)


def packed(raw: bytes, largest: bool = True) -> File:
    """`largest` checks that it is within a twentieth of the most that import takes."""
    if largest and not 0.95 * limits.CAMPAIGN_FILE <= len(raw) <= limits.CAMPAIGN_FILE:
        raise RuntimeError(f"The file has {len(raw):,} bytes.")
    return File("campaign.json.gz", gzip.compress(raw, 1))


def unpacked(file: File) -> bytes:
    return gzip.decompress(file.content) if file.name.endswith(".gz") else file.content


def held_in(files: Iterable[File]) -> Counter[str]:
    """How many records of each kind, and "journal" entries, a campaign's files hold."""
    counts = Counter[str]()
    for file in files:
        campaign = json.loads(unpacked(file))
        lists = campaign["records"] | {"journal": campaign["journal"]}
        counts.update({kind: len(rows) for kind, rows in lists.items()})
    return counts
