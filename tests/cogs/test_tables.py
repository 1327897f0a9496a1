"""/table, through discord.py to the reply."""

import pytest
from msgspec.structs import replace

from cogs.prepared import tables
from cogs.world.tables import cards
from data.formats.roll_tables.reading import Read
from data.records.tables import TableLeaf
from rules.tables.throws import odds
from tests.direct import REF, refused, text, upload
from tests.reading import read_typed
from tests.standin import File

OMENS = "/table new name:Omens entries:1d4 ghouls; A red moon ||The count is home||"


async def test_a_referees_roll_is_private_until_revealed_and_acts_once(game, ref, ann):
    await ref.run(OMENS)
    game.rolls(2)
    card = await ref.run("/table roll name:omen")
    assert card.private and "count is home" in card.text and "d2: 2" in card.text
    assert "moon" not in (await ann.run("/journal show")).text
    reveal = next(each for each in card.custom_ids if each.startswith("table-reveal"))
    await game.restart()
    await ref.press(card, "Reveal")
    await ref.forge(reveal)
    journal = (await ann.run("/journal show")).text
    assert journal.count("A red moon") == 1 and "count" not in journal and "Omens" not in journal


async def test_an_entry_of_foes_starts_the_fight(game, ref, ann):
    await ref.run(OMENS)
    game.rolls(1, 3)
    card = await ref.run("/table roll name:Omens")
    await ref.press(card, "Start the fight")
    assert card.buttons == ["Again", "Reveal"]
    assert "Ghoul 1, 2, 3" in (await ann.run("/encounter show")).text


async def test_an_entry_of_loot_goes_to_the_party(game, ref, ann):
    await game.give(ann)
    game.rolls(15, 4, 1)
    await ref.press(await ref.run("/table roll name:Treasure"), "Show the loot")
    stash = (await ann.run("/party stash")).text
    assert "40 coins" in stash and "Silver christening cup" in stash


async def test_players_have_only_shipped_and_shared_tables(game, ref, ann):
    card = await ref.run(OMENS)
    await ref.run("/table new name:Weather entries:Frogs; Blood")
    assert "Omens" not in await ann.complete("/table roll", "name")
    seen = [
        await ann.run(f"/table {each}") for each in ("list", "roll name:Omen", "show name:Weather")
    ]
    seen += [await ann.forge(each) for each in card.custom_ids]
    assert not [w for w in ("Omens", "ghouls", "Frogs") if w in " ".join(e.text for e in seen)]
    await ref.run("/table share name:Omens")
    game.rolls(2)
    for card in await ann.run("/table roll name:Omens"), await ann.run("/table show name:Omens"):
        assert "A red moon" in card.text and "count" not in card.text
    await ref.run("/table share name:Omens shared:false")
    assert "No table" in (await ann.run("/table show name:Omens")).text


async def test_the_form_makes_and_renames_a_deck_that_runs_out(game, ref):
    form = await ref.run("/table new")
    await ref.submit(form, name="Cards", entries="Sun\nMoon", kind="Deck")
    game.rolls(1, 1, 1)
    card = await ref.run("/table roll name:Cards times:3")
    assert "Sun" in card.text and "Moon" in card.text and "0 entries left" in card.text
    card = await ref.press(card, "Again")
    assert "Every entry has come up" in card.text
    game.rolls(2, 1)
    assert "Moon\nd2: 2\nSun" in (await ref.press(card, "Shuffle")).text
    card = await ref.submit(await ref.run("/table edit name:Cards"), name="Fates")
    assert "deck" in card.text and "Moon" in card.text
    assert "No table" in (await ref.run("/table show name:Cards")).text


async def test_several_tables_may_be_pasted_into_the_form(ref):
    card = await ref.submit(await ref.run("/table new"), name="X", entries="# A\n- a\n# B\n- b")
    assert "2 tables are ready" in card.text


async def test_a_deck_that_was_begun_earlier_deals_nothing_twice_in_one_roll(game, ref):
    form = await ref.run("/table new")
    await ref.submit(form, name="Cards", entries="Sun\nMoon\nStar", kind="Deck")
    game.rolls(1)
    await ref.run("/table roll name:Cards")
    game.rolls(2, 2, 1)
    card = await ref.run("/table roll name:Cards times:2")
    assert [card.text.count(each) for each in ("Sun", "Moon", "Star")] == [0, 1, 1]


async def test_a_gap_is_told_and_rolled_again_only_when_asked(game, ref):
    card = await ref.run("/table new name:Omens entries:d6; 1-2: Rain; 5-6: Sun")
    assert "no entry for 3–4" in card.text
    game.rolls(3, 3, 4)
    assert "Nothing" in (await ref.run("/table roll name:Omens")).text
    await ref.press(card, "Roll again on a gap")
    assert "d6: 3, again: 6" in (await ref.run("/table roll name:Omens")).text


async def test_a_name_that_leads_nowhere_is_told_and_an_import_is_undone(ref):
    file = b"# A\n- x\n# B\n- [[A]]\n- [[C]]\n"
    await ref.run("/table new name:Other entries:x")  # which names the referee
    card = await ref.run("/table import", file=File("t.md", file))
    assert "shown as words: C" in card.text
    await ref.press(card, "Keep")
    await ref.run("/undo")
    assert "A" not in await ref.complete("/table roll", "name")
    card = await ref.run("/table import", file=File("t.md", file + b"# C\n- y"))
    card = await ref.press(card, "Keep")
    assert "3 tables" in card.text
    assert "makes a loop" in (await ref.run("/table edit name:A entries:[[B]]")).text
    assert "rolled on by B" in (await ref.run("/table delete name:A")).text
    await ref.run("/undo")
    assert "A" not in await ref.complete("/table roll", "name")


async def test_columns_are_parts_until_they_are_split(game, ref):
    await ref.run("/table new name:Other entries:a")  # which names the referee
    card = await ref.run("/table import", file=File("folk.csv", b"d2,Hat,Coat\n1,a,b\n2,c,d"))
    await ref.press(await ref.press(card, "Keep"), "Roll each column apart")
    game.rolls(1, 1, 2)
    assert "Hat: a\nCoat: d" in (await ref.run("/table roll name:Folk")).text


async def test_a_location_rolls_on_any_table(game, ref, ann):
    await ref.run("/table new name:Fen entries:Eyes. Foes: 1d4 ghouls. Loot: 9c; Mist")
    await ref.run("/location new name:Moor table:Fen")
    await ref.run("/location go name:Moor")
    game.rolls(6, 6, 1, 2)
    card = await ref.run("/explore")
    await ref.press(card, "Start the encounter")
    assert "Ghoul 2" in (await ann.run("/encounter show")).text
    await ref.press(card, "Show the loot")
    assert "Show the loot" not in card.buttons
    assert "9 coins" in (await ref.run("/party stash")).text
    assert "rolled on by Moor" in (await ref.run("/table delete name:Fen")).text
    await ref.run("/location edit name:Moor table:" + ";".join(["Then: [[Fen]]"] * 6))
    game.rolls(6, 1, 2)
    assert "Then: Mist" in (await ref.run("/explore")).text


async def test_a_long_table_is_paged_edited_as_a_file_and_exported(direct):
    file = "\n".join(f"Omen {n}. {'So it goes. ' * 8}" for n in range(1, 701)).encode()
    card = await direct.run(REF, "/table import", file=upload(file, "omens.txt"))
    assert "Omen 20." in text(await direct.press(REF, card, "More entries"))
    (sent,) = (await direct.run(REF, "/table edit name:Omens")).files
    assert "just so" in text(await direct.run(REF, "/table import", file=upload(sent.content)))
    other = direct.elsewhere(901)
    assert not refused(await other.take_in(*await direct.export()))
    assert await other.look(lambda ledger: ledger.count(TableLeaf)) > 5
    for _ in range(3):
        card = await other.run(REF, "/table roll name:Omens")
        assert f"Omen {text(card).rpartition(': ')[2][:-1]}." in text(card)
    await other.run(REF, "/table delete name:Omens")
    assert await other.look(lambda ledger: ledger.count(TableLeaf)) == 0


async def test_a_players_roll_is_public_and_again_acts_once(game, ann):
    game.rolls(3, 4, 6, 6)
    card = await ann.run("/table roll name:reaction")
    assert not card.private and "Wary" in card.text and "2d6: 3, 4 → 7" in card.text
    assert "Friendly" in (await ann.press(card, "Again")).text
    assert (await ann.press(card, "Again")).private
    assert (await ann.run("/journal show")).text.count("rolls on Reactions") == 2


async def test_all_the_rolls_of_a_command_share_one_allowance(direct):
    await direct.run(REF, "/table new", name="Hoard", entries="[[200d2!]]" * 199)
    await direct.run(REF, "/table new", name="Coins", entries="[[1d6]]c " * 50)
    for name in "Hoard", "Coins":

        def many(ctx, name=name):
            for _ in range(160):
                tables.treasure(ctx, f"[[{name}]]")

        assert "The limit is" in text(await direct.act(REF, many))
    assert not refused(await direct.run(REF, "/table roll Coins"))


async def test_a_throw_of_very_many_dice_shows_only_its_total(direct):
    await direct.run(REF, "/table new", name="Hoard", entries="[[200d1]]c")
    assert "200d1: 200" in text(await direct.run(REF, "/table roll Hoard"))


async def test_keeping_tables_works_out_no_odds_and_a_roll_only_a_few(direct):
    made = read_typed("10d100\n10-1000: x", "T").drafts[0]
    drafts = [
        made._replace(table=replace(made.table, name=f"T{k}", dice=f"10d100+{k}"))
        for k in range(300)
    ]
    odds.cache_clear()
    card = await direct.act(REF, lambda ctx: cards.taken_in(ctx, Read(drafts, [])))
    assert card.title == "300 tables are ready" and odds.cache_info().misses == 0
    await direct.run(REF, "/table new", name="All", entries="".join(f"[[T{k}]]" for k in range(99)))
    assert "totals of the tables' dice" in text(await direct.run(REF, "/table roll All"))
    assert odds.cache_info().misses < 6


@pytest.mark.parametrize(
    ("entries", "shown"),
    [
        ("Rats; Bats", "d2\n1 Rats\n2 Bats"),
        ("Rats ^3; Bats", "d4\n1–3 Rats\n4 Bats"),
        ("2d2; Rats; Bats; Eels", "d4\n1 Rats\n2–3 Bats\n4 Eels"),
        (
            "Eyes. Foes: 2 rats. Sign: Squeaks; Bats",
            "1 Eyes.\nFoes: 2 rats · Sign: Squeaks\n2 Bats",
        ),
    ],
)
async def test_a_location_is_typed_as_a_table_is(ref, entries, shown):
    assert shown in (await ref.run("/location new", name="Fen", table=entries)).text


async def test_an_imports_card_shows_the_oddest_table_and_what_is_in_none(direct):
    plain = "".join(f"# T{n}\n|d2|What|\n|-|-|\n|1|Ash|\n|2|Box|\n" for n in range(40))
    odd = "# Odd\n|d4|What|\n|-|-|\n|1|Cap|\n|2|Fez 3 Hood|\n|4|Helm|\n# Lost\n- Elm\n"
    file = upload(f"{plain}{odd}{plain.replace('# T', '# U')}".encode(), "x.md")
    said = text(await direct.run(REF, "/table import", file=file))
    assert "An entry may hold further rolls." in said and "2: Fez 3 Hood" in said
    assert "1 line of the file is in no entry: “Elm”" in said and len(said) < 900
