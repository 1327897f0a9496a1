"""The referee's side of a room: moving from it, and playing a module with no preparation."""

import pytest
from msgspec.structs import replace

from data.records.dungeons import KeptKey
from tests.cogs.world.test_dungeons import QUIET, key, more, room, side, title
from tests.direct import REF, text

STOCKED = """Here 4 goblins (AC 6, HD 1) guard a jade ring worth 50 gp.

The step is trapped, for 1d6 damage. A door to the north leads to area 3."""
MODULE = """# Barrow
## 1. Porch
Rain **drums** on the *lintel*.

The step is worn.
## 2. Льох
Тут сидять щури.
## 3. Library
"""
MODULE += "\n\n".join(f"On shelf {n} lies {'dust ' * 38}" for n in range(1, 15))
MODULE += "".join(f"\n## {n}. Cell\nBare." for n in range(4, 41))


@pytest.fixture
async def porch(game, ref, ann):
    await game.give(ann)
    await ref.press(await ref.run("/dungeon import", file=key(MODULE)), "Import")
    game.rolls(QUIET)
    await ref.run("/dungeon enter")
    return ref.seen[-1]


@pytest.fixture
async def boot_room(game, ref, ann):
    await game.give(ann, items=[{"name": "Torches", "quantity": 3}])
    card = await ref.forge("dungeons")
    await ref.press(card, "Run the starter adventure")
    game.rolls(QUIET)
    await ref.press(card, "Enter")
    return ref.seen[-1]


async def test_a_move_turns_the_side_in_place_and_posts_one_card(boot_room, game, ref, ann):
    north = next(each for each in boot_room.custom_ids if each.startswith("room-lead"))
    before = len(ref.seen)
    game.rolls(6, 2)
    await ref.press(boot_room, "North → 2")
    assert len(ref.seen) == before + 1 and title(ann.seen[-1]) == "Bell hall"
    assert boot_room.text.startswith("2. Bell hall") and "fallen on its back" in boot_room.text
    await ref.press(boot_room, "Post it, no fight")
    assert "an appointment" in ann.seen[-1].text and "North → 10" in boot_room.buttons
    assert (await ref.forge(north)).text.startswith("2. Bell hall")
    assert "06:20" in (await ref.run("/time show")).text


async def test_a_turn_and_its_supply_are_spent_on_the_side(boot_room, game, ref, ann):
    game.rolls(4)
    await ref.press(boot_room, "Spend a turn")
    await ref.pick(boot_room, "Maud: Torches")
    assert boot_room.text.startswith("1. Boot room") and "Spend a turn" in boot_room.buttons
    assert (await game.sheet(ann))["items"][0]["quantity"] == 2


async def test_a_checks_form_comes_back_to_the_side(porch, game, ref, ann):
    game.rolls(6, 1)
    await ref.press(porch, "Spend a turn")
    await ref.submit(await ref.press(porch, "Start the encounter"), foes="ogre")
    assert porch.text.startswith("1. Porch") and "Ogre" in ann.seen[-1].text


async def test_the_way_out_is_on_the_side_too(boot_room, ref, ann):
    await ref.press(boot_room, "Way out")
    assert "has left The Tide House" in ann.seen[-1].text and boot_room.buttons == ["Dungeon"]


async def test_our_own_rooms_suggest_nothing(boot_room):
    assert not [label for label in boot_room.buttons if label.endswith("…")]


async def test_any_paragraph_is_posted_by_a_pick(porch, ref, ann):
    await ref.pick(porch, "Rain drums")
    assert ann.seen[-1].text == "Rain drums on the *lintel*."
    assert "Rain drums on the lintel." in (await ann.run("/journal show")).text


async def test_a_long_room_is_paged_and_offers_only_what_is_in_view(porch, game, ref, ann):
    game.rolls(QUIET)
    await ref.pick(porch, "3. Library")
    assert "Page 1 of 2" in porch.text and "On shelf 14" not in str(porch.payload)
    await ref.pick(await ref.press(porch, "Next page"), "On shelf 14")
    assert ann.seen[-1].text.startswith("On shelf 14") and "Page 2 of 2" in porch.text


async def test_suggestions_fill_forms_and_post_nothing_until_sent(porch, game, ref, ann):
    game.rolls(QUIET)
    await ref.pick(porch, "2. Льох")
    await ref.submit(await ref.press(await more(ref), "Edit"), notes=STOCKED)
    heard, card = len(ann.seen), await side(ref)
    forms = [await ref.press(card, label) for label in ("Foes…", "Trap…", "Treasure…", "Exits…")]
    assert len(ann.seen) == heard
    said = "Goblin 1, 2, 3, 4", "The step is trapped", "Jade ring", "North: door"
    for form, words in zip(forms, said, strict=True):
        await ref.submit(form)
        assert words in str(ann.seen[-1].payload)
    heard = len(ann.seen)
    for form in forms:
        await ref.submit(form)
    assert len(ann.seen) == heard
    await ref.run("/encounter end")
    assert "Foes left Goblin ×4" in (await side(ref)).text


async def test_the_forms_are_offered_where_nothing_is_suggested(porch, game, ref, ann):
    game.rolls(QUIET)
    await ref.pick(porch, "2. Льох")
    assert "perhaps" not in porch.text and title(room(ann)) == "Room 2"
    await ref.submit(await ref.press(porch, "Foes…"), foes="Щур x2")
    assert "Щур 2" in ann.seen[-1].text


async def test_any_room_is_reached_by_its_number(porch, game, ref, ann):
    form = await ref.press(porch, "Go to number…")
    assert "from 1 to 40" in (await ref.submit(form, room="41")).text
    game.rolls(QUIET)
    await ref.submit(form, room="40")
    assert porch.text.startswith("40. Cell")
    assert "06:20" in room(ann).text and room(ann).buttons == ["Referee"]


async def test_a_forged_button_posts_no_foes_or_treasure_of_a_file(game, ref, ann):
    await ref.run("/dungeon import", file=key("## 1\n- Foes: the mayor\nTreasure: Fake gem"))
    game.rolls(QUIET)
    await ref.run("/dungeon enter")
    id = room(ref).custom_ids[0].split(":")[1]
    for name in "room-fight", "room-treasure":
        await ref.forge(f"{name}:{id}:1")
    assert ann.seen[-1] is room(ann)


async def test_emphasis_that_is_typed_is_kept_and_edited_as_stars(boot_room, ref):
    await ref.submit(await ref.press(await more(ref), "Edit"), aloud="A **red** door, 2d6*10 high.")
    assert "A **red** door, 2d6\\\\*10 high." in str((await ref.run("/dungeon enter")).payload)
    assert "A **red** door" in str((await ref.press(await more(ref), "Edit")).payload)


async def test_a_star_that_was_stored_as_text_stays_one(direct):
    def write(ctx):
        kept = next(each for each in ctx.all(KeptKey) if each.room == 1)
        ctx.put(replace(kept, key=replace(kept.key, notes="A *plain* note")))

    await direct.click(REF, "starter")
    await direct.act(REF, write)
    assert "A *plain* note" in text(await direct.run(REF, "/dungeon room room:1"))


async def test_what_an_opening_had_in_bars_is_not_offered_for_reading(porch, ref):
    await ref.submit(await ref.press(await more(ref), "Edit"), aloud="A door. ||It is a mimic.||")
    card = await side(ref)
    assert "It is a mimic" in card.text and "mimic" not in str(card.options)
