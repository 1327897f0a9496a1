from scripts.gallery.scenes import party


async def save(server):
    await party(server)
    server.rolls(4)
    yield "save", await server.ann.run("/save", reason="leap the chasm")


async def sheet(server):
    await party(server)
    yield "sheet", await server.ann.run("/sheet")


async def loot(server):
    await party(server)
    await server.ref.run("/loot", what="120 coins, a silver comb, 3 torches")
    yield "loot", server.ann.seen[-1]
