"""What a caller is taken to be, from as little as Discord may say."""

import pytest

from tests.standin.places import VOICE

BARE = "id", "type"


@pytest.fixture
def callers(game, monkeypatch):
    """Those who have sent a command."""
    seen, command = [], game.client.path.command

    def noting(caller, *rest):
        seen.append(caller)
        return command(caller, *rest)

    monkeypatch.setattr(game.client.path, "command", noting)
    return seen


PLACES = {
    "text": lambda server: server.channel("moor"),
    "voice": lambda server: server.channel("table", VOICE),
    "stage": lambda server: server.channel("stage", 13),
    "a kind yet to come": lambda server: server.channel("new", 99),
    "thread": lambda server: server.general.thread(),
    "private thread": lambda server: server.general.thread(private=True),
    "group": lambda server: server.discord.group_dm(),
    "direct": lambda server: server.discord.user("Bob").channel,
}


@pytest.mark.parametrize("stated", [None, BARE, ()])
async def test_a_command_and_a_press_are_answered_in_every_kind_of_channel(game, stated):
    server = game.discord.server(bot=False)  # so that the gateway has described no channel
    server.has_commands = True
    ann = server.member("Ann")
    for home in ann, ann.dm():
        await game.give(home, luck=0)
    for make in PLACES.values():
        channel = make(server)
        channel.stated = stated
        game.rolls(6)
        failed = await ann.at(channel).run("/save")
        assert not failed.private
        assert await ann.at(channel).press(failed, "Other") is failed


@pytest.mark.parametrize(
    ("place", "stated", "private"),
    [
        ("text", None, False),
        ("text", BARE, False),
        ("voice", None, False),
        ("thread", None, False),
        ("private thread", None, True),
        ("private thread", BARE, True),
        ("thread", BARE, True),
        ("text", (), True),
        ("a kind yet to come", None, True),
    ],
)
async def test_a_place_is_private_unless_known_to_be_public(game, callers, place, stated, private):
    server = game.discord.server(bot=False)
    channel = PLACES[place](server)
    server.add_bot()
    channel.stated = stated
    await server.member("Ann").at(channel).run("/roll dice:d6")
    (caller,) = callers
    assert (caller.private_thread, caller.channel) == (private, channel.id)
    known = channel.parent if channel.parent and stated is None else channel
    assert caller.place.channel == known.id


@pytest.mark.parametrize(("theirs", "ours"), [(500, 10), (10, 10), (8, 8)])
async def test_files_are_sized_so_that_anyone_can_import_them(game, callers, ref, theirs, ours):
    game.discord.upload_limits[ref.id] = theirs * 2**20
    await ref.run("/campaign export")
    assert callers[0].file_limit == ours * 2**20
