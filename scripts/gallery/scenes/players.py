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


async def harm(server):
    await party(server)
    server.rolls(6)
    card = await server.ann.run("/save", reason="the falling beam")
    await server.ann.press(card, "Injury")
    yield "harm", card


async def shop(server):
    await party(server)
    yield "shop", await server.ann.run("/item buy")
    yield "shop-no-coins", await server.bob.run("/item buy")


async def board(server):
    await party(server)
    yield "board", await server.ann.run("/party show")
    yield "xp", await server.ann.run("/xp", amount=4)


async def newcomer(server):
    yield "newcomer", await server.ann.run("/character new", random=True)


async def dice(server):
    server.rolls(5, 2, 5, 2)
    yield "roll", await server.ann.run("/roll", dice="2d6+1 force the door")
    yield "hit", await server.ann.run("/hit", difficulty=4, hit=2)
    server.rolls(1, 3, 6)
    yield "wit", await server.ann.run("/wit", difficulty=3, wit=2)


async def hero(server):
    await server.ann.run("/hero new", name="Ash", hit=2, dex=3, wit=2, vigor=8)
    await server.ann.run("/hero gain", what="WPN")
    yield "hero", await server.ann.run("/sheet")
