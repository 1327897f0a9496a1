"""Play by post, where several things are open at once and people come back days later."""


async def test_each_harm_names_the_call_that_it_came_from(game, ref, ann, party):
    rockfall = await ref.run("/call stakes:Rockfall harm:injury")
    wolves = await ref.run("/call stakes:Wolves harm:exhaustion")
    game.rolls(6, 6)
    assert "Rockfall" in (await ann.press(rockfall, "Roll")).text
    await game.restart()
    assert "You have rolled for this one" in (await ann.press(rockfall, "Roll")).text
    assert "Injury (Rockfall)" in (await ann.press(wolves, "Roll")).text


async def test_only_a_night_that_was_had_already_is_pointed_out(ref, ann, bob, party):
    harm = await ann.run("/harm")
    await ref.run("/rest party:true safe:true")
    await ann.pick(harm, "Big")
    assert ["already" in (await each.run("/rest")).text for each in (ann, bob)] == [False, True]


async def test_a_refused_undo_says_whose_change_is_in_the_way(ref, ann, party):
    await ann.pick(await ref.run("/harm character:Maud"), "Big")
    refusal = (await ref.run("/undo")).text
    assert ("Maud's sheet" in refusal, "/undo player:Ann" in refusal) == (True, True)


async def test_a_dead_sheet_offers_a_new_start_only_until_there_is_one(game, ann, party):
    await ann.run("/character edit alive:false")
    await ann.press(await ann.run("/sheet"), "Roll me an adventurer")
    assert (await ann.run("/sheet character:Maud")).buttons == []


async def test_a_referee_who_rolls_for_someone_sees_the_dice(game, ref, party):
    menu = await ref.press(await ref.run("/call stakes:Rockfall"), "Roll")
    game.rolls(1)
    await ref.pick(menu, "Wren")
    assert menu.text == "Wren · Rockfall\nSuccess\nRolled 1; needed 2 or less\nLuck 2 · chance 1/3"
