"""Nights and meals."""

import pytest


async def luck(game, player):
    return (await game.sheet(player))["luck"]


async def night(game, ref):
    """A quiet night's card, and the call that follows it."""
    game.rolls(1)
    return await ref.run("/rest party:true"), ref.channel.last


async def test_iron_rations_are_eaten(game, ref, ann):
    await game.give(ann)
    await ann.run("/item add name:Iron rations quantity:7")
    card, last = await night(game, ref)
    assert ("Iron rations 7 → 6" in card.text, last) == (True, card)


async def test_hungry_days_are_counted_until_a_meal(game, ref, ann):
    await game.give(ann)
    for told in "1 day", "2 days", "3 days":
        assert f"Maud: {told} without food" in (await night(game, ref))[0].text
        await ann.run("/party leave")
        await ann.run("/party join")
    await ann.run("/item add name:Bread")
    await night(game, ref)
    assert "1 day without food" in (await night(game, ref))[0].text


async def test_a_friends_food_spares_the_save_once(game, ref, ann, bob, party):
    await ann.run("/item drop name:Rations quantity:2")
    _, call = await night(game, ref)
    stale = call.copy()
    assert "Food to share: Osk, Pell and Wren" in call.text
    assert "no food to share" in (await ann.press(call, "Share food")).text
    await bob.press(call, "Share food")
    assert "Osk gives Maud 1 day of food\nRations 1 → 0" in ref.channel.last.text
    assert ("Maud: has eaten" in call.text, call.buttons) == (True, [])
    assert "has eaten or rolled" in (await party[2].press(stale, "Share food")).text
    assert "Maud: 1 day without food" in (await night(game, ref))[0].text


async def test_several_days_are_shared_or_made_up_from_other_items(game, ref, ann, bob):
    await game.give(ann, items=["Goat"])
    await game.give(bob, name="Osk", items=["Rations (9 days)"])
    await ref.press(await ref.run("/time pass days:4"), "They go hungry")
    call = ref.channel.last
    assert "hungry adventurer" in (await bob.press(call, "Eat something else")).text
    await ann.pick(await ann.press(call, "Eat something else"), "Goat")
    assert "to roll 3 saves" in call.text
    game.rolls(1)
    await ann.press(call, "Roll")
    await bob.pick(await bob.press(call, "Share food"), "Osk feeds Maud for 2 days")
    assert ("Rations 5 → 3" in ref.channel.last.text, call.buttons) == (True, [])


async def test_food_is_not_offered_for_want_of_sleep(game, ref, ann, party):
    await ann.run("/item drop name:Rations quantity:2")
    for days in "1 day", "2 days":
        for _ in range(3):
            await ref.run("/time pass hours:7")
        await ref.press(await ref.run("/time pass hours:3"), "They go hungry")
        dawn, call = ref.channel.messages[-2:]
        assert (f"{days} without rest" in dawn.text, "Food to" in call.text) == (True, False)


@pytest.mark.parametrize(
    ("minutes", "length", "waking"),
    [
        (16 * 60, "night", "Day 2, morning, 06:00"),
        (17 * 60, "night", "Day 2, morning, 07:00"),
        (24 * 60 - 10, "night", "Day 2, afternoon, 13:50"),
        (24 * 60 - 10, "week", "Day 8, afternoon, 13:50"),
    ],
)
async def test_a_night_is_at_least_eight_hours(ref, party, minutes, length, waking):
    await ref.run("/time pass", hours=minutes // 60, minutes=minutes % 60)
    assert waking in (await ref.run("/rest party:true safe:true", length=length)).text


@pytest.mark.parametrize(("answer", "gain"), [("The rest counts", 1), ("The night is lost", 0)])
async def test_an_encounter_comes_in_the_night(game, ref, ann, party, answer, gain):
    await ann.run("/character edit luck:0")
    game.rolls(6, 1)
    card = await ref.run("/rest party:true")
    (question,) = [each for each in ref.seen if "Does the rest count?" in each.text]
    assert ("Day 1, night, 02:00" in card.text, await luck(game, ann)) == (True, 0)
    assert "disturbed" in (await ann.run("/rest")).text
    await game.restart()
    stale = question.copy()
    await ref.press(question, answer)
    assert "That night is over" in (await ref.press(stale, "The rest counts")).text
    assert "Day 2, morning, 06:00" in (await ann.run("/time show")).text
    assert await luck(game, ann) == gain
    assert ("to roll" in (await ref.run("/waiting")).text) == (not gain)


async def test_a_disturbed_week_goes_on_with_no_second_check(game, ref, party):
    game.rolls(6, 1, 1)
    await ref.run("/rest party:true length:week")
    await ref.run("/explore")
    await ref.run("/time show")
    assert "Does the rest count?" in ref.seen[-1].text
    assert "Day 8, morning, 06:00" in (await ref.run("/rest party:true length:week")).text
    assert not ref.seen[-1].text.startswith("Check")


async def test_nobody_rests_in_a_fight_but_at_a_referees_word(game, server, ref, ann, party):
    await ann.run("/character edit luck:0")
    await ref.run("/encounter start foes:ogre")
    assert "encounter with Ogre is under way" in (await ann.run("/rest")).text
    await ann.run("/party leave")
    elsewhere = (await ann.at(server.channel("inn")).run("/rest")).text
    assert ("under way" in elsewhere, "Ogre" in elsewhere) == (True, False)
    assert "Luck 0 → 1" in (await ref.run("/rest character:Maud")).text
    await ref.run("/encounter end")
    assert "Luck 1 → 2" in (await ann.run("/rest")).text
