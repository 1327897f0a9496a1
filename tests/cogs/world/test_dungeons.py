import re

import pytest

from data.store import batch
from rules import limits
from tests.direct import REF, refused, upload
from tests.keys import MILL
from tests.standin import File

QUIET = 1  # a check on which nothing happens
PLACE = re.compile(r".* · \d\d:\d\d\n")
TRUST = "Read aloud as they enter"
SECRETS = "drowned his", "key hangs", "ghoul", "mitre", "Granary", "Counting", "gives way", "locked"


def key(text=MILL):
    return File("mill.md", text.encode())


def latest(member, text):
    return next(card for card in reversed(member.seen) if text in card.text)


def room(member):
    """The room card that still has its buttons."""
    return next(e for e in reversed(member.seen) if "Referee" in e.buttons and PLACE.match(e.text))


def title(card):
    """A room card's, which is under the dungeon's name and the hour."""
    return card.text.splitlines()[1]


@pytest.fixture
async def inside(game, ref, ann):
    await game.give(ann, traits=["Big"], items=[{"name": "Torches", "quantity": 3}])
    card = await ref.press(await ref.run("/dungeon import", file=key()), TRUST)
    for number, sign in (1, "The boards sag"), (2, "Something chews"):
        await ref.pick(await ref.run(f"/dungeon room room:{number}"), sign)
    game.rolls(QUIET)
    await ref.press(card, "Enter")


async def go(game, member, label, new=True):
    game.rolls(*[QUIET] * new)
    await member.press(room(member), label)
    return room(member)


async def side(ref):
    return await ref.press(room(ref), "Referee")


async def more(ref):
    return await ref.press(await side(ref), "More")


async def through_form(ref, label, **typed):
    return await ref.submit(await ref.press(await side(ref), label), **typed)


async def test_two_inputs_put_the_party_in_a_stocked_dungeon(game, ref, ann):
    made = await ref.run("/dungeon new")
    assert made.private and "12 rooms" in made.text and "empty" not in made.text
    await ref.press(made, "Enter")
    assert "06:10" in ann.seen[-1].text and len(ann.seen[-1].buttons) > 2


async def test_a_new_dungeon_has_its_own_wanderers(game, ref):
    made = await ref.run("/dungeon new name:Sallow Barrow")
    game.rolls(6, 1, 1)
    await ref.press(made, "Enter")
    await ref.press(latest(ref, "The watch comes by"), "Start the encounter")
    assert "Skeleton 1 and Skeleton 2" in ref.seen[-1].text


async def test_players_get_the_quotation_the_signs_and_the_known_exits(inside, ref, ann):
    assert "one hinge" in ann.seen[-2].text
    card = room(ann)
    assert "Water to the ankle" in card.text and "The boards sag." in card.text
    assert "Light: Maud ×3" in card.text
    assert card.buttons == ["North: door", "South: Way out", "Referee"]
    assert "key hangs" in ref.seen[-1].text and ref.seen[-1].private
    assert "Only a referee" in (await ann.press(card, "Referee")).text
    await ann.run("/journal show")
    await ann.run("/dungeon map")
    assert await ann.complete("/dungeon room", "room") == []
    read = " ".join(str(each.payload) for each in ann.seen)
    assert [each for each in SECRETS if each in read] == []


async def test_what_is_unseen_leaves_no_trace_on_the_room_card(game, ref):
    async def shown(text):
        await ref.run("/dungeon import", file=key(f"# Mill\n{text}"))
        game.rolls(QUIET)
        await ref.run("/dungeon enter")
        card = room(ref)
        steps = [each.split(":")[2:] for each in card.custom_ids]
        seen = card.text, card.buttons, steps, [(each.png, each.alt) for each in card.pictures]
        for _ in range(2):
            await ref.run("/undo")
        return seen

    plain = await shown("## 1. Hall\nExits: 2 (north, door)\n## 2")
    deep = "## 7. Hall\nFoes: ogre\nExits: 9 (secret), 3 (north, door), 8 (locked)"
    deep += "\n## 8\n## 3. Well\n## 9"
    assert plain == await shown(deep) and plain[-1]


async def test_a_new_room_costs_a_turn_and_an_old_one_nothing(inside, game, ref):
    was = room(ref)
    card = await go(game, ref, "North")
    assert "Sacks" in card.text and "06:20" in card.text
    assert (was.buttons, "→ North: door" in was.text) == ([], True)
    card = await go(game, ref, "South: Wheel room", new=False)
    assert "06:20" in card.text and "North: Granary" in card.buttons


async def test_a_check_rolls_on_the_dungeons_table_until_the_party_leaves(game, ref, ann):
    await ref.run("/location go name:Toll road")
    await ref.run("/dungeon import", file=key())
    game.rolls(6, 1)
    await ref.run("/dungeon enter")
    assert "Eels cross the floor" in ref.seen[-1].text and ref.seen[-1].private
    assert "has left" in (await ref.run("/dungeon leave")).text
    game.rolls(6, 1)
    assert "Toll road" in (await ref.run("/explore")).text


async def test_what_wanders_may_come_from_a_table(game, ref):
    text = "Wandering: Pests\n## 1\n## Table: Pests\n- Bats\n- Rats. Foes: 2 tallow rats"
    await ref.run("/dungeon import", file=key(text))
    game.rolls(6, 1, 2)
    await ref.run("/dungeon enter")
    assert "Foes: 2 tallow rats" in ref.seen[-1].text


async def test_a_button_acts_once_and_survives_a_restart(inside, game, ref):
    north = room(ref).custom_ids[0]
    await game.restart()
    await go(game, ref, "North")
    assert "Sacks" in (await ref.forge(north)).text
    assert "06:20" in (await ref.run("/time show")).text


async def test_a_trap_is_called_once_and_its_sign_goes(inside, ref, ann):
    card = await side(ref)
    call = next(each for each in card.custom_ids if each.startswith("room-trap"))
    await ref.submit(await ref.press(card, "Call the trap"))
    assert "The floor gives way" in ann.seen[-1].text and "At stake: injury" in ann.seen[-1].text
    await ref.forge(call)
    assert sum("Roll a save" in each.text for each in ann.seen) == 1
    assert "boards sag" not in (await ref.run("/dungeon enter")).text


async def test_starting_afresh_brings_back_the_foes_who_fell(inside, game, ref):
    await go(game, ref, "North")
    await through_form(ref, "Start the fight")
    while "falls" not in (await ref.run("/encounter harm", foe="Miller")).text:
        pass
    await ref.run("/encounter end")
    assert "Foes left" in (await side(ref)).text
    await ref.run("/dungeon leave")
    card = await ref.pick(await ref.run("/dungeon list"), "The Drowned Mill")
    card = await ref.press(card, "Start afresh")
    game.rolls(QUIET)
    await ref.press(card, "Enter")
    await go(game, ref, "North")
    assert "Foes 2 ghouls, Miller" in (await side(ref)).text


async def test_foes_left_standing_keep_their_room_and_the_slain_do_not(inside, game, ref, ann):
    await go(game, ref, "North")
    await through_form(ref, "Start the fight")
    assert "Ghoul 1, Ghoul 2 and Miller" in ann.seen[-1].text

    async def beat(foe):
        while f"{foe} falls" not in (await ref.run("/encounter harm", foe=foe)).text:
            pass

    await beat("Ghoul 1")
    await beat("Miller")
    await ref.run("/encounter end")
    card = await side(ref)
    assert "Foes left Ghoul\n" in card.text
    await ref.press(card, "Start the fight")
    await beat("Ghoul")
    await ref.run("/encounter end")
    assert "Start the fight" not in str((await side(ref)).buttons)
    assert "chews" in room(ann).text and "chews" not in (await ref.run("/dungeon enter")).text
    await ref.run("/undo")
    assert "(in the fight)" in (await side(ref)).text


async def test_treasure_is_laid_out_once_with_its_tables_rolled(inside, game, ref, ann):
    await go(game, ref, "North")
    card = await through_form(ref, "Show the treasure")
    assert "Silver mitre" in ann.seen[-1].text and "Show the treasure" not in str(card.buttons)
    await go(game, ref, "Stairs down")
    game.rolls(2)
    await through_form(ref, "Show the treasure")
    assert "Mallet" in ann.seen[-1].text


async def test_a_secret_door_gets_its_button_when_revealed(inside, game, ref, ann):
    await ref.press(await side(ref), "Reveal the door")
    assert room(ann).buttons == ["North: door", "South: Way out", "Secret door", "Referee"]
    assert "same name" not in (await go(game, ref, "Secret door")).text
    await ref.pick(await side(ref), "Every line")
    assert ann.seen[-1].text == "Every line is the same name."


async def test_a_players_press_proposes(inside, game, ref, ann, bob):
    assert "Maud would go: North: door" in (await ann.press(room(ann), "North")).text
    assert "Only the party" in (await bob.press(room(bob), "North")).text
    assert "would go" not in (await go(game, ref, "North")).text


async def test_players_may_move_unless_something_waits_for_the_referee(inside, game, ref, ann):
    await ref.press(await ref.press(await more(ref), "Dungeon"), "Let players move")
    assert "would go" in (await go(game, ann, "North", new=False)).text
    await ref.pick(await more(ref), "The trap is disarmed")
    game.rolls(6, 1)
    assert "Sacks" in (await go(game, ann, "North", new=False)).text
    assert not [each for each in ann.seen if each.private]
    assert "Eels" in (await side(ref)).text


async def test_the_party_goes_back_several_rooms_in_one_pick(inside, game, ref):
    for label in "North", "Stairs down":
        await go(game, ref, label)
    await ref.press(await side(ref), "Reveal the door")
    await go(game, ref, "East")
    await ref.pick(room(ref), "Wheel room")
    assert "ankle" in room(ref).text and "06:40" in room(ref).text


async def test_undo_takes_a_move_back_with_its_turn(inside, game, ref, ann):
    await go(game, ref, "North")
    await ann.press(room(ann), "Stairs down")
    await ref.run("/undo")
    assert "06:10" in room(ref).text and "North: door" in room(ref).buttons


async def test_a_room_is_changed_added_and_deleted_by_form(inside, game, ref):
    form = await ref.press(await more(ref), "Edit")
    card = await ref.submit(
        form, aloud="Dry.\nToo dry.", contents="Foes: ogre", exits="2 (west)\n5"
    )
    assert "Start the fight" in card.buttons and "Reveal the door" not in card.buttons
    assert "changed since" in (await ref.submit(form, aloud="Wet.")).text
    card = await ref.submit(
        await ref.press(await ref.press(card, "More"), "Add a room"), name="Loft"
    )
    assert card.text.startswith("6. Loft") and "→ 1. Wheel room" in card.text
    shown = await ref.run("/dungeon enter")
    assert "Dry.\n\nToo dry." in shown.text
    assert shown.buttons == ["West: passage", "Passage (1)", "Passage (2)", "Referee"]
    assert "is deleted" in (await ref.pick(card, "Delete this room")).text
    form = await ref.run("/dungeon room room:granary edit:true")
    assert "no room 6" in (await ref.submit(form, exits="6")).text


async def test_an_edited_export_keeps_what_the_party_has_done(inside, game, ref):
    await go(game, ref, "North")
    await through_form(ref, "Show the treasure")
    (text,) = (await ref.run("/dungeon export")).files.values()
    assert all(each in text.decode() for each in ("NPC: Miller", "Location: Mill", "Table: Flot"))
    card = await ref.run("/dungeon import", file=key(text.decode().replace("Sacks", "Bins")))
    card = await ref.press(card, "Replace it")
    assert "replaces" in card.text and "seen 2 rooms" in card.text
    await ref.press(card, TRUST)
    assert "Bins" in (await ref.run("/dungeon enter")).text
    assert "Show the treasure" not in str((await side(ref)).buttons)


async def test_a_scene_of_the_story_is_read_aloud(inside, ref, ann):
    card = await ref.pick(await ref.press(await more(ref), "Dungeon"), "The village")
    assert "Nobody will say" in card.text
    await ref.pick(card, "“You're not")
    assert ann.seen[-1].text == "“You're not going up there?”"


async def test_stocking_fills_only_the_empty_rooms(ref):
    text = "# Bare\n## 1\n> Mine.\nExits: 2, 3\n## 2\n## 3"
    card = await ref.press(await ref.run("/dungeon import", file=key(text)), "Stock it")
    assert "Stocked 2 rooms" in card.text and "Stock it" not in card.buttons
    assert "Room 1\nMine.\n" in (await ref.run("/dungeon room room:1")).text


async def test_a_treasure_that_names_no_table_is_remarked_on(ref):
    card = await ref.run("/dungeon import", file=key(MILL.replace("[[Flotsam]]", "[[Jetsam]]")))
    assert "Line 33: The treasure names [[Jetsam]]" in card.text and "Enter" in card.buttons


async def test_a_deleted_dungeon_comes_back_whole(inside, game, ref):
    before = game.query("SELECT * FROM records ORDER BY kind, id")
    await ref.run("/dungeon delete name:Drowned")
    assert game.query("SELECT kind FROM records WHERE kind LIKE 'd%'") == []
    await ref.run("/undo")
    assert game.query("SELECT * FROM records ORDER BY kind, id") == before


async def test_a_move_among_500_rooms_writes_little_and_holds_nobody_up(direct, monkeypatch):
    rooms = (f"## {n}. Cell\n> {'Dust. ' * 30}\nExits: {n % 500 + 1} (east)" for n in range(1, 501))
    card = await direct.run(REF, "/dungeon import", file=upload("\n".join(rooms).encode()))
    assert f"{limits.ROOMS} rooms" in card.lines[0]
    card, written, write = await direct.press(REF, card, "Enter"), [], batch.Batch.write

    def noting(self, shelf, id, row):
        assert self.on_loop
        written.append(shelf.kind)
        write(self, shelf, id, row)

    monkeypatch.setattr(batch.Batch, "write", noting)
    monkeypatch.setattr(batch.TooHeavy, "__init__", lambda self: pytest.fail("too heavy"))
    assert not refused(await direct.press(REF, card, "East"))
    assert sorted(written) == ["clock", "delve"]


async def test_a_fight_left_open_is_pointed_out_and_its_foes_keep_their_wounds(
    inside, game, ref, ann
):
    await go(game, ref, "North")
    card = await through_form(ref, "Start the fight")
    assert "End that fight" not in card.buttons
    await ref.run("/encounter harm", foe="Ghoul 2")
    await go(game, ref, "South", new=False)
    card = await ref.press(latest(ref, "still open"), "End that fight")
    assert "still open" not in card.text and "Still standing" in ann.seen[-1].text
    await go(game, ref, "North", new=False)
    await ref.press(latest(ref, "(1 wounded)"), "Start the fight")
    assert ann.seen[-1].text.count("hurt ×1") == 1


async def test_a_key_with_no_exits_is_played_by_its_numbers(game, ref, ann):
    card = await ref.run("/dungeon import", file=key("# Mill\n## 1. Yard\n## 2. Loft\n## 3. Pit"))
    await ref.press(card, "Import")
    card = await ref.press(card, TRUST)
    game.rolls(QUIET, QUIET)
    await ref.press(card, "Enter")
    await ref.pick(ref.seen[-1], "3. Pit")
    assert title(room(ann)) == "Pit" and room(ann).buttons == ["Referee"]
    assert not any("Loft" in each.text for each in ann.seen)
    assert "Pit" in (await ref.run("/session end")).text


async def test_a_player_never_takes_a_one_way_exit_unjudged(game, ref, ann):
    await game.give(ann)
    card = await ref.run(
        "/dungeon import", file=key("# Mill\n## 1. Top\nExits: 2 (one-way)\n## 2. Pit")
    )
    game.rolls(QUIET)
    await ref.press(await ref.press(card, TRUST), "Enter")
    await ref.press(await side(ref), "Reveal the door")
    await ref.press(await ref.press(await more(ref), "Dungeon"), "Let players move")
    await go(game, ref, "Passage")
    assert "would go: Top" in (await go(game, ann, "Top", new=False)).text


async def test_foes_who_join_a_rooms_fight_keep_the_room(inside, game, ref):
    await go(game, ref, "North")
    await through_form(ref, "Start the fight")
    await ref.run("/encounter add", foes="3 bandits")
    await ref.run("/encounter end")
    assert "Foes left Ghoul ×2; Miller; Bandit ×3" in (await side(ref)).text


async def test_each_room_keeps_those_who_joined_after_its_own_foes(game, ref):
    await ref.run("/dungeon import", file=key("## 1\nFoes: rat\nExits: 2\n## 2\nFoes: bat"))
    game.rolls(QUIET)
    await ref.run("/dungeon enter")
    for label, more in ("Passage", "imp"), ("Room 1", "elf"):
        await through_form(ref, "Start the fight")
        await ref.run("/encounter add", foes=more)
        await go(game, ref, label, new=label == "Passage")
    await ref.run("/encounter end")
    for number, left in (1, "Rat; Imp"), (2, "Bat; Elf"):
        assert f"Foes left {left}\n" in (await ref.run(f"/dungeon room room:{number}")).text


async def test_a_trap_calls_a_hireling_too(inside, game, ref, ann):
    await ref.run("/party hire name:Bram traits:Strong")
    game.rolls(6)
    await through_form(ref, "Call the trap")
    called = "\n".join(each.text for each in ann.seen[-2:])
    assert "Maud: to roll" in called and "Bram" in called
