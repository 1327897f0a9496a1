"""Progress clocks."""

import pytest

from rules import limits


def public(member):
    return "\n".join(each.text for each in member.channel.history if not each.private)


async def test_a_public_clock_is_ticked_by_a_referees_press(ref, ann):
    await ref.run("/clock", name="The flood", size=2, then="The mill goes")
    card = next(each for each in ann.seen if "Tick (referee)" in each.buttons)
    assert "▱▱ 0/2" in card.text and not card.private
    assert (await ann.press(card, "Tick")).private and "0/2" in card.text
    stale = card.copy()
    await ref.press(card, "Tick")
    await ref.press(stale, "Tick")
    assert "The flood ▰▱ 1/2" in (await ann.run("/clock")).text
    await ref.press(card, "Tick")
    assert "full" in card.text and card.buttons == []
    assert "The mill goes" in ref.seen[-1].text and "mill" not in public(ref)
    await ref.run("/undo")
    assert "1/2" in (await ann.run("/clock name:flood")).text


async def test_a_secret_clock_is_unknown_until_it_is_shown(ref, ann):
    panel = await ref.run("/clock", name="The ritual", size=4, secret=True)
    await ref.press(panel, "Tick")
    await ref.pick(await ref.run("/clock"), "The ritual", menu=0)
    for slip in "The ritul", "ritual":
        assert "like the name of a secret clock" in (await ref.run("/clock", name=slip)).text
    assert await ann.complete("/clock", "name") == []
    for line in "/clock", "/clock name:The rit", "/journal show", "/catchup":
        assert "ritual" not in (await ann.run(line)).text
    assert "ritual" not in public(ref)
    panel = await ref.run("/clock name:The rit")
    await ref.press(panel, "Show it here")
    assert "The ritual\n▰▰▱▱ 2/4" in public(ref)
    await ref.press(panel, "Hide it")
    assert "No clock" in (await ann.run("/clock")).text


async def test_a_clock_told_in_another_channel_stays_there(server, ref, ann):
    await ref.at(server.channel("back-room")).run("/clock name:The plot")
    await ref.pick(await ref.run("/clock"), "The plot", menu=0)
    assert "plot" not in (await ann.run("/clock")).text + public(ann)


async def test_time_ticks_it_and_stops_where_it_fills(ref, ann, party):
    await ref.run("/clock", name="The siege", size=3, days=2, secret=True, then="The gate falls")
    await ref.run("/clock", name="The harvest", size=20, days=1)
    await ref.run("/time pass days:3 fed:true")
    assert "The siege (secret) ▰▱▱ 1/3" in (await ref.run("/clock")).text
    assert "3/20" in public(ref)
    await ref.run("/time pass days:30 fed:true")
    assert any("The gate falls" in each.text for each in ref.seen[-3:])
    assert "Day 7" in (await ann.run("/time show")).text and "siege" not in public(ref)
    await ref.run("/undo")
    assert "1/3" in (await ref.run("/clock name:The siege")).text


async def test_one_is_made_changed_and_deleted_by_presses(ref):
    panel = await ref.run("/clock")
    await ref.submit(await ref.press(panel, "New clock"), name="Doom", size="8", days="2")
    assert "0/8" in panel.text and "Day 17" in panel.text
    await ref.press(panel, "Tick")
    await ref.submit(await ref.press(panel, "Edit"), name="Gloom", size="4", days="")
    assert "Gloom\n▰▱▱▱ 1/4" in panel.text and "Ticks" not in panel.text
    await ref.press(panel, "Untick")
    assert "0/4" in panel.text
    await ref.press(panel, "Delete")
    assert "No clock" in panel.text and public(ref) == ""


@pytest.mark.parametrize(
    ("typed", "cause"),
    [({"size": "0"}, "from 1 to"), ({"days": "soon"}, "“soon”"), ({"name": "doom"}, "Another")],
)
async def test_a_bad_form_is_refused(ref, typed, cause):
    await ref.run("/clock name:Doom")
    form = await ref.press(await ref.run("/clock"), "New clock")
    assert cause in (await ref.submit(form, **{"name": "Gloom", "size": "4"} | typed)).text
    assert "Gloom" not in (await ref.run("/clock")).text


async def test_players_start_none_and_there_is_a_limit(ref, ann):
    assert "referee" in (await ann.run("/clock name:Mine size:4")).text
    for number in range(limits.CLOCKS + 1):
        card = await ref.run("/clock", name=f"Plot {number}", secret=True, days=1, size=1)
    assert f"limit is {limits.CLOCKS}" in card.text
    await ref.run("/time pass days:1")
    assert "Clocks are full" in ref.seen[-1].text


async def test_the_starter_brings_its_clock(ref, ann):
    await ref.press(await ref.run("/dungeon list"), "Run the starter")
    panel = await ref.run("/clock name:The truce")
    assert "0/4" in panel.text and "When it fills" in panel.text
    assert "No clock" in (await ann.run("/clock")).text
