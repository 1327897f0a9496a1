"""What is in ||bars|| in a table, a location or an NPC reaches no player."""

import json

import pytest

from tests.direct import ANN, REF, refused, text, upload
from tests.standin import File


async def seen_by(ann):
    return (await ann.run("/journal show")).text + (await ann.run("/party stash")).text


@pytest.mark.parametrize(
    "entry",
    [
        "A chest. ||Trapped. Loot: a ZZ ring||",
        "A chest. ||Trapped; Foes: 2 ZZ; Sign: ZZ||",
        "A chest. ||ZZ|| Loot: 5c ||ZZ, ZZ||. Foes: 2 rats ||ZZ and ZZ||. Sign: Dust ||ZZ||",
        "A chest. ||Never closed. Loot: ZZ",
        "A chest. ||[[ZZ]]||",
        "A chest. ||1d997 ZZ, [[1d997]]||",
        "A chest. Foes: ||ZZ||",
    ],
)
async def test_a_player_who_rolls_or_reads_a_table_gets_nothing_in_bars(direct, entry):
    await direct.run(REF, "/table new", name="ZZ", entries="ZZ ||ZZ|| ZZ. Loot: 1d997 ZZ")
    await direct.run(REF, "/table new", name="Finds", entries=entry)
    assert "still secret" not in text(await direct.run(REF, "/table share Finds"))
    cards = [await direct.run(ANN, f"/table {each} Finds") for each in ("roll", "show")]
    cards += [await direct.run(REF, "/table roll", name="Finds", private=False)]
    cards += [await direct.run(ANN, "/journal show")]
    for card in cards:
        assert "A chest." in text(card)
        assert "ZZ" not in repr(card) and "d997" not in repr(card)
    assert ("Start the fight" in repr(cards[0])) == ("rats" in entry)
    assert "ZZ" in text(await direct.run(REF, "/journal show"))
    assert "ZZ" in text(await direct.run(REF, "/table roll Finds"))


async def test_no_button_of_a_roll_posts_what_is_in_bars(game, ref, ann):
    await game.give(ann)
    entry = "Eyes ||ZZ||. Foes: 2 ghouls ||ZZ, ZZ||. Loot: Ring ||ZZ, ZZ||. Sign: Dust ||ZZ||"
    await ref.run("/table new", name="Finds", entries=entry)
    card = await ref.run("/table roll name:Finds")
    for label in "Post the sign", "Reveal", "Show the loot", "Start the fight":
        await ref.press(card, label)
    seen = await seen_by(ann) + (await ann.run("/encounter show")).text
    assert all(word in seen for word in ("Eyes", "Dust", "Ring", "Ghoul 2")) and "ZZ" not in seen


@pytest.mark.parametrize(("omen", "label"), [(5, "Post the sign"), (6, "Start the encounter")])
async def test_a_locations_bars_are_read_before_its_parts(game, ref, ann, omen, label):
    table = "Eels ||ZZ; blind|| | 2 eels ||ZZ|| | A wet track ||ZZ||; Bats"
    card = await ref.run("/location new", name="Fen", table=table)
    assert "Foes: 2 eels ||ZZ|| · Sign: A wet track ||ZZ||" in card.text
    again = await ref.submit(await ref.run("/location edit name:Fen"))
    assert again.text == card.text
    await ref.run("/location go name:Fen")
    game.rolls(omen, 1, 1)
    await ref.press(await ref.run("/explore"), label)
    seen = await seen_by(ann)
    assert ("A wet track" if omen == 5 else "Eels") in seen and "ZZ" not in seen


SECTION = 'A chest.<section class="secret" id="s"><p>ZZ</p><section>ZZ</section>ZZ</section>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.md", "# Finds ||ZZ||\nOld. ||ZZ||\n\n|d2|Find|\n|-|-|\n|1-2| A chest. ||ZZ | ZZ|| |"),
        ("x.md", "# Finds\n|d2|Find|Note|\n|-|-|-|\n|1-2|A chest.|||ZZ|||"),
        ("x.md", "# Finds\n- A chest. ||ZZ\n  ZZ||"),
        ("finds.csv", "d2,Find\n1-2,A chest. ||ZZ, ZZ||"),
        ("finds.csv", "A chest. ||ZZ,ZZ||\nA chest. ||ZZ,ZZ||"),
        ("x.md", "# Finds\n|d2|Find|Note|\n|-|-|-|\n|1-2|A chest. \\|\\|ZZ|Old \\|\\|ZZ\\|\\||"),
        ("finds.csv", "d2|Find\n1-2|A chest. ||ZZ||"),
        (
            "x.json",
            json.dumps({"name": "Finds ||ZZ||", "description": SECTION, "results": [SECTION]}),
        ),
    ],
)
async def test_bars_in_a_file_are_kept_whole(direct, name, content):
    card = await direct.bring("table", upload(content.encode(), name))
    if "first row" in card.title:
        card = await direct.click(REF, card.rows[0].action, "0")
    assert "ZZ||" in text(card)
    await direct.run(REF, "/table share Finds")
    for line in "/table roll Finds", "/table show Finds":
        card = await direct.run(ANN, line)
        assert "Finds" in (card.title, card.above.partition(" · ")[0])
        assert "A chest." in text(card) and "ZZ" not in repr(card)


async def test_a_secret_that_runs_over_two_entries_is_refused(ref):
    card = await ref.submit(await ref.run("/table new"), name="Finds", entries="A ||b\nc|| d")
    assert "Line 1 opens a secret" in card.text


async def test_a_secret_in_a_name_or_a_trait_goes_to_the_description(ref, ann):
    file = b"name,traits,gear\nDab ||ZZ spy||,Sly ||ZZ, ZZ||,Ring ||ZZ; ZZ||"
    await ref.run("/npc import", file=File("n.csv", file))
    card = await ref.run("/npc show name:Dab")
    assert "Dab\n||ZZ spy ZZ, ZZ||\nTraits Sly\nGear Ring ||ZZ; ZZ||" in card.text
    card = await ref.run("/npc new", name="Pip", traits="Shy ||ZZ heir||")
    assert "||ZZ heir||\nTraits Shy\n" in card.text
    await ref.run("/encounter start foes:Dab, Pip")
    assert "ZZ" not in (await ann.run("/encounter show")).text
    card = await ref.run("/location import", file=File("l.csv", b"name,1,2\nFen ||ZZ||,a,b"))
    assert "Fen" in card.text and "ZZ" not in card.text
    assert "||ZZ||" in (await ref.run("/location show name:Fen")).text


async def test_a_players_roll_leads_only_to_shared_tables(direct):
    for name, entries in ("Plots", "ZZ"), ("Gems", "Opal"), ("Box", "[[Gems]] ||[[Plots]]||"):
        await direct.run(REF, "/table new", name=name, entries=entries)
    await direct.run(REF, "/table new", name="Finds", entries="[[Box]]")
    card = await direct.run(REF, "/table share Finds")
    assert "Box and Gems." in text(card)
    assert refused(await direct.run(ANN, "/table roll Finds"))
    await direct.press(REF, card, "Share those too")
    assert "Opal" in text(await direct.run(ANN, "/table roll Finds"))
    assert "Plots" not in text(await direct.run(ANN, "/table list"))
