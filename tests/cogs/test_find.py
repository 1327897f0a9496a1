"""/find, through discord.py."""

import pytest

NOTHING = "Nothing that you may read"


async def find(member, words):
    return await member.run("/find", words=words)


async def test_the_innkeeper_is_found_in_one_input(ref, ann, bob):
    await ref.run("/say", text="Welcome! I am the innkeeper here.", as_="Éloïse Marrow")
    await ann.run("/roll dice:d6")
    for words in "what was that innkeeper called?", "inkeeper", "eloise", "MARR":
        card = await find(ann, words)
        assert "Éloïse Marrow" in card.text and card not in bob.seen
    assert "I am the innkeeper" in (await ann.pick(card, "Éloïse Marrow")).text
    assert "I am the innkeeper" in (await ann.pick(card, card.options[-1])).text


async def test_things_are_found_where_they_are_and_open_in_private(game, ref, ann, bob):
    await game.give(ann, name="Maud", items=["Silver mitre"])
    await ref.run("/loot what:Bent mitre")
    card = await find(bob, "mitre")
    assert "Maud · Adventurer" in card.text and "In the stash" in card.text
    sheet = await bob.pick(card, "Maud")
    assert sheet.private and "Silver mitre" in sheet.text and "In the stash" in card.text
    assert "Silver mitre" in (await bob.press(sheet, "Post it here")).text
    assert "Silver mitre" in ann.seen[-1].text


async def test_a_name_comes_before_a_mention_and_the_rules_come_last(ref):
    await ref.run("/npc new name:Odo description:He fears Luck, his mule")
    await ref.run("/npc new name:Luck description:A mule")
    assert (await find(ref, "mule")).options[:2] == ["Odo", "Luck"]
    options = (await find(ref, "luck")).options
    assert options[0] == "Luck" and options.index("Odo") < options.index("Injury and death")
    assert "Injury and death" in (await find(ref, "damage")).options


async def test_the_rules_never_hide_the_story(ref, ann):
    await ref.run("/lore add name:Odo kind:person text:He needs luck")
    assert (await find(ann, "luck advantage")).options[:2] == ["Saves and luck", "Odo"]
    await ref.run("/lore add name:Bet kind:person text:She is from Torchy")
    assert "Bet" in (await find(ann, "torche")).options


async def test_some_of_the_words_are_better_than_none(ref, ann):
    await ref.run("/party hire name:Bramwell")
    card = await find(ann, "bramwell zzyzx")
    assert "Not every result has all" in card.text and "Bramwell" in card.options


@pytest.mark.parametrize(
    "secret",
    [
        "/npc new name:Quillon",
        "/npc new name:Odo wants:quillon",
        "/location new name:Fen description:quillon table:Eels; Fog",
        "/note text:quillon secret:true",
        "/note text:A feast ||quillon||",
        "/loot what:Potion ||quillon||",
        "/time remind text:quillon hours:2",
        "/table new name:Quillon entries:Rain; Wind",
        "/dungeon new name:Quillon rooms:3",
        "/clock name:Quillon wakes secret:true",
        "/lore add name:Quillon kind:faction secret:They wait",
        "/lore add name:Odo kind:person text:A cook secret:quillon",
    ],
)
async def test_a_secret_word_finds_nothing_for_a_player(ref, ann, secret):
    never_said = (await find(ann, "quillon")).text
    assert NOTHING in never_said
    await ref.run(secret)
    for words in "quillon", "quil", "quilon":
        assert (await find(ann, words)).text == never_said
    card = await find(ref, "quilon")
    assert card.for_referee and "quillon" in card.text.lower()
    assert "quillon" in (await ref.pick(card, card.options[0])).text.lower()


async def test_a_whisper_is_found_by_its_two_people(game, server, ref, ann, bob):
    await game.give(ann)
    await ann.run("/say", text="The quillon is mine", to=bob)
    for each in ann, bob:
        card = await find(each, "quillon")
        assert "is mine" in (await each.pick(card, card.options[0])).text
    for each in ref, server.member("Cy"):
        assert NOTHING in (await find(each, "quillon")).text


async def test_a_player_finds_the_rooms_seen_by_what_was_read_there(game, ref, ann):
    await game.give(ann)
    await ref.press(await ref.run("/help"), "Run the starter adventure")
    assert NOTHING in (await find(ann, "oilskins")).text
    game.rolls(1)
    await ref.run("/dungeon enter")
    card = await find(ann, "oilskins")
    assert "WIPE YOUR FEET" in (await ann.pick(card, "Boot room")).text
    for words in "dusted", "haystack", "Comptroller":  # its notes, the next room, an NPC
        assert NOTHING in (await find(ann, words)).text
    for words, name in ("haystack", "2. Bell hall"), ("Nan Sprat", "The whale"):
        card = await ref.pick(await find(ref, words), name)
        assert card.for_referee and words in card.text


async def test_a_new_opening_is_not_found_until_the_party_is_back(game, ref, ann):
    await game.give(ann)
    await ref.press(await ref.run("/help"), "Run the starter adventure")
    game.rolls(1)
    await ref.run("/dungeon enter")
    await ref.run("/dungeon leave")
    side = await ref.run("/dungeon room", room="1")
    await ref.submit(await ref.press(side, "Edit"), aloud="A walrus waits on the mat.")
    assert NOTHING in (await find(ann, "walrus")).text
    await ref.run("/dungeon enter")
    assert "Boot room" in (await find(ann, "walrus")).options


async def test_a_result_that_is_gone_or_forged_opens_nothing(game, ref, ann):
    await game.give(ann)
    await ref.run("/npc new name:Quillon")
    card = await find(ref, "quillon")
    await ref.run("/npc delete name:Quillon")
    assert "out of date" in (await ref.pick(card, "Quillon")).text
    assert "out of date" in (await ann.forge("find-open:new-random")).text
    assert "referee" in (await ann.forge("find-open:secret-notes")).text


async def test_a_search_leaves_no_trace(game, ann):
    await find(ann, "luck")
    assert not game.query("SELECT * FROM journal")
