"""The Tide House, as a first-time referee runs it, and the pages that lead to its door."""

import pytest

from data import content
from data.formats.dungeon_file import read_dungeon
from rules.dungeon.plan import OUTSIDE
from rules.ozr.foes_line import muster
from tests.cogs.world.test_dungeons import key
from tests.direct import ANN, REF, refused, text, upload

QUIET, ENCOUNTER = 1, 6
STARTER = "Run the starter adventure"
SECRETS = "is Kip", "is Dab", "name of Dab", "in room", ": room", "quicksand", "Counting", "Conger"
ROAD = """# Mill
## Town
> Rain.
- Treasure: 7c, [[Trinkets]]
- Journey: {}
## Ford
> Deep water.
## 1. Wheel room
"""


def latest(member, label):
    return next(card for card in reversed(member.seen) if label in card.buttons)


def titled(member, start):
    return next(card for card in reversed(member.seen) if card.text.startswith(start))


def test_the_key_reads_cleanly_and_every_danger_has_a_sign():
    read = read_dungeon(content.starter(), "")
    plan, keys = read.dungeon.plan, read.dungeon.keys.values()
    assert read.notes == [] and len(plan.rooms) == len(plan.depths()) == len(keys) == 14
    assert all(each.floor for each in plan.rooms) and all(each.doorways for each in plan.exits)
    loops = sum(OUTSIDE not in (each.start, each.end) for each in plan.exits) - 14 + 1
    assert loops == 4
    assert all(each.aloud and each.notes and bool(each.foes) == bool(each.sign) for each in keys)
    assert all(trap.sign and trap.harm for each in keys for trap in each.traps)
    own = {each.name for each in read.appendix.npcs}
    met = [entry for place in read.appendix.locations for entry in place.table]
    assert len(met) == 12 and all(entry.sign for entry in met)
    for line in filter(None, [each.foes for each in (*keys, *met)]):
        assert {foe.name for foe in muster(lambda _: 1, line, read.appendix.npcs, [])} <= own


async def test_a_first_evening_from_help_to_the_recap(game, server, ref, ann, bob):
    players = [ann, bob, server.member("Cy"), server.member("Di")]

    async def press(label, *faces):
        game.rolls(*faces)
        return await ref.press(latest(ref, label), label)

    async def walk(*labels):
        for label in labels:
            await press(label, QUIET)

    async def read_aloud(page, start):
        await ref.pick(titled(ref, page), start)

    assert STARTER not in (await ann.run("/help")).buttons
    await ref.run("/help")
    await press(STARTER)
    await press("Begin")
    for each in players:
        await each.press(titled(each, "Who is coming?"), "Roll me an adventurer")
    await press("Show the treasure")
    await bob.pick(titled(bob, "Treasure"), "Smoked herring")
    await press("Roll: Talk in Staithe")
    await press("Reveal")
    await read_aloud("The village", '"The Keeper had a boy')
    await press("Set out", QUIET)
    assert "with curtains" in ann.seen[-1].text and "quicksand" in ref.seen[-1].text
    await game.restart()
    await press("Set out", ENCOUNTER, 2)
    await press("Post it, no fight")
    assert "hold the tape" in ann.seen[-1].text
    await walk("Enter", "East → 6", "North → 7", "North → 9")
    assert "each bitten once" in ann.seen[-1].text and "14:40" in ann.seen[-1].text
    await press("Show the treasure")
    await walk("North → 12")
    await press("Call the trap")
    game.rolls(1)
    await ann.press(latest(ann, "Roll"), "Roll")
    await ref.press(await ref.press(latest(ann, "Roll"), "Referee"), "Close the call")
    await walk("West → 11", "North → 13", "West → 14")
    await press("Show the treasure")
    await press("Reveal the door")
    await walk("South → 5")

    heard = [str(card.payload) for each in players for card in each.seen]
    heard.append((await ann.run("/journal show")).text)
    assert [secret for secret in SECRETS if secret in " ".join(heard)] == []

    await walk("South → 4", "South → 3")
    await read_aloud("3. Pan house", '"I was only going')
    await ref.pick(await press("More"), "13. Kitchen")
    await read_aloud("13. Kitchen", "She looks at him")
    await press("More")
    await ref.pick(await press("Dungeon"), "How it ends")
    await read_aloud("How it ends", "The cog turns")
    await press("Show the treasure")
    await press("Split the coins")
    await press("Finish: Bring back the sea")
    await press("Dungeon")
    await press("Leave")
    end = await ref.run("/session end")
    for told in "They met Bet Ullage and Nan Sprat.", "Quest done: Bring back the sea", "200 coins":
        assert told in end.text
    assert "Staithe" in end.text and "Boot room" not in end.text and end.text.count("XP 0 → 1") == 4
    recap = (await ann.press(end, "The whole story")).text
    story = "no sea", "reaches The Tide House", "seal", "the ears come out", "The cog turns"
    assert sorted(story, key=recap.index) == list(story)
    assert (await game.sheet(ann))["coins"] == 50


async def test_no_help_page_tells_the_story(direct):
    pages = " ".join(line for each in content.help_pages().values() for line in each.lines)
    assert [word for word in ("Dab", "poker", "Keeper", "salter") if word in pages] == []
    assert refused(await direct.click(ANN, "starter"))


async def test_the_button_opens_the_copy_that_is_being_played(direct):
    await direct.press(REF, await direct.click(REF, "starter"), "Begin")
    village = direct.posts[-1]
    await direct.press(REF, village, "Show the treasure")
    before = await direct.records()
    again = await direct.press(REF, await direct.click(REF, "starter"), "Carry on")
    assert again.title == village.title and "freshly painted" not in text(again)
    await direct.press(REF, village, "Show the treasure")
    assert await direct.records() == before and direct.posts == []


async def set_out(direct, journey):
    key = upload(ROAD.format(journey).encode(), "mill.md")
    card = await direct.run(REF, "/dungeon import", file=key)
    await direct.press(REF, await direct.press(REF, card, "Read aloud as they enter"), "Begin")
    return direct.posts[-1]


async def test_a_pages_treasure_is_rolled_and_seen_before_it_is_posted(ref, ann):
    card = await ref.run("/dungeon import", file=key(ROAD.format("1 hour of hills to the ford")))
    await ref.press(await ref.press(card, "Read aloud as they enter"), "Begin")
    form = await ref.press(ref.seen[-1], "Show the treasure…")
    assert "7c, " in str(form.payload) and "Trinkets" not in str(form.payload)
    assert not any("Treasure" in each.text for each in ann.seen)
    await ref.submit(form)
    assert "7 coins" in ann.seen[-1].text


async def test_a_long_journey_goes_by_legs_and_sets_out_once(direct):
    town = await set_out(direct, "12 hours of hills to the ford")
    await direct.press(REF, town, "Set out")
    leg, *_, onward = direct.posts
    assert "12 miles" in leg.title and "6 miles" in text(leg)
    before = await direct.records()
    await direct.press(REF, town, "Set out")
    assert await direct.records() == before
    await direct.press(REF, onward, "Arrive")
    assert text(direct.posts[0]) == "Ford\nDeep water." and not direct.posts[0].private


@pytest.mark.parametrize(
    ("journey", "cause"),
    [
        ("two days north", "I cannot read that journey"),
        ("4 hours of lava to the ford", "No terrain is called “lava”"),
        ("4 hours of hills to the ford, through Nowhere", "No location is called “Nowhere”"),
    ],
)
async def test_a_journey_that_cannot_be_made_is_refused(direct, journey, cause):
    town = await set_out(direct, journey)
    before = await direct.records()
    assert cause in text(await direct.press(REF, town, "Set out"))
    assert await direct.records() == before


async def test_its_export_reads_back_the_same(direct):
    await direct.click(REF, "starter")
    (file,) = (await direct.run(REF, "/dungeon export")).files
    assert read_dungeon(file.content, "").dungeon == read_dungeon(content.starter(), "").dungeon
