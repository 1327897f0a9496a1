"""A job that takes a while: its progress, the parts that it sends, and its late reply."""

import asyncio
import io

import pytest
from rich.console import Console

from bot.discord import replies
from bot.terminal.play import from_script
from bot.terminal.screen import Screen
from cogs.core.cards import Card, File
from cogs.core.dispatcher import Dispatcher
from cogs.core.outcome import Outcome, Post


@pytest.fixture
def job(game, monkeypatch):
    """Runs a coroutine ahead of the next command or click, as its slow work."""
    monkeypatch.setattr(replies, "PATIENCE", 0)
    monkeypatch.setattr(replies, "_BETWEEN_REPORTS", 0.01)

    def before(name, work):
        async def slowly(caller, *arguments):
            delattr(game.client.path, name)
            await work(caller)
            return await getattr(game.client.path, name)(caller, *arguments)

        setattr(game.client.path, name, slowly)

    return before


async def until_seen(member, text):
    async with asyncio.timeout(10):
        while not (found := [each for each in member.seen if text in each.text]):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return found[0]


def part(number):
    return Card(f"Part {number}", files=[File(f"part-{number}.gz", b"x" * number)])


def counting(member):
    async def work(caller):
        for done in range(1, 1001):
            caller.progress(f"Read {done} entries.")
        status = await until_seen(member, "Read 1000 entries.")
        caller.progress("Nearly there.")
        assert await until_seen(member, "Nearly there.") is status
        assert status.private
        assert status.edits <= 2

    return work


@pytest.mark.parametrize("private", [False, True])
async def test_progress_is_private_and_gives_way_to_the_reply(job, ann, private):
    job("command", counting(ann))
    reply = await ann.run("/roll", dice="d6 for luck", private=private)
    assert "for luck" in reply.text
    assert (ann.seen, reply.private) == ([reply], private)


async def test_progress_leaves_a_clicked_card_alone(game, job, ann):
    await game.give(ann, luck=0)
    game.rolls(6)
    failed = await ann.run("/save")
    before = ann.seen
    job("click", counting(ann))
    await ann.press(failed, "Other")
    assert (ann.seen, failed.edits, failed.buttons) == (before, 1, [])


def sending(count, results):
    async def work(caller):
        results.extend([await caller.send(part(n)) for n in range(1, count + 1)])

    return work


async def test_parts_come_privately_and_before_the_reply(job, ann):
    job("command", sending(7, results := []))
    await ann.run("/roll", dice="d6", private=True)
    assert results == [True] * 7
    assert [list(each.files) for each in ann.seen] == [[f"part-{n}.gz"] for n in range(1, 8)] + [[]]
    assert ann.channel.messages == []


@pytest.mark.parametrize("open_dms", [True, False])
async def test_parts_beyond_a_user_installs_follow_ups_go_by_direct_message(game, job, open_dms):
    ann = game.discord.server(bot=False).member("Ann")
    ann.dm().channel.bot_may_post = open_dms
    job("command", sending(6, results := []))
    await ann.run("/roll", dice="d6 for luck")
    assert results == [True] * 4 + [open_dms] * 2
    assert len(ann.dm().seen) == 2 * open_dms
    assert "for luck" in ann.channel.last.text


async def test_where_uploads_are_limited_parts_go_by_direct_message(game, job, server, ann):
    server.uploads_limited = True
    job("command", sending(2, results := []))
    await ann.run("/roll", dice="d6")
    assert results == [True, True]
    assert [len(each.files) for each in ann.dm().seen] == [1, 1]


async def test_a_part_that_discord_refuses_is_reported(game, job, ann):
    game.discord.fail("followup", 413, 40005)
    job("command", sending(2, results := []))
    await ann.run("/roll", dice="d6")
    assert results == [False, True]


@pytest.mark.parametrize("private", [False, True])
async def test_a_job_that_outlasts_its_token_still_answers(game, job, ann, monkeypatch, private):
    monkeypatch.setattr(replies, "_LAST_REPORT", 0)

    async def work(caller):
        await until_seen(ann, "still working")
        game.discord.last.expired = True
        assert await caller.send(part(1))

    job("command", work)
    await ann.run("/roll", dice="d6 for luck", private=private)
    assert list(ann.dm().seen[0].files) == ["part-1.gz"]
    assert "for luck" in (ann.dm() if private else ann).channel.last.text
    assert len(ann.channel.messages) == (not private)


async def test_a_file_that_discord_refuses_leaves_no_spinner(game, ann):
    await game.give(ann)
    game.discord.fail("edit", 413, 40005)
    assert "ask again for any file" in (await ann.run("/character export")).text


@pytest.mark.parametrize("tty", [False, True])
async def test_the_terminal_shows_progress_on_a_tty_and_saves_parts(
    game, tmp_path, monkeypatch, tty
):
    class Path(Dispatcher):
        async def command(self, caller, *_):
            caller.progress("Read 5 entries.")
            sent = [await caller.send(part(n)) for n in (1, 2)]
            return Outcome(Post(Card(f"Sent: {sent}")))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    (tmp_path / "part-2.gz").mkdir()
    console = Console(file=io.StringIO(), force_terminal=tty)
    await from_script(Path(game.store), Screen(console), ["/sheet"])
    assert ("Read 5 entries." in console.file.getvalue()) == tty
    assert "Sent: [True, False]" in console.file.getvalue()
    assert (tmp_path / "part-1.gz").read_bytes() == b"x"
