from scripts.gallery.scenes import party


async def help(server):
    yield "help", await server.ann.run("/help")
    yield "help-referee", await server.ref.run("/help")
    yield "help-asked", await server.ann.run("/help", topic="how do I give xp")


async def screen(server):
    await party(server)
    yield "screen", (card := await server.ref.run("/screen"))
    yield "screen-more", await server.ref.press(card, "More")
    await server.ref.run("/encounter start", foes="3 redcaps, ogre")
    await server.ref.run("/call", stakes="The ogre swings")
    yield "screen-fight", await server.ref.run("/screen")


async def find(server):
    await party(server)
    await server.ref.press(await server.ref.run("/help"), "Run the starter adventure")
    await server.ref.run(
        "/say", text="I keep the inn here. The bell rings at dusk.", **{"as": "Éloïse Marrow"}
    )
    yield "find", await server.ann.run("/find", words="who kept the inn?")
    yield "find-referee", await server.ref.run("/find", words="bell")
    yield "screen-starter", await server.ref.run("/screen")


async def places(server):
    await party(server)
    await server.ref.run("/location new", name="Saltmere", description="A town on stilts")
    card = await server.ref.run("/location go", name="Saltmere")
    await server.ref.press(card, "Put it on the party's map")
    for goal, far in ("Eel weir", 3), ("Gallows hill", 5), ("Saltmere", 4):
        await server.ref.run("/travel", terrain="road", to=goal, distance=far)
    yield "places", await server.ref.run("/travel")
