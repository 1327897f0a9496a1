"""An import overwrites nothing until the referee says so, and shares nothing."""

import pytest

from cogs.prepared.imports import bring
from rules.ozr.locations import Location, TableEntry
from rules.ozr.monsters import Monster
from rules.ozr.renaming import Renames
from tests.direct import ANN, REF, refused, text, upload
from tests.reading import read_typed

KINDS = {
    "table": ("entries:Mine; Ours", b"# Dab\n- Theirs\n- Yours"),
    "npc": ("description:Mine", b"name,description\nDab,Theirs"),
    "location": ("table:Mine; Ours", b"name,1,2\nDab,Theirs,Yours"),
}


@pytest.mark.parametrize("kind", KINDS)
async def test_both_are_kept_until_replace_is_pressed_and_each_step_is_undone(direct, kind):
    async def shown(name):
        return text(await direct.run(REF, f"/{kind} show", name=name))

    options, file = KINDS[kind]
    await direct.run(REF, f"/{kind} new name:Dab {options}")
    before = await direct.records()
    assert refused(await direct.run(REF, f"/{kind} new name:DAB {options}"))
    card = await direct.bring(kind, upload(file, "x.txt"))
    assert "Mine" in await shown("Dab") and "Theirs" in await shown("Dab #2")
    assert refused(await direct.press(ANN, card, "Replace mine"))
    await direct.press(REF, card, "Replace mine")
    assert "Theirs" in await shown("Dab") and "#2" not in text(
        await direct.run(REF, f"/{kind} list")
    )
    assert refused(await direct.press(REF, card, "Replace mine"))
    assert "just so" in text(await direct.bring(kind, upload(file, "x.txt")))
    for _ in range(2):
        await direct.run(REF, "/undo")
    assert await direct.records() == before


async def test_what_replaces_a_shared_table_is_not_shared(direct):
    await direct.run(REF, "/table new name:Gossip entries:Old news")
    await direct.run(REF, "/table new name:Inn entries:[[Gossip]]")
    await direct.press(REF, await direct.run(REF, "/table share Inn"), "Share those too")
    file = b"# Gossip\n- ZZ\n# Street\n- They say [[gossip]]"
    card = await direct.bring("table", upload(file, "x.md"))
    assert "Old news" in text(await direct.run(ANN, "/table roll Inn"))
    assert "They say ZZ" in text(await direct.run(REF, "/table roll Street"))
    await direct.press(REF, card, "Replace mine")
    assert "They say [[Gossip]]" in text(await direct.run(REF, "/table show Street"))
    for name in "Gossip", "Inn", "Street":
        assert refused(await direct.run(ANN, f"/table roll {name}"))


async def test_splitting_columns_overwrites_no_table(direct):
    await direct.run(REF, "/table new", name="Folk: Hat", entries="Mine")
    card = await direct.bring("table", upload(b"d2,Hat,Coat\n1,a,b\n2,c,d", "folk.csv"))
    assert "You have a table called Folk: Hat" in text(await direct.press(REF, card, "Roll each"))


async def test_what_comes_together_goes_on_naming_each_other(direct):
    await direct.run(REF, "/npc new name:Wolf description:Mine")
    await direct.run(REF, "/table new name:Pack entries:Eyes. Foes: 2 wolves")
    fen = Location("Fen", (TableEntry("[[Pack]]"), TableEntry("Howls", "", "3 wolves")))
    drafts, names = read_typed("Eyes. Foes: 2 wolves", "Pack").drafts, []

    def brought(ctx, wants, replacing=()):
        names[:] = bring(ctx, [Monster("Wolf", wants=wants)], [fen], drafts, replacing).names

    await direct.act(REF, lambda ctx: brought(ctx, "Meat"))
    first = tuple(names)
    assert first == (("npc", "Wolf #2"), ("location", "Fen"), ("table", "Pack #2"))
    assert "Foes: 2 Wolf #2" in text(await direct.run(REF, "/table show", name="Pack #2"))
    assert "[[Pack #2]]" in text(await direct.run(REF, "/location show Fen"))
    await direct.act(REF, lambda ctx: brought(ctx, "Sleep", first))
    assert tuple(names) == first
    assert "Sleep" in text(await direct.run(REF, "/npc show", name="Wolf #2"))
    assert "Mine" in text(await direct.run(REF, "/npc show Wolf"))
    assert "Wolf #2 2" in text(await direct.run(REF, "/encounter start", foes="2 Wolf #2"))


@pytest.mark.parametrize(
    ("entry", "renamed"),
    [
        ("1d4 wolves and 2 dire wolves", "1d4 Wolf #2 and 2 dire wolves"),
        ("A wolf howls at the moon", "A wolf howls at the moon"),
        ("A wolf. Foes: wolf 3hd. Sign: wolf", "A wolf. Foes: Wolf #2 3hd. Sign: wolf"),
    ],
)
def test_only_foes_are_renamed(entry, renamed):
    assert Renames({"wolf": "Wolf #2"}, {}, {}).in_entry(entry) == renamed
