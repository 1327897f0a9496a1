"""A session opens and closes like a story, and a newcomer can follow it."""

from tests.standin import File

KEY = """# The Mill
## The inn
> Rain.

- Person: Hob | The innkeeper ||and a spy||
- Quest: Find the miller | Hob pays 50 coins.
- Journey: 4 hours of open to The Mill

## 1. Wheel room
Exits: outside
"""


async def test_a_recap_is_a_few_lines_and_misses_no_death(game, ref, ann, bob):
    await game.give(ann, name="Maud", luck=0)
    await game.give(bob, name="Osk")
    await ref.run("/session start")
    await ref.run("/say as:Hob text:Find my bell")
    await ref.run("/lore add name:The bell kind:quest")
    call = await ref.run("/call stakes:The stair gives way harm:injury character:Maud")
    game.rolls(6)
    harm = await ann.press(call, "Roll")
    await ann.press(harm, "Die")
    await ann.press(harm, "Confirm death")
    await ref.run("/party hire name:Ebb traits:Strong")
    for _ in range(2):
        await ref.run("/harm kind:injury character:Ebb")
    for coins in range(2, 12):
        await ref.run(f"/loot what:{coins}c")
    await bob.run("/note text:Never trust a stair")
    end = await ref.run("/session end")
    assert end.text.splitlines()[1:9] == [
        "They met Hob.",
        "A new quest: The bell",
        "The party finds 9 coins · and 7 before that",
        "The party finds 10 coins",
        "The party finds 11 coins",
        "Maud dies of injury (The stair gives way)",
        "Ebb dies (injury)",
        "• Bob notes: Never trust a stair",
    ]
    start = await ref.run("/session start")
    assert "Last time\nThey met Hob." in start.text and "Open quests\n• The bell" in start.text
    await ref.run("/loot what:99c")
    whole = (await bob.press(end, "The whole story")).text
    assert "finds 2 coins" in whole and "99" not in whole and "||" not in whole
    assert "Hob" not in (await ref.run("/session end")).text


async def test_only_the_referee_opens_with_the_clocks(ref, ann):
    await ref.run("/clock name:The cult rises size:6 secret:true")
    await ref.run("/session start")
    assert ref.seen[-1].private and "The cult rises" in ref.seen[-1].text
    assert "cult" not in str([each.payload for each in ann.seen])


async def test_a_group_that_only_rolls_saves_is_asked_nothing(ref, ann):
    await ann.run("/save luck:3")
    for line in "/session end", "/session start", "/catchup":
        card = await ref.run(line)
        assert "Who is who" not in card.buttons and "quest" not in card.text.lower()


async def test_a_newcomer_in_the_fourth_session_learns_who_is_who_at_once(server, ref):
    await ref.run("/npc new name:Grell traits:Big wants:Toll")
    for name in "Hob", "Nan", "Bet":
        await ref.run("/session start")
        await ref.run(f"/say as:{name} text:I am {name}")
        await ref.run("/session end")
    await ref.run("/encounter start foes:Grell, wolf")
    await ref.run("/encounter end")
    await ref.at(server.channel("cellar")).run("/lore add name:The plot kind:quest")
    start, newcomer = await ref.run("/session start"), server.member("Cy")
    assert "plot" not in start.text
    for card in (
        await newcomer.press(start, "Who is who"),
        await newcomer.press(await newcomer.run("/catchup"), "Who is who"),
    ):
        assert card.options == ["Grell", "Bet", "Nan", "Hob"] and "Hob: “I am Hob”" in card.text


async def test_a_files_people_and_quests_wait_for_the_referees_press(ref, ann):
    card = await ref.run("/dungeon import", file=File("mill.md", KEY.encode()))
    await ref.press(card, "Read aloud as they enter")
    await ref.press(card, "Begin")
    page = next(each for each in reversed(ref.seen) if "Set out" in each.buttons)
    assert "Hob" not in (await ann.run("/lore show")).text
    await ref.press(page, "Tell of: Hob")
    await ref.press(page, "Tell of: Find the miller")
    assert ann.seen[-1].text == "Open quest\nFind the miller\nHob pays 50 coins."
    assert "Hob: The innkeeper" in (known := (await ann.run("/lore show")).text)
    assert "spy" not in known and "and a spy" in (await ref.run("/lore show name:Hob")).text
