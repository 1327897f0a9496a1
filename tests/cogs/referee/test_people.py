"""Followers, allies, named foes, and what is said in secret."""

import pytest


def everything(member):
    return str([(card.payload, card.files) for card in member.seen])


async def test_a_follower_is_paid_fed_and_takes_no_share(game, ref, ann):
    await game.give(ann, coins=4, items=[{"name": "Rations", "quantity": 5}, "Lantern"])
    card = await ann.run("/party hire name:Bram wage:3 traits:Strong")
    assert "already" in (await ann.run("/party hire name:bram")).text
    await ann.run("/item give name:ration to:Bram")
    await ann.run("/item give name:Lantern to:Bram")
    await ann.run("/coins stash amount:1")
    dawn = (await ref.run("/time pass days:2")).text
    assert "paid 1c from the stash; paid 3c by Maud; is owed 2 coins" in dawn
    assert "eats 1 day of their own food; eats 1 day of Maud's food" in dawn
    assert "Coins 0 → 9" in (await ann.run("/coins split amount:9")).text
    card = await ann.pick(await ann.run("/party show"), "Bram")
    await ann.pick(card, "Lantern")
    await ann.run("/item give name:ration to:Bram")
    assert "To the stash: Rations" in (await ann.run("/party dismiss name:Br")).text
    await ann.run("/undo")
    assert "Bram (follower): Strong" in (await ann.run("/party show")).text


async def test_a_follower_answers_calls_starves_and_leaves_a_pack(game, ref, ann, bob):
    await game.give(ann, items=["Rope"])
    card = await ann.run("/party hire", name="Dobbin", traits="Strong, Tough")
    assert "Only the party" in (await bob.press(card, "Roll a save")).text
    await ann.run("/item give name:Rope to:Dobbin")
    game.rolls(2, 3, 1, 6, 6)
    await ref.run("/call")
    assert "Dobbin: Success, rolled 2 against traits 2" in ann.seen[-1].text
    assert "Strong is crossed out" in (await ref.run("/call character:Dobbin harm:injury")).text
    warning = await ref.run("/time pass days:4")
    assert "Maud and Dobbin" in warning.text
    await ref.press(warning, "They go hungry")
    assert "Dobbin dies" in everything(ann)
    assert "Rope" in (await ann.run("/party stash")).text


async def test_followers_and_allies_fight_and_the_panel_rolls_morale(game, ref, ann):
    await game.give(ann)
    await ann.run("/party hire name:Bram traits:Strong")
    await ref.run("/encounter start foes:2 redcaps")
    await ref.run("/encounter add foes:Warden 2hd allies:true")
    fight = await ref.run("/encounter harm foe:Warden")
    card = await ann.pick(fight, "Bram")
    await ann.pick(card, "Strong")
    assert "Bram (follower): ~~Strong~~ (crossed out)\nWarden · hurt ×1 (allied)" in fight.text
    await ann.press(card, "Harm kills them")
    panel = await ref.press(fight, "Referee")
    game.rolls(6, 6, 1, 2)
    await ref.press(panel, "Reaction")
    assert "Friendly" in panel.text
    await ref.press(panel, "Morale")
    assert "They scatter" in panel.text
    await ref.press(panel, "All flee")
    assert "No foe stands" in fight.text and "Bram (follower)" not in fight.text
    assert "Warden · hurt ×1 (allied)" in fight.text
    assert "rests" in (await ann.run("/rest")).text
    await ann.run("/journal show")
    assert "scatter" not in everything(ann)


async def test_a_named_foe_keeps_its_wounds_and_stays_dead(game, ref, ann):
    await ref.run("/npc new", name="Grist", traits="Cunning, Scary", gear="Key")
    await ref.run("/npc new name:Lump hd:1")

    async def meet(*blows):
        first = (await ref.run("/encounter start", foes="Grist, Lump")).text
        for name in blows:
            await ref.run("/encounter harm", foe=name)
        await ref.run("/encounter end")
        return first

    panel = await ref.press(await ref.run("/encounter start foes:Grist"), "Referee")
    await ref.pick(panel, "Grist", menu=-1)
    await ref.press(panel, "One of a kind")
    await ref.run("/encounter end")
    await meet("Grist", "Lump", "Lump")
    assert "Lump\nGrist · hurt ×1" in await meet("Grist", "Grist")
    assert "Defeated: Grist" in await meet()
    assert "Key ×2" not in (await ref.run("/party stash")).text
    await ref.press(await ref.run("/npc show name:Grist"), "Make whole")
    assert "Grist and Lump" in await meet("Grist")
    fight = await ref.run("/encounter start foes:Grist")
    await ref.press(ref.seen[-1], "That was another one")
    assert "hurt" not in fight.text
    await ann.run("/journal show")
    assert "Cunning" not in everything(ann)


async def test_what_has_come_in_a_pair_is_not_one_of_a_kind(ref):
    await ref.run("/npc new name:Picket traits:Alert")
    for foes in "2 pickets", "Picket", "Picket":
        assert "hurt" not in (await ref.run("/encounter start", foes=foes)).text
        await ref.run("/encounter harm", foe="Picket 1")
        await ref.run("/encounter end")


@pytest.mark.parametrize("marked", [False, True])
async def test_a_prepared_foe_arrives_alive_unless_it_is_one_of_a_kind(ref, marked):
    await ref.run("/npc new", name="Cave bear", traits="Big", wants="Honey")
    await ref.run("/encounter start", foes="Cave bear")
    for _ in range(2):
        fight = await ref.run("/encounter harm foe:bear")
    if marked:
        panel = await ref.press(fight, "Referee")
        await ref.pick(panel, "Cave bear")
        await ref.press(panel, "One of a kind")
    await ref.run("/encounter end")
    again = await ref.run("/encounter start", foes="a cave bear")
    assert ("Defeated: Cave bear" in again.text) is marked


async def test_loot_comes_from_a_table(game, ref, ann):
    game.rolls(1, 2, 3, 4)
    assert (await ref.run("/loot what:treasure")).private
    assert "9 coins" in ann.seen[-1].text


async def test_a_secret_note_is_recalled_to_referees_alone(ref, ann):
    assert "Only a referee" in (await ann.run("/note text:Mine secret:true")).text
    await ref.run("/note text:The abbot lies secret:true")
    await ref.run("/session start")
    notes = ref.seen[-1]
    assert notes.private and "The abbot lies" in notes.text
    await ref.pick(notes, "The abbot lies")
    assert "None is left" in notes.text
    for line in "/undo", "/undo", "/session end":
        await ref.run(line)
    await ann.run("/journal export")
    assert "abbot" not in everything(ann)


async def test_voices_and_whispers(game, ref, ann, bob):
    await game.give(ann)
    assert (await ann.run("/say text:Hello")).text == "Maud says\nHello"
    assert (await ref.run("/say text:Rain falls.")).text == "Rain falls."
    assert (await ref.run("/say text:Halt as:A guard")).text == "A guard says\nHalt"
    assert "Ann's character" in (await bob.run("/say text:Oops as:Maud")).text
    assert (await ann.run("/say", text="Trust nobody", to=bob)).private
    sealed = next(card for card in bob.seen if "Open" in card.buttons)
    assert sealed.pinged == {bob}
    await game.restart()
    assert "sealed for Bob" in (await ref.press(sealed, "Open")).text
    assert (await bob.press(sealed, "Open")).text == "Maud whispers\nTrust nobody"
    for line in "/journal export", "/campaign export":
        await ref.run(line)
    await ref.run("/undo", player=ann)
    assert "Trust nobody" not in everything(ref)
    assert "taken back" in (await bob.press(sealed, "Open")).text


async def test_a_follower_saves_on_a_forced_march_and_after_a_day_without_rest(game, ref, ann):
    await game.give(ann, items=[{"name": "Rations", "quantity": 9}])
    await ann.run("/party hire", name="Bram", traits="Strong, Tough, Big")
    warning = await ref.run("/travel", terrain="road", pace="forced march")
    assert "A forced march calls for a save from Maud and Bram" in warning.text
    game.rolls(6, 1)
    await ref.press(warning, "Travel anyway")
    assert "Strong is crossed out" in ann.seen[-1].text
    await ann.run("/party hire name:Fresh")
    warning = await ref.run("/travel terrain:road")
    assert "without rest calls for a save from Maud and Bram." in warning.text
    game.rolls(1, 1)
    await ref.press(warning, "Travel anyway")
    assert "Bram: Success" in ann.seen[-1].text and "Fresh" not in ann.seen[-1].text
    warning = await ref.run("/travel terrain:road")
    assert "food or rest calls for a save from Maud and Bram." in warning.text
    game.rolls(6, 1, 1, 1)
    await ref.press(warning, "Travel anyway")
    dawn = next(card.text for card in ann.seen if "At dawn" in card.text)
    assert "1 day without rest; Failure" in dawn and "Tough is crossed out" in dawn


async def test_a_follower_is_named_in_harm_and_save_and_on_the_panel(game, ref, ann, bob):
    await game.give(ann)
    await ann.run("/party hire", name="Bram", traits="Strong, Tough")
    assert "Only the party" in (await bob.run("/harm character:Bram")).text
    assert "Strong is crossed out" in (await ref.run("/harm character:Bram")).text
    game.rolls(1)
    assert "needed 1\nTraits 1" in (await ann.run("/save character:Bram")).text
    panel = await ref.press(await ref.run("/encounter start foes:ogre"), "Referee")
    await ref.pick(panel, "Bram")
    assert "Tough is crossed out" in ann.seen[-1].text
    assert "Bram dies" in (await ann.run("/harm character:Bram")).text


async def test_a_hired_npc_has_its_traits_once_a_referee_says_so(game, ref, ann):
    await game.give(ann)
    await ref.run(
        "/npc new",
        name="Dab",
        traits="Quick, Shy",
        description="An heir",
        wants="Go Home",
        gear="A Locket",
    )
    dab, other = [await ann.run("/party hire", name=name) for name in ("Dab", "Wat")]
    assert (dab.text.replace("Dab", "Wat"), dab.buttons) == (other.text, other.buttons)
    assert "Only a referee" in (await ann.press(dab, "Use the NPC's traits")).text
    assert (await ref.press(other, "Use the NPC's traits")).private
    await ref.press(dab, "Use the NPC's traits")
    assert "Traits Quick, Shy\n" in dab.text
    await ann.run("/party dismiss name:Dab")
    assert "Traits Quick, Shy\n" in (await ref.run("/party hire name:dab")).text
    assert not [word for word in ("heir", "Home", "Locket") if f" {word}" in everything(ann)]
