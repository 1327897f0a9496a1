"""/screen, through discord.py."""

import pytest

from cogs.screen import acts

QUIET, ENCOUNTER = 1, 6


def latest(member, label):
    return next(card for card in reversed(member.seen) if label in card.buttons)


def screen(ref):
    (card,) = [each for each in ref.seen if {"More", "Refresh"} <= set(each.buttons)]
    return card


async def press(ref, label):
    card = screen(ref)
    if label not in card.buttons:
        await ref.press(card, "More")
    return await ref.press(card, label)


async def do(ref, label, **fields):
    return await ref.submit(await press(ref, label), **fields)


def heard(member):
    return "\n".join(card.text for card in member.seen)


async def test_a_first_evening_with_no_command_but_the_screen(game, ref, ann, bob):
    async def on_its_card(label, *faces):
        game.rolls(*faces)
        return await ref.press(latest(ref, label), label)

    assert "/screen" in (await ref.run("/help")).clickable
    await ref.run("/screen")
    await press(ref, "Start the session")
    await press(ref, "Starter adventure")
    await on_its_card("Begin")
    for each in ann, bob:
        await each.press(latest(each, "Roll me an adventurer"), "Roll me an adventurer")
    assert "Staithe has a harbour wall" in heard(ann)
    await do(ref, "Hire", name="Ebb", traits="Strong", eats="No")
    assert "Followers: Ebb" in screen(ref).text
    await press(ref, "The adventure")
    await on_its_card("Set out", QUIET)
    await do(ref, "Call a save", stakes="Quicksand", harm="Exhaustion")
    assert "Quicksand" in screen(ref).text
    for each in ann, bob:
        game.rolls(1)
        await each.press(latest(each, "Roll"), "Roll")
    assert "Quicksand" not in (await press(ref, "Refresh")).text
    await on_its_card("Set out", QUIET)
    await on_its_card("Enter", QUIET)
    assert "Boot room" in (await press(ref, "Refresh")).text
    await press(ref, "The room")
    assert ref.seen[-1].for_referee and "Boot room" in ref.seen[-1].text

    await do(ref, "Start a fight", foes="salter")
    assert "Salter" in screen(ref).text and "Start a fight" not in screen(ref).buttons
    await press(ref, "Run the fight")
    panel = ref.seen[-1]
    for _ in range(2):  # its traits
        await ref.pick(panel, "Salter")
    assert "No foe is left standing" in (await press(ref, "Refresh")).text
    await press(ref, "End the fight")
    await do(ref, "Loot", what="30c, Salt cellar (20c)")
    await ann.press(latest(ann, "Split the coins"), "Split the coins")
    await press(ref, "The room")
    for room in 2, 10, 11, 13:
        await on_its_card(f"North → {room}", QUIET)
    assert "A warm room" in heard(ann) and "13. Kitchen" in (await press(ref, "Refresh")).text
    assert "Quest: Bring back the sea" in screen(ref).text
    await press(ref, "The adventure")
    ending = await ref.pick(ref.seen[-1], "How it ends")
    await on_its_card("Show the treasure")
    await ann.press(latest(ann, "Split the coins"), "Split the coins")
    await ref.press(ending, "Finish: Bring back the sea")
    assert "Quest" not in (await press(ref, "Refresh")).text
    await press(ref, "Leave the dungeon")
    await do(ref, "Rest", safe="Yes")
    assert "Day 2" in screen(ref).text
    await press(ref, "End the session")

    recap = ann.seen[-1].text
    story = "Staithe", "Nan Sprat", "Quest done", "Salter", "Salt cellar", "200 coins"
    assert sorted(story, key=recap.index) == list(story) and recap.count("XP 0 → 1") == 2
    assert screen(ref) is ref.seen[-1] and "Start the session" in screen(ref).buttons
    assert {each for each in game.discord.used if each[0] == "/"} == {"/help", "/screen"}
    assert (await game.sheet(ann))["coins"] == 115


async def test_each_act_does_what_its_command_does(game, ref, party):
    ann, bob = party[:2]
    await ref.run("/screen")
    await do(ref, "Give xp")
    await do(ref, "Give xp", character="Osk")
    assert [(await game.sheet(each))["xp"] for each in (ann, bob)] == [1, 2]
    await press(ref, "Undo")
    assert (await game.sheet(bob))["xp"] == 1
    await do(ref, "Pass time", hours="2", minutes="30")
    assert "08:30" in screen(ref).text
    await do(ref, "Remind me", text="The tide", days="3")
    assert "The tide" in screen(ref).text and "The tide" not in heard(ann)
    await ref.pick(await press(ref, "Location"), "Old forest")
    assert "Old forest" in screen(ref).text
    game.rolls(QUIET)
    await do(ref, "Travel", terrain="road", to="Saltmere", distance="60")
    assert "36 miles to Saltmere" in screen(ref).text and "Travel on" in screen(ref).buttons
    await ref.pick(await press(ref, "Roll a table"), "Weather")
    assert "Reveal" in ref.seen[-1].buttons
    await ref.pick(await press(ref, "An NPC"), "Ogre")
    assert any(each.for_referee and "Ogre" in each.text for each in ref.seen[-2:])
    await do(ref, "Say", text="Halt! ||a bluff||", as_="Guard")
    assert "Guard" in ann.seen[-1].text and "Halt!" in ann.seen[-1].text
    await do(ref, "Say", text="You are watched", to="Bob (Osk)")
    assert "You are watched" in (await bob.press(latest(bob, "Open"), "Open")).text
    await do(ref, "Note", text="The guard lies", secret="Yes")
    await do(ref, "Harm", character="Maud")
    assert "Maud" in screen(ref).sections[1] and "What is owed" in screen(ref).buttons
    await do(ref, "New dungeon", name="Barrow", rooms="3")
    assert "Barrow" in ref.seen[-1].text
    await ann.run("/journal show")
    kept = "bluff", "watched", "guard lies", "Ogre", "Barrow"
    assert [each for each in kept if each in heard(ann)] == []


async def test_the_lore_and_a_search_are_at_hand(ref, party):
    await ref.run("/screen")
    await do(ref, "Add to the lore", name="Find the bell", kind="Quest", secret="It is a quillon")
    assert "Quest: Find the bell" in screen(ref).text and "bell" not in heard(party[0])
    await do(ref, "Find", words="quilon")
    assert ref.seen[-1].options[0] == "Find the bell"
    await press(ref, "Who is who")
    assert "Find the bell" in ref.seen[-1].options


async def test_the_party_splits_and_rejoins_from_the_screen(ref, party):
    await ref.run("/screen")
    await press(ref, "Split the party")
    await ref.pick(ref.seen[-1], "Maud")
    card = await press(ref, "Refresh")
    assert "The party is split" in card.text and "Maud" in card.text and "Osk" not in card.text
    await ref.press(card, "Rejoin here")
    assert "Osk" in screen(ref).text and "Rejoin here" not in screen(ref).buttons


async def test_the_journal_has_the_act_and_not_the_screen(ref, party):
    await ref.run("/screen")
    await do(ref, "Give xp")
    assert "The party gains 1 xp" in (await party[0].run("/journal show")).text


async def test_a_broken_night_is_settled_from_the_screen(game, ref, party):
    await ref.run("/screen")
    game.rolls(ENCOUNTER, 1)
    await do(ref, "Rest")
    assert screen(ref).buttons[1:3] == ["Does the rest count?", "The check"]
    await press(ref, "The check")
    assert "Start the encounter" in ref.seen[-1].buttons
    await press(ref, "Does the rest count?")
    await ref.press(ref.seen[-1], "The rest counts")
    assert "Does the rest count?" not in (await press(ref, "Refresh")).buttons


async def test_a_double_tap_acts_once(game, ref, party):
    card = await ref.run("/screen")
    (explore,) = [each for each in card.custom_ids if each.startswith("screen-act:explore")]
    game.rolls(QUIET, QUIET)  # the second is rolled, and dropped
    await ref.forge(explore)
    assert "already done" in (await ref.forge(explore)).text
    assert "06:10" in (await ref.press(card, "Refresh")).text


async def test_a_button_whose_moment_has_passed_does_nothing(ref, party):
    await ref.run("/encounter start foes:ogre")
    card = await ref.run("/screen")
    await ref.run("/encounter end")
    await ref.press(card, "End the fight")
    assert "nothing was done" in card.text and "Start a fight" in card.buttons


@pytest.mark.parametrize("hours", ["two", "1.5", "-1", "9" * 30])
async def test_a_bad_number_is_refused_and_the_form_comes_back(ref, hours):
    await ref.run("/screen")
    refusal = await do(ref, "Pass time", hours=hours, minutes="5")
    assert "“Hours” takes a whole number" in refusal.text
    form = await ref.press(refusal, "Edit and try again")
    await ref.submit(form, hours="1")
    assert "07:05" in ref.seen[-1].text


async def test_players_have_no_screen(ref, ann):
    card = await ref.run("/screen")
    assert card.for_referee and card not in ann.seen
    assert not (await ann.run("/screen")).buttons


def test_every_form_asks_for_all_that_its_command_needs():
    for act in acts.of_commands().values():
        options = acts.described(acts._commands()[act.does]).options
        asked = {each.option for each in act.asks}
        assert {name for name in options if options[name].required} <= asked <= set(options)
        assert len(asked) <= 5
