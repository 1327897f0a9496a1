"""A party that splits: what each group has of its own, what all share, and the way back."""

import pytest

from rules import limits
from tests.cogs.test_places import apart, readings  # noqa: F401
from tests.cogs.world.test_dungeons import QUIET, TRUST, key, title
from tests.standin import File

KEEP = """# Keep
## 1. Gate
> A gate.
- Exits: north to 2; east to 3
## 2. Chapel
> Cold candles.
- Treasure: 30c
## 3. Kitchen
> A pot.
- Exits: north to 2
"""
FOOD = {"name": "Rations", "quantity": 5}


async def split(ref, *names):
    picker = await ref.press(await ref.run("/party show"), "Split the party")
    await ref.pick(picker, *names)
    return ref.seen[-1]


async def bring(ref, *names):
    picker = await ref.press(await ref.run("/party show"), "Bring only some here")
    await ref.pick(picker, *names)
    return next(each for each in reversed(ref.seen) if " them" in each.headline)


async def rejoin(ref):
    return await ref.press(await ref.run("/party show"), "Rejoin here")


async def room(ref):
    await ref.run("/dungeon enter")
    return ref.seen[-1]


async def go(game, ref, label, new=True):
    card = await room(ref)
    game.rolls(*[QUIET] * new)
    await ref.press(card, label)


@pytest.fixture
async def party(game, ann, bob):
    await game.give(ann, traits=["Big", "Sly"], items=[FOOD])
    await game.give(bob, name="Osk", traits=["Big", "Sly"], items=[FOOD])


@pytest.fixture
def thread(server):
    made = server.general.thread(private=True)
    made.invite_bot()
    return made


@pytest.fixture
async def scouting(party, ref, thread):
    """The referee, in the thread where Osk is alone."""
    await split(ref.at(thread), "Osk")
    return ref.at(thread)


@pytest.fixture
async def gate(game, party, ref):
    card = await ref.press(await ref.run("/dungeon import", file=key(KEEP)), TRUST)
    game.rolls(QUIET)
    await ref.press(card, "Enter")


async def test_one_group_moves_unseen(gate, game, ref, ann, bob, apart):  # noqa: F811
    assert title(await split(ref.at(apart), "Osk")) == "Gate"
    await bob.at(apart).run("/note text:I go north")
    await go(game, ref.at(apart), "North")
    assert title(await room(ref.at(apart))) == "Chapel" and title(await room(ref)) == "Gate"
    assert "Chapel" not in await readings(ann)
    assert "Chapel" not in (await ann.run("/dungeon map")).pictures[0].alt
    assert "Chapel" in (await bob.run("/catchup")).text
    assert "Your group plays apart" in (await bob.run("/dungeon map")).text
    assert "06:20" in (await ann.run("/time show")).text


@pytest.mark.parametrize(("in_thread", "place"), [(True, "Chapel"), (False, "Kitchen")])
async def test_one_press_rejoins_them_where_it_is_made(gate, game, ref, thread, in_thread, place):
    await split(there := ref.at(thread), "Osk")
    await go(game, there, "North")
    await go(game, ref, "East")
    old = await room(ref)
    host = there if in_thread else ref
    assert "Maud and Osk" in (await rejoin(host)).text
    alt = host.seen[-1].pictures[0].alt
    assert title(host.seen[-1]) == place and "Chapel" in alt and "Kitchen" in alt
    await ref.press(old, "North")
    assert title(await room(ref)) == title(await room(there)) == place
    assert not game.query("select 1 from records where kind = 'group'")


async def test_what_one_group_takes_is_gone_for_the_other(gate, game, ref, ann, bob, thread):
    await split(there := ref.at(thread), "Osk")
    await go(game, there, "North")
    await there.submit(await there.press(await there.run("/dungeon room"), "Show the treasure"))
    assert "30 coins" in (await bob.at(thread).run("/party stash")).text
    assert "empty" in (await ann.run("/party stash")).text
    await go(game, ref, "North")
    assert "(found)" in (await ref.run("/dungeon room")).text
    await rejoin(ref)
    assert "30 coins" in (await ann.run("/party stash")).text


async def test_a_check_and_its_buttons_outlast_the_other_groups_turn(gate, game, ref, thread):
    await split(there := ref.at(thread), "Osk")
    game.rolls(4)
    await there.run("/explore")
    await go(game, ref, "East")
    side = await there.run("/dungeon room")
    assert "Osk: Rations" in str(side.payload) and "Maud" not in str(side.payload)
    await there.pick(side, "Nothing this time")
    turn = next(each for each in side.custom_ids if "explore" in each)
    await go(game, ref, "North")
    game.rolls(QUIET)
    await there.press(side, "Spend a turn")
    assert "moved on" in (await there.forge(turn)).text
    assert "06:50" in (await ref.run("/time show")).text


async def test_a_room_with_a_group_in_it_is_not_deleted(gate, game, ref, thread):
    await split(there := ref.at(thread), "Osk")
    await go(game, there, "East")
    card = await ref.pick(await ref.run("/dungeon room room:3"), "Delete this room")
    assert "move it first" in card.text
    await ref.pick(await ref.run("/dungeon room room:2"), "Delete this room")
    assert title(await room(there)) == "Kitchen" and (await room(there)).buttons[2:] == []


async def test_a_new_edition_keeps_each_group_in_its_room(gate, game, ref, thread):
    await split(there := ref.at(thread), "Osk")
    await go(game, there, "East")
    edition = KEEP.replace("## 2. Chapel", "## 9. Well\n## 2. Chapel")
    await ref.press(await ref.run("/dungeon import", file=key(edition)), "Replace")
    assert title(await room(there)) == "Kitchen" and title(await room(ref)) == "Gate"


async def test_calls_fights_and_loot_are_a_groups_own(scouting, game, ref, ann, bob, thread):
    call = await scouting.run("/call")
    assert "Osk" in call.text and "Maud" not in call.text
    fight = await scouting.run("/encounter start foes:wight")
    await ann.run("/item add name:Rope")  # which redraws live cards from another channel
    assert "Osk" in fight.text and "Maud" not in fight.text
    loot = await scouting.run("/loot", what="30c")
    assert "not with these" in (await ann.press(loot, "Split the coins")).text
    await bob.press(loot, "Split the coins")
    assert [(await game.sheet(each))["coins"] for each in (ann, bob)] == [0, 30]


async def test_nobody_misses_xp(scouting, game, ref, ann, bob):
    await scouting.run("/xp party:true")
    assert [(await game.sheet(each))["xp"] for each in (ann, bob)] == [1, 1]
    await ref.run("/session end")
    assert [(await game.sheet(each))["xp"] for each in (ann, bob)] == [2, 2]


async def test_two_groups_sleep_through_one_night(scouting, game, ref, ann, bob):
    for referee in scouting, ref:
        assert "Day 2, morning, 06:00" in (await referee.run("/rest party:true safe:true")).text
    assert "Day 3, morning, 06:00" in (await ref.run("/rest party:true safe:true")).text


async def test_those_who_wait_eat_once_a_day_and_are_not_tired(scouting, game, ref, ann, bob):
    card = await scouting.run("/time pass days:3")
    assert "Maud" not in card.text
    await rejoin(ref)
    await ref.run("/time pass hours:1")
    assert [(await game.sheet(each))["items"][0]["quantity"] for each in (ann, bob)] == [2, 2]
    assert "save" not in (await ref.run("/waiting")).text


async def test_followers_go_with_whoever_takes_them(party, game, ref, thread):
    await ref.run("/party hire name:Ebb")
    assert "pick an adventurer too" in (await split(ref.at(thread), "Ebb")).text
    await split(there := ref.at(thread), "Osk", "Ebb")
    await there.run("/party hire name:Bram")
    board = await ref.run("/party show")
    assert "Ebb" not in board.text and not board.options
    theirs = await ref.at(thread).run("/party show")
    assert "Ebb" in theirs.text.partition("Apart from the rest")[2]
    await rejoin(there)
    assert (await ref.run("/party show")).options == ["Ebb", "Bram"]


async def test_a_players_next_adventurer_joins_their_group(scouting, game, bob):
    await game.give(bob, name="Wick")
    assert "Wick" in (await scouting.run("/call")).text


async def test_one_of_three_groups_is_brought_to_another(scouting, game, server, ref):
    await game.give(server.member("Cat"), name="Wick")
    await split(third := ref.at(server.channel("roof")), "Wick")
    await third.run("/loot", what="7c")
    assert "Osk and Wick" in (await bring(scouting, "Wick")).text
    assert "7 coins" in (await scouting.run("/party stash")).text
    assert "Wick" not in (await ref.run("/call")).text


async def test_one_goes_over_to_another_group_and_back(gate, game, server, ref, ann, thread):
    await game.give(cat := server.member("Cat"), name="Wick")
    await ref.run("/party hire name:Ebb")
    await split(there := ref.at(thread), "Osk")
    await go(game, there, "North")
    assert (await bring(there, "Wick", "Ebb")).pinged == {cat}
    assert (await ref.run("/call")).pinged == {ann}
    assert "Ebb" in (await there.run("/party show")).text.partition("Apart from the rest")[2]
    ours, _, others = (await cat.run("/catchup")).text.partition("Elsewhere")
    assert "Chapel" in ours and "calls for a save" in others
    assert "Chapel" not in await readings(ann) and title(await room(ref)) == "Gate"
    await bring(ref, "Osk")
    assert "Osk" in (await ref.run("/call")).text and title(await room(there)) == "Chapel"
    assert "Chapel" in (await ann.run("/dungeon map")).pictures[0].alt


async def test_splitting_and_rejoining_are_undone(scouting, ref):
    await rejoin(ref)
    await ref.run("/undo")
    assert "Osk" not in (await ref.run("/call")).text
    await ref.run("/undo")
    await ref.run("/undo")
    assert "Apart" not in (await ref.run("/party show")).text


async def test_an_imported_group_is_given_a_new_channel(gate, game, ref, discord, thread):
    await split(there := ref.at(thread), "Osk")
    await go(game, there, "North")
    (saved,) = (await ref.run("/campaign export")).files.values()
    server = discord.server("Another")
    ref = server.member("Ref", manager=True)
    await ref.run("/campaign import", file=File("c.json", saved))
    assert title(await room(ref)) == "Gate"
    assert title(await split(ref.at(server.general.thread()), "Osk")) == "Chapel"


async def test_bad_picks_and_old_buttons_change_nothing(party, ref, ann, thread):
    assert "nobody behind" in (await split(ref, "Maud", "Osk")).text
    assert "referee" in (await ann.press(await ann.run("/party show"), "Split the party")).text
    picker = await ref.press(await ref.at(thread).run("/party show"), "Split the party")
    old = await split(ref.at(thread), "Osk")
    assert "plays here already" in (await ref.pick(picker, "Maud")).text
    assert "different groups" in (await split(ref, "Maud", "Osk")).text
    await ref.press(old, "Rejoin here")
    assert "together already" in (await ref.press(old, "Rejoin here")).text
    await split(ref.at(thread), "Maud")
    assert "has changed" in (await ref.press(old, "Rejoin here")).text


async def test_the_limit_on_groups(party, game, server, ref):
    for n in range(limits.GROUPS + 1):
        await game.give(server.member(f"Player {n}"), name=f"Scout {n:02}")
        card = await split(ref.at(server.general.thread()), f"Scout {n:02}")
    assert f"{limits.GROUPS} groups" in card.text


async def test_an_encounter_that_is_due_stays_with_those_left_behind(gate, game, ref, thread):
    game.rolls(6, 1)
    await ref.run("/explore")
    await split(there := ref.at(thread), "Osk")
    assert "Start the encounter" in (await ref.run("/dungeon room")).buttons
    assert "Start the encounter" not in (await there.run("/dungeon room")).buttons


async def test_a_search_keeps_to_what_ones_own_group_has_seen(game, ann, bob, thread, scouting):
    card = await scouting.run("/dungeon import", file=File("keep.md", KEEP.encode()))
    await scouting.press(card, TRUST)
    game.rolls(QUIET)
    await room(scouting)
    await scouting.run("/loot what:Quillon")
    for words, where in ("gate", "Gate · Keep"), ("quillon", "In the stash"):
        assert where in (await bob.at(thread).run("/find", words=words)).text
        theirs = (await ann.run("/find", words=words)).text
        assert where not in theirs and "Journal" not in theirs


async def test_a_quest_that_one_group_finishes_is_open_for_the_rest(scouting, ref, ann, bob):
    await ref.run("/lore add name:The miller kind:quest text:Find him")
    await scouting.press(await scouting.run("/lore show name:The miller"), "Finish")
    assert "done" in (await bob.at(scouting.channel).run("/lore show name:The miller")).text
    assert "Open quest" in (await ann.run("/lore show name:The miller")).text
    assert "Quest done" not in (await ref.run("/session end")).text
    await rejoin(ref)
    assert "done" in (await ann.run("/lore show name:The miller")).text


async def test_whom_one_group_hires_is_not_on_the_others_board(scouting, ann):
    await scouting.run("/party hire name:Thrall")
    assert "Thrall" in (await scouting.run("/party show")).text
    assert "Thrall" not in (await ann.run("/party show")).text


async def test_a_groups_ways_stay_off_the_others_map(party, game, ref, ann, bob, thread):
    async def ways(player):
        return (await player.press(await player.run("/time show"), "Map")).pictures[0].alt

    game.seeded = lambda sides: 1
    for goal in "Ford", "Inn", "Mill":
        await ref.run("/travel", terrain="road", to=goal, distance=1)
    await split(there := ref.at(thread), "Osk")
    await there.run("/travel terrain:road to:Ford distance:5")
    assert "5 miles" not in await ways(ann)
    assert "5 miles" in await ways(bob.at(thread))
    await ref.run("/travel terrain:road to:Ford distance:5")
    assert "5 miles" in await ways(ann)
