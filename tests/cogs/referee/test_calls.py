import asyncio
from itertools import permutations

import pytest


def line_of(card, name):
    return next(line for line in card.text.splitlines() if line.startswith(name))


async def test_a_call_pings_the_party_and_gathers_what_follows(game, ref, party):
    ann, bob, cy, di = party
    await di.run("/party leave")
    call = await ref.run("/call stakes:The bridge gives way")
    assert call.pinged == {ann, bob, cy}
    game.rolls(2, 6, 1, 5)
    await ann.press(call, "Roll")
    await bob.press(call, "Advantage")
    failure = await cy.press(call, "Roll")
    assert "Maud: Success\nrolled 2 against luck 2, chance 1/3\n" in call.text
    assert "Osk: Success\nrolled 6 and 1" in call.text
    assert call.buttons == []
    await cy.press(failure, "Injury")
    assert "injury to settle" in line_of(call, "Pell")
    await cy.pick(failure, "Quick")
    assert "Quick is crossed out" in line_of(call, "Pell")


async def test_named_harm_is_a_debt_at_once(game, ref, ann, party):
    call = await ref.run("/call harm:exhaustion character:Maud")
    game.rolls(6)
    failure = await ann.press(call, "Roll")
    assert failure.options == ["Big", "Quick", "Shield"]
    await ann.press(failure, "Spend 1 luck")
    assert line_of(call, "Maud").startswith("Maud: Success")


async def test_each_player_rolls_once_and_only_if_called(game, ref, ann, bob, party):
    call = await ref.run("/call")
    stale = call.copy()
    assert (call.buttons, call.options) == (["Roll", "Advantage", "Referee"], [])
    assert (await ann.press(call, "Referee")).options == []
    panel = await ref.press(call, "Referee")
    await ref.pick(panel, "Maud", "Pell")
    assert panel.for_referee and "Yet to roll: Maud and Pell" in panel.text
    assert "not one of those called" in (await bob.press(stale, "Roll")).text
    game.rolls(1)
    await asyncio.gather(*(ann.press(stale, "Roll") for _ in range(5)))
    assert call.text.count("rolled") == 1
    await ref.press(panel, "Close")
    assert line_of(call, "Pell") == "Pell: did not roll"


async def test_a_referee_rolls_for_someone_absent(game, ref, party):
    call = await ref.run("/call")
    menu = await ref.press(call, "Roll")
    stale = menu.copy()
    game.rolls(1)
    await ref.pick(menu, "Wren")
    assert "rolled already" in (await ref.pick(stale, "Wren")).text
    assert "Success" in line_of(call, "Wren")


@pytest.mark.parametrize("order", list(permutations(range(4)))[::4])
async def test_simultaneous_rolls_all_show_in_whatever_order_edits_land(game, ref, party, order):
    game.discord.deadline = 30
    call = await ref.run("/call")
    stale = call.copy()
    game.rolls(1, 1, 1, 1)
    held = [game.discord.hold("update") for _ in party]
    presses = asyncio.gather(*(player.press(stale, "Roll") for player in party))
    for each in held:
        await each.arrived.wait()
    for at in order:
        edits = call.edits
        held[at].release()
        while call.edits == edits:  # noqa: ASYNC110
            await asyncio.sleep(0.001)
    await presses
    assert call.text.count("Success") == 4


async def test_waiting_lists_nudges_and_brings_cards_back(game, ref, ann, bob, party):
    assert "Nobody" in (await ref.run("/waiting")).text
    call = await ref.run("/call stakes:Rockfall character:Osk")
    game.rolls(6)
    await ann.run("/save reason:the leap")
    await game.restart()
    waiting = await ref.run("/waiting")
    assert f"/{call.channel.id}/{call.id}" in line_of(waiting, "Osk")
    assert "the leap" in line_of(waiting, "Maud")
    assert (await ref.press(waiting, "Nudge them")).pinged == {ann, bob}
    assert (await ref.press(waiting, "Nudge them")).private
    again = await bob.press(await bob.run("/waiting"), "Answer mine")
    game.rolls(1)
    await bob.press(again, "Roll")
    await ref.press(await ref.pick(waiting, "Maud"), "Other")
    call = await ref.run("/call")
    game.rolls(1, 1)
    which = await ann.run("/save reason:the ledge")
    assert "has yet to roll" in which.text
    await ann.pick(which, "A separate save")
    waiting = await ref.run("/waiting")
    assert "Maud, Osk, Pell and Wren: 1 save to roll" in waiting.text
    await ref.press(await ref.pick(waiting, "Wren"), "Roll")
    assert "Success" in line_of(call, "Wren")
    await ref.press(await ref.pick(waiting, "Pell"), "Close the call")
    assert "Nobody" in (await ref.run("/waiting")).text


async def test_waiting_knows_a_heros_open_choices(game, ann):
    await game.give(ann, "hero", name="Ash", vigor=1, items=["SFKC"])
    game.rolls(1, 6)
    await ann.run("/wit difficulty:2")
    await ann.run("/hero lose what:Vigor")
    waiting = await ann.run("/waiting")
    assert waiting.text.splitlines()[1:] == [
        "Ash: SFKC or death to choose",
        "Ash: Wit @ 2 to finish",
    ]


@pytest.mark.parametrize("names", ["Maud, Osk", "maud and os", "Maud,Osk, & Maud", "Maud; Osk;"])
async def test_several_are_called_by_name(ref, ann, bob, party, names):
    assert (await ref.run("/call", character=names)).pinged == {ann, bob}


async def test_a_name_may_hold_a_comma(game, ref, ann, bob, party):
    await bob.run("/character edit", name="Wren, the Younger")
    assert (await ref.run("/call", character="Wren, the Younger, Maud")).pinged == {ann, bob}
    assert "“Wick”" in (await ref.run("/call", character="Maud, Wick")).text
    assert "one at a time" in (await ref.run("/harm", character="Maud, Pell")).text
    assert await ref.complete("/call", "character", "Maud, p") == ["Maud, Pell"]


async def test_save_answers_the_one_call_that_is_owed(game, ref, ann, bob, party):
    call = await ref.run("/call stakes:Rockfall harm:injury")
    game.rolls(6, 1, 1)
    assert "Rockfall" in (await ann.run("/save")).text
    await bob.press(await bob.run("/sheet"), "Roll a save")
    assert "injury to settle" in line_of(call, "Maud")
    assert "Success" in line_of(call, "Osk")
    assert "Rockfall" not in (await ann.run("/save")).text


async def test_save_asks_when_it_could_mean_either(game, ref, ann, party):
    rockfall, wolves = [await ref.run("/call", stakes=each) for each in ("Rockfall", "Wolves")]
    which = await ann.run("/save advantage:true")
    stale = which.copy()
    game.rolls(6, 1, 1)
    await ann.pick(which, "Wolves")
    assert "out of date" in (await ann.pick(stale, "Rockfall")).text
    await ann.pick(await ann.run("/save reason:the leap"), "A separate save")
    assert "the leap" in ann.channel.last.text
    assert "Maud: Success\nrolled 6 and 1" in wolves.text
    assert "to roll" in line_of(rockfall, "Maud")
