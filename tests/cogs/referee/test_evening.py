"""A whole evening, with a restart in the middle of the fight and no sheet edited by hand."""

from contextlib import contextmanager


async def test_an_evening(game, server, ref):
    discord = game.discord

    @contextmanager
    def inputs(expected):
        before = discord.inputs
        yield
        assert discord.inputs - before == expected

    players = ann, bob, cy, di = [server.member(name) for name in ("Ann", "Bob", "Cy", "Di")]
    for player, name in zip(players, ("Maud", "Osk", "Pell", "Wren"), strict=True):
        await player.run("/character new", name=name, trait="Big", weapon="Spear", random=True)
    await ref.run("/session start")
    await ref.run("/location go name:Ruined monastery")

    game.rolls(6, 1)
    check = await ref.run("/travel terrain:forest")
    with inputs(1):
        await ref.press(check, "Start the encounter")
    assert "Redcap 1, 2, 3" in ref.channel.last.text
    await ref.run("/encounter end")

    call = await ref.run("/call stakes:The stair gives way harm:injury")
    game.rolls(1, 1, 1, 4)
    for player in ann, bob, cy:
        await player.press(call, "Roll")
    await di.press(await di.press(call, "Roll"), "Spend 1 luck")
    assert call.text.count("Success") == 4

    with inputs(1):
        fight = await ref.run("/encounter start", foes="3 redcaps, ogre")
    with inputs(3):
        game.rolls(5)
        failure = await ann.press(fight, "Save")
        await ann.pick(await ann.press(failure, "Injury"), "Spear")
    with inputs(4):
        game.rolls(3, 6)
        failure = await di.pick(await di.press(fight, "Advantage"), "Big")
        await di.pick(await di.press(failure, "Injury"), "Big")
    panel = await ref.press(fight, "Referee")
    await ref.pick(panel, "Redcap 1", menu=0)
    game.rolls(2)
    open_save = await di.press(fight, "Save")

    await game.restart()

    await di.press(open_save, "Injury")
    await di.press(open_save, "Nothing fits")
    await di.press(open_save, "Confirm death")
    assert "Dead: Wren" in fight.text
    await di.press(open_save, "Roll me an adventurer")
    game.rolls(1)
    await di.press(fight, "Save")
    await ref.pick(panel, "Ogre", menu=-1)
    await ref.press(panel, "Defeat")
    summary = await ref.press(panel, "End the encounter")
    assert "Defeated: Ogre" in summary.text
    assert "Dead: Wren" in summary.text

    await ref.run("/coins split amount:40")
    await ref.run("/item give name:Spear to:Maud character:Wren")
    game.rolls(2)
    await ref.run("/rest party:true")
    recap = await ref.run("/session end")
    for told in "Wren dies of injury", "Defeated: Ogre":
        assert told in recap.text

    assert discord.inputs == 38
    assert "/character edit" not in discord.used
    sheets = [await game.sheet(player) for player in players]
    assert [(sheet["alive"], sheet["xp"], sheet["coins"]) for sheet in sheets] == [
        (True, 1, 10)
    ] * 4
    spears = [item["broken"] for item in sheets[0]["items"] if item["name"] == "Spear"]
    assert spears == [True, False]
    assert (await game.sheet(ref, "Wren"))["xp"] == 0
