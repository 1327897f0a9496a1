"""Nothing from a dungeon's file reaches players, or overwrites anything, until the referee says."""

import pytest
from msgspec.structs import replace

from cogs.core.actions import key as checksum
from cogs.core.markup import plain
from data.records.dungeons import KeptDungeon, KeptKey, KeptPlan
from tests.cogs.world.test_dungeons import (
    QUIET,
    TRUST,
    key,
    latest,
    more,
    room,
    side,
    through_form,
    title,
)
from tests.data.test_released_campaign import SAMPLES
from tests.direct import ANN, REF, text, upload

TOMB = """# Tomb of the Lich
Wandering: Lichguard

> SUMMARY: the lich is the mayor.

## 1. Hammer trap
> A dusty hall.

> **GM note:** the idol bites

*The ASIDE is yours.*

- Trap: The chest holds the antidote (injury)
- Exits: 2 (pull the sconce)
- Sign: SCRATCHES on the lock.

## 2. Mimic den
A letter lies here. It reads:
> LETTER: burn this.
- Foes: mimic
- Sign: DROOL
- Exits: 3 (behind the tapestry)

## 3. Vault
*ITALIC boxed text.*

## Location: Lichguard
- Bones
- More bones
"""
NAMES = "Lich", "SUMMARY", "Hammer", "dusty", "Mimic", "Vault"
ASIDES = "idol", "ASIDE", "antidote", "sconce", "LETTER", "DROOL", "tapestry", "ITALIC", "Lichguard"


async def heard(ann, *words):
    """Which of these words are in anything that a player has been sent, or can ask for."""
    for line in "/dungeon map", "/journal show", "/catchup", "/time show", "/journal export":
        await ann.run(line)
    assert await ann.complete("/dungeon enter", "name") == []
    files = [str(each.files) for each in ann.seen if not each.pictures]
    everything = " ".join([*(str(each.payload) for each in ann.seen), *files])
    return [word for word in words if word in everything]


async def enter(game, ref, ann, source, trust=False):
    await game.give(ann)
    card = await ref.run("/dungeon import", file=key(source))
    card = await ref.press(card, TRUST) if trust else card
    game.rolls(QUIET)
    await ref.press(card, "Enter")


async def reveal_and_go(game, ref):
    await ref.press(await side(ref), "Reveal the door")
    game.rolls(QUIET)
    await ref.press(room(ref), room(ref).buttons[-2])


async def walk_the_tomb(game, ref, ann, trust):
    await enter(game, ref, ann, TOMB, trust)
    assert room(ann).buttons == ["Referee"]
    await through_form(ref, "Call the trap", stakes="")
    assert "A trap is sprung" in ann.seen[-1].text and "At stake: injury" in ann.seen[-1].text
    await reveal_and_go(game, ref)
    assert len(room(ann).buttons) == 2
    await reveal_and_go(game, ref)


async def test_a_whole_dungeon_is_walked_without_one_of_its_words(game, ref, ann):
    await walk_the_tomb(game, ref, ann, trust=False)
    assert title(room(ann)) == "Room 3" and "The dungeon ·" in room(ann).text
    assert await heard(ann, *NAMES, *ASIDES) == []
    await ref.run("/dungeon leave")
    await ref.run("/session end")
    assert await heard(ann, *NAMES, *ASIDES) == []


async def test_one_press_trusts_names_and_opening_quotations_only(game, ref, ann):
    await walk_the_tomb(game, ref, ann, trust=True)
    assert await heard(ann, *NAMES, *ASIDES) == list(NAMES)


async def test_the_preview_is_exactly_what_would_be_read(direct):
    card = await direct.run(REF, "/dungeon import", file=upload(TOMB.encode(), "tomb.md"))
    assert plain(text(card)).partition("each in its place.\n")[2].splitlines() == [
        "At the entrance: Tomb of the Lich",
        "SUMMARY: the lich is the mayor.",
        "Room 1: Hammer trap",
        "A dusty hall.",
        "Room 2: Mimic den",
        "Room 3: Vault",
    ]
    assert "Room 1:" not in text(await direct.press(REF, card, TRUST))


async def test_a_press_trusts_no_words_that_its_preview_lacked(game, ref, ann):
    old = await ref.run("/dungeon import", file=key(TOMB))
    await ref.press(await ref.run("/dungeon import", file=key(TOMB.replace("dusty", "NEW"))), "Rep")
    assert "had changed" in (await ref.press(old, TRUST)).text
    await ref.run("/dungeon enter")
    assert await heard(ann, "NEW", "Hammer") == []


async def test_a_new_edition_asks_only_about_what_it_changes(game, ref, ann):
    await enter(game, ref, ann, TOMB, trust=True)
    asked = await ref.run("/dungeon import", file=key(TOMB.replace("dusty", "NEW")))
    card = await ref.press(asked, "Replace it")
    assert "A NEW hall" in card.text and "Mimic den" not in card.text
    assert title(await ref.run("/dungeon enter")) == "Hammer trap"
    assert await heard(ann, "NEW") == []


async def test_a_name_and_each_quotation_are_posted_by_a_press(game, ref, ann):
    await enter(game, ref, ann, TOMB)
    await ref.pick(await side(ref), "A dusty hall")
    assert ann.seen[-1].text == "A dusty hall."
    await ref.press(await side(ref), "Tell its name")
    assert room(ann).text.partition("\n")[2].startswith("Hammer trap\nA dusty hall.")
    assert await heard(ann, *NAMES, *ASIDES) == ["Hammer", "dusty"]
    await ref.pick(await side(ref), "GM note")
    assert ann.seen[-1].text == "GM note: the idol bites"
    await reveal_and_go(game, ref)
    await ref.pick(await side(ref), "DROOL")
    assert "DROOL" in (await ref.run("/dungeon enter")).text
    card = await ref.press(await more(ref), "Dungeon")
    await ref.press(card, "Tell its name")
    await ref.pick(card, "SUMMARY")
    assert await heard(ann, *NAMES) == ["Lich", "SUMMARY", "Hammer", "dusty"]


async def test_a_trap_is_called_in_the_referees_own_words(game, ref, ann):
    await enter(game, ref, ann, TOMB)
    form = await ref.press(await side(ref), "Call the trap")
    await ref.submit(form, stakes="A needle ||poisoned||")
    assert "A needle\nAt stake: injury" in ann.seen[-1].text
    assert await heard(ann, "antidote", "poisoned") == []


async def test_a_form_clears_what_is_typed_and_not_what_it_was_filled_in_with(game, ref, ann):
    await enter(game, ref, ann, TOMB)
    await ref.submit(await ref.press(await more(ref), "Edit"), notes="Mine.")
    await ref.submit(await ref.press(await ref.press(await more(ref), "Dungeon"), "Edit"))
    await ref.run("/dungeon enter")
    assert await heard(ann, *NAMES, *ASIDES) == []
    form = await ref.press(await more(ref), "Edit")
    card = await ref.submit(form, name="Hall", aloud="Bare.", contents="Trap: A pit\nSign: A crack")
    assert "\nHall\nBare.\n\nA crack" in (await ref.run("/dungeon enter")).text
    await ref.press(card, "Call the trap")
    assert "A pit" in ann.seen[-1].text


async def test_entering_by_name_does_not_show_the_command(game, ref, ann):
    await ref.run("/dungeon import", file=key(TOMB))
    game.rolls(QUIET)
    assert (await ref.run("/dungeon enter name:Tomb of the Lich")).private
    assert title(room(ann)) == "Room 1"


async def test_a_pages_name_opening_and_goal_wait_too(direct):
    source = b"## Cultville\n> Rain.\n- Journey: 12 hours of hills to the Lair\n## 1. Hall"
    card = await direct.run(REF, "/dungeon import", file=upload(source, "key.md"))
    assert all(word in text(card) for word in ("Cultville", "Rain.", "Lair"))
    await direct.press(REF, card, "Begin")
    posts = list(direct.posts)
    await direct.press(REF, posts[-1], "Set out")
    shown = [each for each in (*posts, *direct.posts) if not each.private]
    said = " ".join(map(text, [*shown, await direct.run(ANN, "/journal show")]))
    assert "6 miles" in said and not any(word in said for word in ("Cultville", "Rain", "Lair"))


BARRED = """# Mill ||S1||
> Wet. ||S2||
## 1. Hall ||S3||
> Dark. ||S4
>
> S5|| Cold.

Later:
> A voice. ||S6||

- Trap: A pit ||S7 | S8 (exhaustion)|| (injury)
- Sign: A crack ||S9. Treasure: 5c||
- Foes: 2 ghouls ||Sa; ogre||, Miller
- Sign: Chewing ||Sb
- Treasure: Ring ||Sc, 9c||
- Exits: 2 (door, ||Sd, north||)
## 2. Loft
## NPC: Miller ||Se||
"""


async def test_bars_are_the_referees_wherever_they_are_written(game, ref, ann):
    await enter(game, ref, ann, BARRED, trust=True)
    assert "\nHall\nDark. Cold." in room(ann).text and room(ann).buttons == ["Referee"]
    marks = [f"S{each}" for each in "3456789abcd"]
    assert [each for each in marks if each not in (await side(ref)).text] == []
    for start in "A voice", "A crack", "Chewing":
        await ref.pick(await side(ref), start)
    await ref.submit(await ref.press(await side(ref), "Call the trap"))
    assert "A pit\nAt stake: injury" in ann.seen[-1].text
    for label in "Start the fight", "Show the treasure":
        await through_form(ref, label)
    await ref.press(await side(ref), "Reveal the door")
    assert room(ann).buttons == ["Door", "Referee"]
    assert "Ghoul 1, Ghoul 2 and Miller" in latest(ann, "Miller").text
    await heard(ann)
    said = " ".join(f"{each.text} {[e.alt for e in each.pictures]}" for each in ann.seen)
    assert [e for e in ("||", "S1", "S2", "Se", "ogre", *marks) if f"{e} " in f"{said} "] == []


@pytest.mark.parametrize(
    "exit",
    [
        "2 (behind the tapestry)",
        "2 (locked)",
        "2 (?)",
        "2 (🔒)",
        "||2||",
        "north to ||2||",
        "2 ||x||",
    ],
)
async def test_an_exit_with_any_note_is_the_referees_until_revealed(game, ref, ann, exit):
    await enter(game, ref, ann, f"## 1\nExits: {exit}\n## 2", trust=True)
    assert room(ann).buttons == ["Referee"] and not room(ann).pictures
    await reveal_and_go(game, ref)
    assert title(room(ann)) == "Room 2"


async def as_c8d35cf_stored_it(direct):
    def forget(ctx):
        for each in (*ctx.all(KeptDungeon), *ctx.all(KeptKey)):
            ctx.put(replace(each, cleared=None))
        for each in ctx.all(KeptPlan):
            exits = (
                replace(way, obvious=False, note=way.note.replace("read from the text", ""))
                for way in each.plan.exits
            )
            ctx.put(replace(each, cleared=None, plan=replace(each.plan, exits=tuple(exits))))

    await direct.act(REF, forget)


async def test_a_dungeon_that_was_imported_earlier_asks_too(direct):
    await direct.run(REF, "/dungeon import", file=upload(TOMB.encode(), "tomb.md"))
    await as_c8d35cf_stored_it(direct)
    for _ in range(2):  # before and after the first move has stored what was worked out
        card = await direct.run(REF, "/dungeon enter")
        assert card.title == "Room 1" and "dusty" not in text(card)
        assert [each.label for row in card.rows for each in row] == ["Referee"]
    (id,) = await direct.look(lambda ledger: [each.id for each in ledger.all(KeptDungeon)])
    await direct.press(REF, await direct.click(REF, f"dungeon:{id}"), TRUST)
    assert "dusty" in text(await direct.run(REF, "/dungeon enter"))


async def test_the_dungeons_of_a_campaign_that_c8d35cf_exported(direct):
    await direct.take_in((SAMPLES / "campaign.json").read_bytes())
    card = await direct.run(REF, "/dungeon enter")
    assert card.title == "Room 1" and "The dungeon ·" in card.above and "ankle" not in text(card)
    card = await direct.run(REF, "/dungeon enter The Tide House")
    assert card.title == "Boot room" and "WIPE YOUR FEET" in text(card), text(card)


async def test_an_earlier_button_never_takes_another_exit_than_it_showed(direct):
    source = b"## 1\nExits: 2 (north, locked), 3 (east)\n## 2\n## 3"
    await direct.run(REF, "/dungeon import", file=upload(source, "key.md"))
    await direct.run(REF, "/dungeon enter")
    (id,) = await direct.look(lambda ledger: [each.id for each in ledger.all(KeptDungeon)])
    before = await direct.records()
    await direct.click(REF, f"room-go:{id}:{checksum(1, 0)}:0")
    assert await direct.records() == before


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("starter", [False, True])
async def test_what_we_ship_or_generate_needs_no_press(direct, starter, earlier):
    await (direct.click(REF, "starter") if starter else direct.run(REF, "/dungeon new rooms:40"))
    if earlier:
        await as_c8d35cf_stored_it(direct)
    (id,) = await direct.look(lambda ledger: [each.id for each in ledger.all(KeptDungeon)])
    assert "Players are told none" not in text(await direct.click(REF, f"dungeon:{id}"))
    for number in range(1, 15):
        card = text(await direct.click(REF, f"room-key:{id}:{number}"))
        assert "not revealed" not in card and "perhaps" not in card


PESTS = "Wandering: Pests\n## 1. {0}\nFoes: Dab\n## NPC: Dab\n{0}\n## Table: Pests\n- {0}\n- {0}!"


async def second_key(direct):
    for word in "First", "Second":
        file = upload(PESTS.format(word).encode(), "key.md")
        card = await direct.run(REF, "/dungeon import", file=file)
    return card


async def test_a_second_untitled_key_asks_before_it_changes_anything(direct):
    asked = await second_key(direct)
    assert "First" in text(await direct.run(REF, "/dungeon room room:1"))
    assert "First" in text(await direct.run(REF, "/npc show Dab"))
    assert "Wandering: Pests #2" in text(await direct.press(REF, asked, "Keep both"))
    assert "First" in text(await direct.run(REF, "/dungeon room room:1 dungeon:key"))
    assert "Dab #2" in text(await direct.run(REF, "/dungeon room room:1 dungeon:key 2"))
    assert "First" in text(await direct.run(REF, "/npc show Dab"))
    assert "out of date" in text(await direct.press(REF, asked, "Replace it"))


async def test_a_new_edition_replaces_what_came_with_the_old_one(direct):
    await direct.press(REF, await second_key(direct), "Replace it")
    for line in "/dungeon room room:1", "/npc show Dab", "/table show Pests":
        assert "Second" in text(await direct.run(REF, line))
    await direct.run(REF, "/undo")
    assert "First" in text(await direct.run(REF, "/npc show Dab"))


async def test_the_starter_leaves_your_own_dab_alone(direct):
    await direct.bring("npc", upload(b"name,description\nDab,My own", "a.csv"))
    await direct.click(REF, "starter")
    assert "My own" in text(await direct.run(REF, "/npc show Dab"))
    assert "knitted hat" in text(await direct.run(REF, "/npc show Dab #2"))


@pytest.mark.parametrize("answer", ["Keep both", "Replace it"])
async def test_a_table_that_comes_with_a_key_is_unshared(direct, answer):
    asked = await second_key(direct)
    await direct.press(REF, await direct.run(REF, "/table show Pests"), "Share")
    assert "First" in text(await direct.run(ANN, "/table show Pests"))
    await direct.press(REF, asked, answer)
    for name in "Pests", "Pests #2":
        assert "Second" not in text(await direct.run(ANN, f"/table show {name}"))
