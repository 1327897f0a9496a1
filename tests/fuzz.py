"""Coverage-guided fuzzing of the parsers, outside CI. Each must return or refuse, and quickly.

    .venv/bin/pip install atheris
    .venv/bin/python -m tests.fuzz dice|foes|book|imports|tables|foundry|dungeon [SECONDS]

What it finds belongs among the tests of that parser.
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
import msgspec

with atheris.instrument_imports(include=["rules", "data"]):
    from cogs.dice.card import roll_card
    from data import content
    from data.formats.campaigns import check_part
    from data.formats.dungeon_file import read_dungeon
    from data.formats.dungeon_key import writing
    from data.formats.roll_tables import lists
    from data.formats.sheets import read_sheet, write_sheet
    from data.repositories import books
    from rules import limits, notation
    from rules.notation.odds import chances_at_least
    from rules.ozr import monsters
    from rules.ozr.foes_line import muster, reads_as_foes
    from rules.ozr.loot_line import reads_as_loot
    from rules.refusal import Refusal
    from rules.tables import building
    from rules.tables.rolling import Roller
    from rules.text import clean, clean_lines
    from tests.reading import import_locations, import_monsters, read_file, read_typed

from tests.data.test_one_page import bend
from tests.dice import seeded
from tests.keys import MILL

SHEET = {"kind": "adventurer", "name": "A", "luck": 1, "traits": ["Big"], "items": [{"name": "B"}]}
CHARACTER = {"id": 1, "owner": 2, "chosen": 1, "sheet": {"kind": "hero", "name": "A"}}
CAMPAIGN = {"kind": "campaign", "name": "A", "records": {"character": [CHARACTER]}}
BOOK = """:: StoryTitle\nA\n:: StoryData\n{"start": "S"}
:: Classes\nB: Hit 2, Dex 3, Wit 2, Vigor 8
:: S {"position":"1,2"}\n[Gain Item K] [Lose 3 Vigor living] [[a|E]] [[E<-b]]
[Must] [KARMA 2+] [No Tag O] [Hit @ 5] [[c->C]] else [[S]]
:: C [checkpoint]\n[[E]]\n:: E [victory]\nd"""


def dice(raw):
    line = clean(raw.decode(errors="replace"))[: limits.LINE]
    for answers in (), [0] * limits.QUESTIONS, [1, 0] * limits.QUESTIONS:
        with suppress(notation.Unclear):
            reads = notation.read_all(line, answers)
            rolled = [(read, notation.roll(seeded(0), read)) for read in reads]
            roll_card("A", rolled, False)
            for read, rolls in rolled:
                chances = chances_at_least(read, [roll.total for roll in rolls])
                assert all(0 < chance <= 1 for chance in chances or ())


def foes(raw):
    line, known = clean(raw.decode(errors="replace"))[: limits.TEXT], content.monsters()
    reads_as_foes(line, known)
    for foe in monsters.join((), muster(seeded(0), line, known[:5], known[5:])):
        assert 0 < len(foe.name) <= limits.NAME


def book(raw):
    read, faults = books.read(raw)
    if not faults and not read.heroless:
        books.class_odds(read, 0, 2, 0, lambda _: None)


def imports(raw):
    for read in import_monsters, import_locations, check_part:
        with suppress(Refusal):
            read(raw)
    sheet, _ = read_sheet(raw)
    try:
        assert read_sheet(write_sheet(sheet))[0] == sheet
    except Refusal as reason:
        raise AssertionError("an exported sheet is refused") from reason


def dungeon(raw):
    read = read_dungeon(raw, "A").dungeon
    assert msgspec.json.decode(msgspec.json.encode(read), type=type(read)) == read
    assert not read.plan.fault()
    try:
        again = read_dungeon(writing.write(read).encode(), "A").dungeon
    except Refusal as reason:
        raise AssertionError("an exported key is refused") from reason
    assert (len(again.plan.rooms), len(again.plan.exits)) == (
        len(read.plan.rooms),
        len(read.plan.exits),
    )


def tables(raw):
    for name in "a.csv", "a.md", "a.txt", "a.yaml":
        with suppress(Refusal):
            _roll_all(read_file(raw, name).drafts)
    _roll_all(read_typed(clean_lines(raw.decode(errors="replace")), "A").drafts)


def foundry(raw):
    """A table's JSON around the input, which would seldom be JSON by itself."""
    formula, ends, text = [*raw.decode(errors="replace").split("\n", 2), "", ""][:3]
    results = [{"text": text, "range": ends.split()}, {"name": text[::2], "range": [9, 12]}]
    file = json.dumps({"name": "A", "formula": formula, "description": text, "results": results})
    _roll_all(read_file(file.encode(), "a.json").drafts)


def _roll_all(drafts):
    known = {each.table.name: each.table for each in drafts}
    building.check_nesting(drafts, {})
    for table in known.values():
        assert msgspec.json.decode(msgspec.json.encode(table), type=type(table)) == table
        assert all(row.text == clean(row.text) for row in table.rows)
        lists.written(table)
        roller = Roller(seeded(0), known.get)
        for _ in range(3):
            reads_as_loot(roller.roll(table).text)
        if table.columns:
            building.by_column(table)


SEEDS = {
    tables: [
        "2d6\n2-5: 1d4 rats. Foes: d6+1 bats\n  Loot: 2d6x10c\n6 or more) [[2d4]] ||x||",
        "- a ^2\n- b\n25% c",
        'Title,,\ntable,d%,Entry,Foes,weight\nA,01-50,"b, c",2 rats,1\n,51-00,d,,2\nB,1,[[A]],,1',
        "# A (deck)\nEach column.\n\n| | | |\n|-|-|-|\n|**d66**|B|C|\n|11-36|a|b|\n|41+|c|d|\n"
        "## D (d2)\n1. [[A]]\n2. *e*",
        "What\tFen\tHill\na\t1-2\t—\nb\t3\t1-6",
        '[{"name":"A","results":[{"text":"a","weight":2},"b"]},{"b":["c"]}]',
    ],
    foundry: ["2d6\n2 8\n<p>[[/r 1d4 # a]]{b} &amp; @UUID[c]{d}</p>[[1d6HD]]", "1d66\n1 1\na"],
    dungeon: [
        json.dumps(bend(last=6)),
        MILL,
        "## R (d2)\n- a\n- b\n## 1\n*Dark.*\n\n2 rats (AC 7, HD 1). A door leads to 2.\n## 2",
        '## 1\nExits: 2\n## 2\n```map\n{"room":"1","floor":[[0,0,3,3]]}\n```',
    ],
    dice: [
        "6x4d6kh3 + 2 - d% gold",
        "3d6!*10, 2d66dl1; 3#4dF+1 // fate",
        "p (Hit) 1d20+5 >= 15 adv; 1d8 slashing + (2d6 [fire] + 1) / 2 ! ouch",
        "5d10>7 + 4d10+1 t8ds10 f1 + 2d6!! cs>4",
        "4d6 reroll 1s and 2s, drop the lowest x 1,000",
        "(d6, 3d8ro<3mi2-L, 4d6 ie6 i1 adv2 km2)kh2p1 % 3 * 1.5",
    ],
    foes: ["3 redcaps, ogre (4 hd) and 1d4+1 wolves; two bats x2"],
    book: [BOOK],
    imports: [
        *map(json.dumps, (SHEET, CAMPAIGN, [{"name": "A", "table": list("abcdef"), "hd": 2}])),
        'Title\nname;traits;hd;gear\n"A";Big, Quick;3;Spear\n',
        "name,roll,encounter,foes\n" + "A,1,b,2 rats\n" * 6,
    ],
}


def main(name, seconds="600"):
    target = next(each for each in SEEDS if each.__name__ == name)

    def attempt(raw):
        with suppress(Refusal):
            target(raw)

    corpus = Path(tempfile.mkdtemp(prefix="rushlight-fuzz-"))
    for number, seed in enumerate(SEEDS[target]):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    flags = f"-max_total_time={seconds}", "-timeout=5", f"-artifact_prefix={corpus}/"
    atheris.Setup([name, *flags, "-max_len=2000", str(corpus)], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
