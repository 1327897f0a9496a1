"""Being a server's manager shows nobody the referee's secrets."""

import json

import pytest

from cogs.core.jobs import Job
from tests.direct import ANN, REF, text
from tests.standin import File

NOTE = "/note text:The abbot is a vampire secret:true"


@pytest.fixture
def mo(server):
    """A player who has Manage Server."""
    return server.member("Mo", manager=True)


async def named(member):
    return (await member.run("/campaign show")).text.splitlines()[1].removeprefix("Referees ")


async def found_by(member):
    """All that someone gets by the ways that might lead to a secret."""
    got = await member.complete("/npc show", "name", "") + await member.complete("/say", "as", "")
    for line in (
        *("/journal show", "/journal export", "/privacy export", "/catchup", "/npc list"),
        *("/campaign export", "/campaign delete", "/session start", "/undo"),
    ):
        card = await member.run(line)
        got += [card.text, *card.buttons, *map(str, card.files.values())]
    return "\n".join(got).lower()


async def test_a_manager_finds_no_way_round(server, ref, mo):
    await ref.run(NOTE)
    await ref.run("/npc new name:Vampire lord")
    assert "vampire" not in await found_by(mo)
    assert "Only a referee" in (await mo.run("/undo", player=ref)).text
    await mo.run("/campaign new name:Mine")
    assert "vampire" not in await found_by(mo)
    await mo.run("/campaign use name:Main everywhere:true")
    assert "vampire" not in await found_by(mo)
    assert "vampire" in await found_by(ref)


@pytest.mark.parametrize(
    "line",
    [
        NOTE,
        "/note text:A chest ||trapped||",
        "/npc new name:Lurker",
        "/dungeon new",
        "/explore",
    ],
)
async def test_the_first_secret_names_its_referee_for_good(game, ref, mo, line):
    game.rolls(*[6] * (line == "/explore"))
    await ref.run(line)
    told = [each for each in ref.channel.history if "You are now" in each.text]
    assert [(each.private, "/campaign referee" in each.text) for each in told] == [(True, True)]
    assert "Taken back" in (await ref.run("/undo")).text
    assert await named(mo) == "Ref"


async def test_playing_names_nobody(game, ref, mo):
    await game.give(mo, items=["Rations"])
    for line in (
        "/solo",
        "/roll dice:d6 blind:true",
        "/table roll name:Treasure",
        "/note text:Hi",
        "/rest",
    ):
        assert (await mo.run(line)).text
        assert "Manage Server" in await named(ref), line


async def test_a_manager_takes_over_where_all_learn_of_it(server, ref, mo, ann):
    await ref.run(NOTE)
    assert not (await mo.at(server.channel("quiet")).run("/campaign referee")).private
    assert "vampire" in (await mo.run("/journal show")).text
    for card in await ann.run("/catchup"), await ref.run("/session end"):
        assert "Mo is now a referee" in card.text
    assert "Only a referee" in (await ann.run("/campaign referee")).text


async def test_a_founder_referees(server, ref, mo):
    await ref.run("/campaign new name:Moor")
    assert await named(mo) == "Ref"
    for referees, expected in ([], "Mo"), ([ref.id], f"Mo and <@{ref.id}>"):
        file = json.dumps({"kind": "campaign", "name": "Fen", "referees": referees}).encode()
        card = await mo.run("/campaign import", file=File("c.json", file))
        assert f"**Referees** {expected}" in card.raw.splitlines()


async def test_a_deleted_campaigns_referees_stay(ref, mo):
    await ref.run(NOTE)
    await ref.press(await ref.run("/campaign delete"), "Delete")
    assert f"**Referees** <@{ref.id}>" in (await mo.run("/campaign show")).raw


@pytest.mark.parametrize("erased", [False, True])
async def test_nobody_inherits_from_the_last_referee(ref, mo, erased):
    await ref.run("/campaign rules units:km")
    await ref.run("/npc new name:Vampire lord")
    if erased:
        await ref.press(await ref.run("/privacy erase"), "Erase")
    else:
        await mo.run("/campaign referee", member=ref, remove=True)
    assert (await named(mo)).startswith("nobody")
    assert "vampire" not in await found_by(mo) + await found_by(ref)
    await mo.run("/campaign referee")
    assert "Vampire lord" in (await mo.run("/npc list")).text


async def test_ones_own_data_holds_no_check_that_ones_move_rolled(direct):
    def move(ctx):
        ctx.log("Ann opens the door", kind="change")
        ctx.log_secret("A vampire wakes")

    await direct.act(ANN, move)
    (file,) = (await direct.run(ANN, "/privacy export")).files
    assert (b"opens the door" in file.content, b"vampire" in file.content) == (True, False)


async def test_a_queued_export_does_not_follow_its_channel_to_another_campaign(direct, monkeypatch):
    await direct.run(REF, NOTE)
    direct.managers.add(ANN)
    await direct.run(ANN, "/campaign new name:Mine")
    long_read = Job.long_read

    async def switched_meanwhile(*arguments):
        await direct.run(ANN, "/campaign use name:Main")
        return await long_read(*arguments)

    monkeypatch.setattr(Job, "long_read", switched_meanwhile)
    assert "changed its campaign" in text(await direct.run(ANN, "/journal export"))
