async def rations(game, player):
    items = (await game.sheet(player))["items"]
    return sum(item["quantity"] for item in items if item["name"] == "Rations")


async def test_checks_are_secret_and_lead_on_by_clicks(game, ref, ann, party):
    await ref.run("/location go name:ruined")
    game.rolls(1, 4, 5, 1)
    checks = await ref.run("/explore turns:6")
    assert checks.private
    assert "06:30" in (await ann.run("/time show")).text
    stale = checks.copy()
    await ref.pick(checks, "Maud: Torches")
    await ref.pick(stale, "Osk: Torches")
    assert "Torches 6 → 5" in ref.channel.last.text
    assert "Maud" in ref.channel.last.text
    assert "Plainsong" in (await ref.press(checks, "Post the sign")).text
    assert "monastery" not in (await ann.run("/journal show")).text
    await ref.press(checks, "Start the encounter")
    await ref.press(stale, "Start the encounter")
    assert "3 foes stand" in ref.channel.last.text
    stale = checks.copy()
    game.rolls(2)
    await ref.press(checks, "Explore another turn")
    assert "moved on" in (await ref.press(stale, "Explore another turn")).text
    await ref.run("/time show")
    assert ref.seen[-1].text.count("rolled") == 4
    assert not any("rolled" in card.text for card in ann.seen if "Journal" not in card.text)


async def test_a_check_with_no_location_asks_for_one(game, ref, party):
    await ref.run("/location new", name="Mill", table="a; b; c; A cold wind; 2 rats; f")
    game.rolls(6, 4)
    check = await ref.run("/explore")
    await ref.pick(check, "Mill")
    assert (await ref.press(check, "Post it")).text == "A cold wind"
    await ref.submit(await ref.press(check, "Start the encounter"), foes="ghost")
    game.rolls(6, 5)
    await ref.press(await ref.run("/explore"), "Start the encounter")
    assert "Ghost, Rat 1 and Rat 2" in ref.channel.last.text


async def test_travel_warns_before_a_save_and_calls_it(game, ref, ann, party):
    game.rolls(1)
    await ref.run("/travel terrain:for", pace="known land")
    assert "24 miles" in ref.channel.last.text
    await ann.run("/rest")
    warning = await ref.run("/travel terrain:swamp")
    assert "Osk, Pell and Wren" in warning.text
    assert "14:00" in (await ann.run("/time show")).text
    stale = warning.copy()
    game.rolls(1)
    await ref.press(warning, "Travel anyway")
    assert ref.channel.last.pinged == set(party[1:])
    assert "moved on" in (await ref.press(stale, "Travel anyway")).text
    assert "30 miles" in (await ann.run("/time show")).text


async def test_a_forced_march_always_calls_for_a_save(game, ref, party):
    game.rolls(1)
    await ref.press(await ref.run("/travel terrain:road", pace="forced march"), "Travel anyway")
    assert ref.channel.last.pinged == set(party)
    game.rolls(6)
    await party[0].press(ref.channel.last, "Roll")
    assert "harm to settle" in (await party[0].run("/rest")).text
    assert "road, open" in (await ref.run("/travel terrain:lava")).text


async def test_a_day_without_food_or_rest_is_one_save(game, ref, ann, bob, party):
    await ann.run("/item drop name:Rations quantity:2")
    await ref.run("/time pass hours:7")
    await bob.run("/rest")
    for _ in range(2):
        await ref.run("/time pass hours:7")
    await ref.press(await ref.run("/time pass hours:3"), "They go hungry")
    dawn, call = ref.channel.messages[-2:]
    assert "Maud: 1 day without food, 1 day without rest" in dawn.text
    assert "Osk: Rations 2 → 1\n" in dawn.text
    assert call.pinged == set(party) - {bob}
    assert "Maud: to roll ·" in call.text
    assert "exhaustion" in call.text


async def test_time_in_safety_has_no_checks_and_may_be_fed(game, ref, ann, party):
    await ref.run("/time pass days:1")
    assert await rations(game, ann) == 1
    await ref.press(await ref.run("/time pass days:30"), "They are fed")
    assert (await rations(game, ann), ref.channel.last.text) == (1, "Day 32, morning, 06:00")
    assert (await ref.run("/time pass")).private
    assert "check" not in (await ref.run("/journal show")).text


async def test_a_party_rest_runs_to_dawn_with_one_check(game, ref, ann, bob, party):
    for player in ann, bob:
        await player.run("/character edit luck:0")
    await bob.run("/harm")
    assert "Only a referee" in (await ann.run("/rest party:true")).text
    game.rolls(1, 3)
    await ref.run("/travel terrain:road")
    card = await ref.run("/rest party:true")
    assert "Day 2, morning, 06:00" in card.text
    assert "Osk: has harm to settle" in card.text
    assert [(await game.sheet(player))["luck"] for player in (ann, bob)] == [1, 0]
    assert ref.channel.last is card
    await ref.run("/rest party:true safe:true")
    assert await rations(game, ann) == 1
    game.rolls(1)
    assert "Check" in (await ref.run("/travel terrain:road")).text


async def test_a_hungry_week_calls_a_save_for_each_day(game, ref, ann, party):
    await ann.run("/character edit", traits="Big (lost), Quick (lost)")
    game.rolls(1)
    await ref.run("/rest party:true length:week")
    call, choices = ref.channel.messages[-2:]
    assert "Maud: to roll 5 saves" in call.text
    stale = call.copy()
    game.rolls(1, 1)
    for card in stale, stale, call:
        await ann.press(card, "Roll")
    assert "Maud: to roll 3 saves" in call.text
    await ann.pick(choices, "Quick")
    assert "Everyone has chosen" in choices.text


async def test_house_rules(game, ref, ann, party):
    await ref.run(
        "/campaign rules", **{"useful-traits": True}, units="km", terrain="ice", distance=5
    )
    await ann.run("/character edit", luck=1, traits="Big, Quick (lost)")
    assert "Luck stays 1" in (await ann.run("/rest")).text
    game.rolls(1)
    await ref.run("/travel terrain:ice")
    assert "5 km" in ref.channel.last.text
    assert (await ref.run("/campaign rules terrain:ice")).private


async def test_a_session_gives_xp_once_and_is_recalled(game, ref, ann, party):
    await ref.run("/session start")
    assert (await ref.run("/session start")).private
    await ann.run("/note text:We owe the ferryman")
    await ann.run("/note text:A slip of the pen")
    await ann.run("/undo")
    await ref.run("/xp party:true amount:2")
    recap = await ref.run("/session end")
    assert ("ferryman" in recap.text, "slip" in recap.text) == (True, False)
    choices = ref.channel.last
    assert (await ref.run("/session end")).private
    assert (await party[1].pick(choices, "Alert", menu=0)).private
    await ann.pick(choices, "Alert", menu=0)
    sheet = await game.sheet(ann)
    assert (sheet["xp"], sheet["luck"], sheet["traits"][-1]["name"]) == (0, 3, "Alert")
    start = await ref.run("/session start")
    assert ("Session 2" in start.text, "ferryman" in start.text) == (True, True)
    assert "ferryman" not in (await ref.run("/session end")).text


async def test_a_board_keeps_up_and_its_loss_breaks_nothing(game, server, ref, ann, party):
    board = await ref.at(server.channel("board")).run("/party pin")
    await game.restart()
    await ann.run("/coins add amount:7")
    assert "coins 7" in board.text
    edits = board.edits
    await ann.run("/item add name:Pebble")
    assert board.edits == edits
    board.delete()
    await ann.run("/coins add amount:1")
    asked = len(game.discord.requests)
    assert "Coins 8 → 9" in (await ann.run("/coins add amount:1")).text
    assert len(game.discord.requests) == asked + 1
    ref.channel.bot_may_post = False
    assert "Send Messages" in (await ref.run("/party pin")).text


async def test_the_clock_speaks_in_everyday_words(ref):
    assert "afternoon, 14:00" in (await ref.run("/time pass hours:8")).text
    assert "evening from 14:00" in (await ref.run("/time show")).text
    assert "evening, 18:00" in (await ref.run("/time pass hours:4")).text


async def test_empty_turns_are_not_listed_and_can_be_undone(game, ref, ann, party):
    before = (await ann.run("/journal show")).text
    game.rolls(1, 4, 2, 3)
    for _ in range(4):
        await ref.run("/explore")
    assert (await ann.run("/journal show")).text == before
    journal = (await ref.run("/journal show")).text
    assert (journal.count("check"), "06:20: 4, a supply" in journal) == (1, True)
    await ref.run("/undo")
    assert "06:30" in (await ann.run("/time show")).text


async def test_a_recap_tells_what_happened(game, ref, ann, bob, party):
    await ref.run("/session start")
    call = await ref.run("/call stakes:The stair gives way harm:injury character:Maud")
    game.rolls(6, 1)
    await ann.pick(await ann.press(call, "Roll"), "Big")
    await bob.run("/save reason:the leap")
    await bob.run("/item add name:Silver mitre")
    for _ in range(2):
        await ref.run("/rest party:true safe:true")
    short = await ref.run("/session end")
    assert "Osk gains Silver mitre" in short.text and "The stair gives way" in short.text
    recap = (await ann.press(short, "The whole story")).text
    assert [line[2:] for line in recap.splitlines() if line.startswith("•")] == [
        "The referee calls for a save: The stair gives way",
        "Maud suffers injury (The stair gives way): Big is crossed out",
        "Osk faces danger: the leap",
        "Osk gains Silver mitre",
        "The party rests for a night, 2 times",
    ]
