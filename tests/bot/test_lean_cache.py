async def test_a_server_is_known_but_not_its_contents(game, server, ann):
    thread = server.channel("moor").thread()
    await game.give(ann)
    await game.restart()
    known = game.client.get_guild(server.id)
    assert (list(known.channels), list(known.roles), list(known.threads)) == ([], [], [])
    assert "Maud" in (await ann.at(thread).run("/sheet")).text
