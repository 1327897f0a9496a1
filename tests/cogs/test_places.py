"""What is said in one place stays there."""

import json

import pytest

from rules import limits
from tests.cogs.test_deadlines import clock  # noqa: F401
from tests.standin import File


async def readings(member):
    """All that tells someone of the past."""
    files = [(await member.run(f"/{each} export")).files for each in ("journal", "privacy")]
    cards = [(await member.run(line)).text for line in ("/catchup", "/journal show", "/waiting")]
    return "\n".join([*cards, *(file.decode() for each in files for file in each.values())])


async def journal(member):
    return (await member.run("/journal show")).text


@pytest.fixture(params=["channel", "private thread"])
def apart(request, server):
    """A place that not everyone in #general can see."""
    if request.param == "channel":
        return server.channel("screen")
    thread = server.general.thread(private=True)
    thread.invite_bot()
    return thread


async def test_nothing_leaves_a_private_place(game, ref, ann, bob, apart):
    await game.give(bob, name="Osk")
    await ref.run("/note text:The ferry is late")
    await ref.at(apart).run("/note text:The abbot is a vampire")
    await ref.at(apart).run("/say text:A vampire stirs")
    await ref.at(apart).run("/encounter start foes:vampire")
    for reader in bob, ann:
        read = await readings(reader)
        assert ("vampire" in read.lower(), read.count("The ferry is late")) == (False, 3)
    assert "abbot is a vampire" in await journal(ref)
    for line in "/session end", "/session start":
        recap = (await ref.run(line)).text
        assert ("vampire" in recap.lower(), "ferry" in recap) == (False, True)
    assert "abbot" not in (await ref.at(apart).run("/session end")).text  # a new session


async def test_a_manager_who_plays_catches_up_as_a_player(server, ref, apart):
    await ref.at(apart).run("/note text:The abbot is a vampire")
    assert "vampire" not in (await server.member("Mo", manager=True).run("/catchup")).text


async def test_a_recap_holds_what_its_own_channel_could_read(server, ref):
    thread = server.general.thread(private=True)
    for where, word in (
        (server.general, "open"),
        (server.general.thread(), "scene"),
        (thread, "aside"),
        (server.general.thread(private=True), "other"),
    ):
        await ref.at(where).run("/note", text=f"~{word}")
    recap = (await ref.at(thread).run("/session end")).text
    assert [word for word in ("open", "scene", "aside", "other") if f"~{word}" in recap] == [
        "open",
        "scene",
        "aside",
    ]


async def test_a_player_reads_where_they_ask_and_where_they_have_acted(ref, ann, bob, apart):
    await ref.at(apart).run("/note text:The key is yours")
    assert "key is yours" in await journal(ann.at(apart))
    assert "key is yours" not in await journal(ann)
    await ann.at(apart).run("/flip")
    await ref.at(apart).run("/note text:It opens the crypt")
    assert (await readings(ann)).count("opens the crypt") == 3
    assert "crypt" not in await readings(bob)


async def test_pages_run_through_several_places_in_order(server, ann):
    there = ann.at(server.channel("there"))
    for number in range(12):
        await (ann, there)[number % 2].run(f"/note text:Note {number}.")
    card = await ann.run("/journal show")
    assert [line for line in card.text.splitlines() if "notes" in line] == [
        f"Ann notes: Note {number}." for number in range(2, 12)
    ]
    assert (await ann.press(card, "Earlier")).text.count("notes") == 2


async def test_only_the_latest_places_are_remembered(server, ann, monkeypatch):
    monkeypatch.setattr(limits, "PLACES", 2)
    for name in "first", "second", "third":
        await ann.at(server.channel(name)).run("/note", text=name)
    read = await journal(ann)
    assert [name in read for name in ("first", "second", "third")] == [False, True, True]


async def test_a_removed_referee_stops_reading_the_referees_channel(ref, ann, apart):
    await ann.at(apart).run("/flip")
    for member in ref, ann:
        await ref.run("/campaign referee", member=member)
    await ref.run("/campaign referee", member=ann, remove=True)
    await ref.at(apart).run("/note text:The abbot is a vampire")
    assert "vampire" not in await readings(ann)


async def test_an_anonymous_entry_has_no_place(game, ann, apart):
    await ann.at(apart).run("/safety add topic:Spiders")
    assert game.query("SELECT place FROM journal") == [(0,)]


async def test_undo_does_not_repeat_another_places_words(ref, apart):
    await ref.at(apart).run("/note text:The abbot is a vampire")
    assert "vampire" in (await ref.run("/undo")).text
    assert ref.channel.messages == []


async def test_a_calls_stakes_stay_in_its_channel(game, ref, ann, bob, apart):
    await game.give(ann)
    await game.give(bob, name="Osk")
    await ref.at(apart).run("/call stakes:The vampire bites character:Maud")
    assert "1 save to roll" in (read := await readings(ann)) and "vampire" not in read
    assert "vampire" in (await ann.at(apart).run("/waiting")).text
    waiting = await ref.run("/waiting")
    assert "vampire" in waiting.text
    await ref.press(waiting, "Nudge them")
    assert (await ann.press(await ann.run("/waiting"), "Answer mine")).buttons == []
    which = await ann.run("/save")
    assert "vampire" not in str(which.options)
    game.rolls(6)
    await ann.pick(which, which.options[0])
    assert "vampire" not in await readings(bob) + str([m.text for m in ref.channel.messages])


async def test_a_card_from_elsewhere_comes_only_when_asked_for(game, ref, ann, bob, apart):
    await game.give(ann)
    await ref.at(apart).run("/call stakes:The vampire bites")
    game.rolls(6)
    await ann.at(apart).press(apart.last, "Roll")
    assert "vampire" not in await readings(bob)
    question = await ann.press(await ann.run("/waiting"), "Answer mine")
    assert question.private and "vampire" not in ann.channel.last.text
    assert not (await ann.press(question, "Answer here: Maud")).private


@pytest.mark.parametrize("private", [False, True])
async def test_a_deadlines_entry_is_its_channels(game, server, ref, ann, bob, clock, private):  # noqa: F811
    await game.give(ann)
    thread = server.general.thread(private=private)
    await ref.at(thread).run("/call stakes:The bridge due:1h")
    game.rolls(1)
    clock.wait(2)
    await game.client.timers.catch_up()
    assert "Time is up" in await journal(ann.at(thread))
    assert ("Time is up" in await journal(bob)) != private
    assert "Time is up" not in await journal(bob.at(server.channel("other")))


async def test_places_go_with_a_campaigns_file(game, ref, ann, apart):
    await ann.at(apart).run("/note text:I took the key")
    await ref.run("/campaign referee")
    (file,) = (await ref.run("/campaign export")).files.values()
    campaign = json.loads(file)
    campaign["journal"].append({"id": 1, "text": "From an older release"})
    other = game.discord.server()
    host, stranger = other.member("Host", manager=True), other.member("Cy")
    await host.run("/campaign import", file=File("c.json", json.dumps(campaign).encode()))
    assert "took the key" not in (read := await readings(stranger)) and "older release" in read
    assert "took the key" not in (await host.run("/session end")).text
    assert "took the key" in await journal(host)
    assert "took the key" in await journal(ann.at(other.general))


@pytest.mark.parametrize("command", ["/note", "/say"])
async def test_barred_words_are_the_referees(game, ref, ann, bob, command):
    await game.give(ann)
    for writer in ref, ann:
        assert (await writer.run(command, text="A chest ||with a needle|| stands here")).private
        assert writer.channel.last.text.endswith("A chest stands here")
        assert (await writer.run(command, text="||another needle")).private
    assert (await journal(ref)).count("needle") == 4
    recap = await ref.run("/session end")
    assert "needle" not in await readings(bob) + recap.text
    assert [each for each in ann.channel.messages if "needle" in each.text] == []
    for _ in range(2):
        assert "Taken back" in (await ann.run("/undo")).text
    assert "no words" in (await ref.run(command, text="|| ||")).text


async def test_a_whisper_takes_no_bars(ref, ann):
    assert "leave out" in (await ref.run("/say", text="Run ||now||", to=ann)).text
    assert ann.channel.messages == []
