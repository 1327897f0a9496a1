from scripts.gallery.scenes import party

QUIET = 1


async def opened(server):
    return await server.ref.press(await server.ref.run("/help"), "Run the starter adventure")


async def starter(server):
    yield "starter", await opened(server)


async def room(server):
    ref = server.ref
    await party(server)
    await ref.press(await opened(server), "Begin")
    for label in "Set out", "Set out", "Enter":
        server.rolls(QUIET)
        await ref.press(ref.latest(label), label)
    card = server.ann.latest("Referee")
    yield "room", card
    yield "room-referee", await ref.press(card, "Referee")
