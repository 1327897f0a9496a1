"""Replies when Discord loses or repeats an interaction."""


async def test_only_a_public_reply_that_is_lost_is_posted_in_the_channel(game, ann):
    game.discord.fail("callback", 404, 10062)
    await ann.run("/roll", dice="d6 my own affair", private=True)
    assert ann.channel.messages == []
    game.discord.fail("callback", 404, 10062)
    await ann.run("/roll", dice="d6 for all to see")
    (posted,) = ann.channel.messages
    assert "for all to see" in posted.text


async def test_an_interaction_that_arrives_twice_is_answered_once(game, ann):
    await game.give(ann)
    game.discord.deliver_twice()
    assert "Coins 0 → 1" in (await ann.run("/coins add amount:1")).text
    token = game.discord.last.token
    assert sum(token in path for _, path in game.discord.requests) == 1


async def test_a_file_on_a_slow_line_does_not_miss_the_deadline(game, ref):
    await game.give(ref)
    game.discord.bytes_a_second = 1
    for line in "/character export", "/campaign export", "/journal export":
        assert (await ref.run(line)).files
