import asyncio

import pytest

from rules import limits


async def test_the_panel_harms_rolls_for_and_removes_foes(game, ref, party):
    fight = await ref.run("/encounter start", foes="2 redcaps, ogre")
    assert "Redcap 1, Redcap 2 and Ogre" in fight.text
    panel = await ref.press(fight, "Referee")
    assert panel.private
    stale = panel.copy()
    await ref.pick(panel, "Redcap 1", menu=0)
    await ref.pick(stale, "Redcap 1", menu=0)
    assert "Redcap 1 · hurt ×1" in fight.text
    await ref.pick(panel, "Ogre", menu=-1)
    await ref.pick(panel, "Tough")
    assert "~~Tough~~" in panel.text
    game.rolls(4, 4, 3)
    await ref.press(panel, "Roll its save")
    assert "Ogre saves: Failure, rolled 4 against traits 3" in panel.text
    assert "Ogre saves: Failure" in fight.text
    await ref.press(panel, "With advantage")
    assert "Ogre saves: Success" in fight.text
    assert not {"Tough", "Scary", "Sneaky"} & set(fight.text.replace(",", " ").split())
    await ref.press(panel, "Flee")
    await ref.pick(panel, "Redcap 2", menu=-1)
    await ref.press(panel, "Defeat")
    assert "Defeated: Redcap 2\nFled: Ogre" in fight.text
    await ref.pick(panel, "Ogre", menu=-1)
    await ref.press(panel, "Bring back")
    await ref.press(panel, "All foes")
    await ref.submit(await ref.press(panel, "Add foes"), foes="redcap")
    assert "Redcap 3" in fight.text
    summary = await ref.press(panel, "End the encounter")
    assert "Defeated: Redcap 2" in summary.text
    assert "Dagger" in ref.seen[-1].text
    assert fight.buttons == []


async def test_a_foe_falls_when_harm_finds_nothing(ref, party):
    await ref.run("/encounter start", foes="Red, Redcap")
    assert "Red is hurt" in (await ref.run("/encounter harm foe:red")).text
    assert "Red falls" in (await ref.run("/encounter harm foe:red")).text
    assert await ref.complete("/encounter harm", "foe") == ["Redcap"]
    assert await ref.complete("/encounter add", "foes", "ogre, 2 redc") == ["ogre, 2 Redcap"]


async def test_a_double_tap_rolls_once_while_others_still_can(game, ref, ann, bob, party):
    fight = await ref.run("/encounter start foes:ogre")
    stale = fight.copy()
    game.rolls(1, 2, 2)
    await asyncio.gather(*(ann.press(stale, "Save") for _ in range(5)))
    await bob.press(stale, "Save")
    assert game.scripted.faces == [2]
    await ann.press(fight, "Save")
    assert fight.text.count("Success, rolled 2") == 2


async def test_advantage_comes_from_a_private_menu_of_useful_things(game, ref, ann, party):
    await ann.pick(await ann.run("/harm"), "Big")
    fight = await ref.run("/encounter start foes:ogre")
    menu = await ann.press(fight, "Advantage")
    assert menu.private
    assert menu.options == ["Quick", "Torches", "Rations", "Shield", "A friend's help"]
    stale = menu.copy()
    game.rolls(5, 2)
    await ann.pick(menu, "Quick")
    await ann.pick(stale, "Shield")
    assert "Success, rolled 5 and 2" in fight.text


async def test_the_referee_injures_or_rolls_for_an_adventurer(game, ref, bob, party):
    fight = await ref.run("/encounter start foes:ogre")
    panel = await ref.press(fight, "Referee")
    stale = panel.copy()
    await ref.pick(panel, "Osk")
    await ref.pick(stale, "Osk")
    assert "1 harm to settle" in fight.text
    await bob.pick(await bob.press(fight, "Choose"), "Big")
    assert "~~Big~~" in fight.text and "Choose" not in fight.buttons
    game.rolls(1)
    await ref.pick(await ref.press(fight, "Save"), "Wren")
    assert "Success" in fight.text


async def test_players_are_kept_off_the_referees_buttons(ref, ann, server, party):
    fight = await ref.run("/encounter start foes:ogre")
    assert "Only a referee" in (await ann.press(fight, "Referee")).text
    assert "Roll me an adventurer" in (await server.member("Ed").press(fight, "Save")).buttons
    await ann.run("/party leave")
    assert "/party join" in (await ann.press(fight, "Save")).text


async def test_two_channels_do_not_mix(game, server, ref, ann, party):
    there = ref.at(server.general.thread())
    first = await ref.run("/encounter start foes:ogre")
    assert (await ref.run("/encounter start foes:rat")).private
    await there.run("/encounter start foes:rat")
    second = await there.run("/encounter add foes:bat")
    game.rolls(1)
    await ann.press(first, "Save")
    assert ["Bat" in card.text for card in (first, second)] == [False, True]
    assert ["Success" in card.text for card in (first, second)] == [True, False]
    await there.run("/encounter end")
    assert (first.buttons[0], second.buttons) == ("Save", [])
    moved = await there.press(await there.run("/encounter show"), "Move here: Ogre")
    assert moved.channel is there.channel


async def test_show_brings_the_card_down_and_undo_brings_a_fight_back(ref, ann, party):
    old = await ref.run("/encounter start foes:ogre")
    new = await ann.run("/encounter show")
    await ref.pick(await ref.press(new, "Referee"), "Ogre", menu=0)
    assert ("further down" in old.text, "hurt ×1" in new.text) == (True, True)
    await ref.run("/encounter end")
    await ref.run("/undo")
    assert "hurt ×1" in ref.channel.last.text


async def test_twelve_against_thirty_fit_on_one_card(game, server, ref):
    players = [server.member(f"Player {n}") for n in range(12)]
    for n, player in enumerate(players):
        await game.give(
            player, name=f"Adventurer number {n}", traits=["Resolute", "Deceptive", "Big"]
        )
    fight = await ref.run("/encounter start", foes="14 redcaps, 10 skeleton archers 2hd, 6 ogres")
    for player in players:
        game.rolls(6)
        await player.press(await player.press(fight, "Save"), "Injury")
    panel = await ref.press(fight, "Referee")
    await ref.pick(panel, "Ogre 6", menu=1)
    assert "Ogre 6 · hurt ×1" in fight.text
    assert fight.text.count("Failure") == 12
    assert "Next page" not in fight.buttons + panel.buttons


async def test_the_largest_fight_is_paged(game, server, ref):
    for n in range(limits.PARTY):
        await game.give(server.member(f"P{n}"), name=f"{n}".ljust(limits.NAME, "*"))
    fight = await ref.run("/encounter start", foes=f"{limits.FOES} {'_' * limits.NAME}")
    assert "Next page" in fight.buttons
    panel = await ref.press(fight, "Referee")
    first = len(panel.options)
    await ref.press(panel, "Next page")
    assert first + len(panel.options) == 3 * limits.FOES + limits.PARTY
    assert len((await ref.run("/call")).pinged) > 10
    assert "limit is 100" in (await ref.run("/encounter add foes:rat")).text


async def test_moves_are_posted_where_the_card_cannot_be_edited(game, ref, ann, party):
    ref.channel.bot_may_see = False
    fight = await ref.run("/encounter start foes:ogre")
    await ref.pick(await ref.press(fight, "Referee"), "Ogre", menu=0)
    assert ref.channel.last.text == "Ogre is hurt"
    game.rolls(1, 1)
    await ann.pick(await ann.press(fight, "Advantage"), "A friend")
    assert "advantage from a friend" in ref.channel.last.text


async def test_a_likely_slip_in_a_foes_name_is_pointed_out_in_private(ref):
    await ref.run("/encounter start foes:orge")
    assert (ref.seen[-1].private, "Did you mean Ogre?" in ref.seen[-1].text) == (True, True)


@pytest.mark.parametrize("seen", [True, False])
async def test_only_the_referee_sees_what_a_foe_saves_against(game, ref, ann, seen):
    ref.channel.bot_may_see = seen
    fight = await ref.run("/encounter start foes:ogre")
    panel = await ref.press(fight, "Referee")
    await ref.pick(panel, "Ogre", menu=-1)
    game.rolls(5)
    await ref.press(panel, "Roll its save")
    for card in fight if seen else ref.channel.last, await ann.run("/journal show"):
        assert "Ogre saves: Failure" in card.text
        assert not {"traits", "chance", "rolled"} & set(card.text.split())
    assert "rolled 5 against traits 4" in (await ref.run("/journal show")).text


async def test_a_blow_for_a_fallen_foe_lands_on_no_other(ref):
    await ref.run("/encounter start", foes="10 goblins, rat, giant rat")
    said = [(await ref.run("/encounter harm", foe="goblin 1")).text for _ in range(3)]
    assert "Goblin 1 is hurt" in said[0] and "Goblin 1 falls" not in said[0]
    assert "Goblin 1 falls" in said[1]
    fight = ref.channel.last
    assert "Goblin 1 is already defeated" in said[2]
    panel = await ref.press(fight, "Referee")
    await ref.pick(panel, "Rat", menu=-1)
    await ref.press(panel, "Flee")
    assert "Rat has already fled" in (await ref.run("/encounter harm foe:rat")).text
    assert "could be Goblin 2, " in (await ref.run("/encounter harm foe:goblin")).text
    assert "hurt ×" not in fight.text


async def test_a_name_with_a_comma_is_completed_and_met(ref):
    await ref.run("/npc new", name="Ant, Giant", hd=4)
    assert "2-8 Ant, Giant" in await ref.complete("/encounter start", "foes", "2-8 Ant, G")
    await ref.run("/encounter start", foes="2 Ant, Giant, 2 drowned monks")
    assert "Drowned monk 1 is hurt" in (await ref.run("/encounter harm", foe="monk 1")).text
    assert "Ant, Giant 2 is hurt" in (await ref.run("/encounter harm", foe="ant 2")).text
