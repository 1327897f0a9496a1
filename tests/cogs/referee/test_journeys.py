"""Light, reminders on the game's clock, and journeys."""


async def test_the_last_light_goes_out_with_a_warning(game, ref, ann, bob):
    assert "light" not in (await ann.run("/time show")).text.lower()
    await game.give(ann, items=["Torch", {"name": "Lantern", "broken": True}])
    await game.give(bob, name="Osk", items=["Rope"])
    assert "Light: Maud ×1\n" in (await bob.run("/time show")).text
    game.rolls(4)
    check = await ref.run("/explore")
    assert "Nobody has a light" not in check.text
    await ref.pick(check, "Maud: Torch")
    for card in check, ref.channel.last, await bob.run("/time show"):
        assert "Nobody has a light" in card.text


async def clock(player):
    return (await player.run("/time show")).text


async def test_a_journey_counts_down_by_clicks(game, ref, ann, party):
    assert "add “distance”" in (await ref.run("/travel terrain:road to:Old forest")).text
    game.rolls(1, 1, 1)
    card = await ref.run("/travel terrain:road to:Old forest distance:30")
    assert "6 miles to Old forest" in ref.channel.last.text
    stale = card.copy()
    await game.restart()
    await ref.press(card, "Travel on")
    assert "This will cost a save" in card.text
    await ref.press(card, "Camp")
    assert "moved on" in (await ref.press(stale, "Camp")).text
    await ref.press(ref.seen[-2], "Travel on")
    assert "reaches Old forest" in ref.channel.last.text
    assert "Day 2, morning, 08:00" in await clock(ann)
    assert "so far: 30 miles" in await clock(ann)
    game.rolls(6, 1)
    card = await ref.run("/explore")
    assert ("Old forest" in card.text, "Travel on" in card.buttons) == (True, False)


async def test_short_legs_add_up_in_distance_and_in_strain(game, ref, ann, party):
    for _ in range(8):
        game.rolls(1)
        await ref.run("/travel terrain:swamp hours:1")
    assert "so far: 6 miles" in await clock(ann)
    game.rolls(1, 1)
    await ref.press(await ref.run("/travel terrain:swamp hours:1"), "Travel anyway")
    assert ref.channel.last.pinged == set(party)
    assert "Check" in (await ref.run("/travel terrain:swamp hours:7")).text
    assert "cost a save" in (await ref.run("/travel terrain:swamp hours:1")).text


async def test_a_reminder_stops_exploring_repeats_and_stays_secret(game, ref, ann, party):
    assert "No time" in (await ref.run("/time remind text:Patrol")).text
    plans = await ref.run("/time remind text:Patrol turns:2 repeat:true")
    game.rolls(1, 1)
    await ref.run("/explore turns:6")
    assert ("Patrol" in ref.seen[-1].text, "06:20" in await clock(ann)) == (True, True)
    await ref.run("/time pass hours:1")
    assert "3 times" in ref.seen[-1].text
    await ann.run("/journal show")
    assert not any("Patrol" in each.text for each in [*ann.seen, ref.channel.last])
    await ref.pick(plans, "Patrol")
    assert "Nothing is planned" in plans.text


async def test_a_reminder_stops_a_leg_which_then_has_its_one_check(game, ref, ann, party):
    await ref.run("/time remind text:Storm hours:3")
    halt = await ref.run("/travel terrain:road")
    assert ("Storm" in ref.seen[-1].text, "9 miles" in ref.channel.last.text) == (True, True)
    game.rolls(1)
    await ref.press(halt, "Travel on")
    assert "14:00\nTravelled so far: 24 miles" in await clock(ann)


async def test_reminders_stop_a_rest_which_still_has_one_check(game, ref, ann, party):
    await ann.run("/character edit luck:0")
    for hours in 18, 22:
        await ref.run(f"/time remind text:Wolves hours:{hours}")
    assert "00:00" in (await ref.run("/rest party:true")).text
    game.rolls(1)
    await ref.press(ref.seen[-1], "Rest on")
    assert (await game.sheet(ann))["luck"] == 0
    await ref.run("/time show")
    assert "Day 2, morning, 06:00" in (await ref.press(ref.seen[-1], "Rest on")).text
    assert (await game.sheet(ann))["luck"] == 1


async def test_time_that_a_reminder_cuts_in_two_is_still_a_rest(game, ref, ann, party):
    game.rolls(1, 1)
    await ref.run("/travel terrain:road")
    await ref.run("/time remind text:Bells hours:4")
    assert "18:00" in (await ref.run("/time pass hours:8")).text
    await ref.press(ref.seen[-1], "Let it pass")
    assert "Check" in (await ref.run("/travel terrain:road hours:1")).text
