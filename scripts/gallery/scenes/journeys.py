from scripts.gallery.scenes import party


async def places(server):
    await party(server)
    ref = server.ref
    await ref.run("/location new", name="Harrow", description="A market town")
    await ref.run("/location go", name="Harrow")
    await ref.press(ref.latest("Harrow"), "Put it on the party's map")
    for goal, distance in ("Old Mill", 6), ("The Queen's Barrow", 3), ("Harrow", 6):
        server.rolls(1)
        await ref.run("/travel", terrain="road", to=goal, distance=distance)
    yield "places", await ref.run("/travel")
    yield "places-party", await server.ann.press(await server.ann.run("/time show"), "Map")


async def split(server):
    await party(server)
    ref = server.ref
    yield "split-ask", (picker := await ref.press(await ref.run("/party show"), "Split the party"))
    await ref.pick(picker, "Maud", "Wick")
    yield "split", server.ann.latest("their own way")
    yield "split-party", await ref.run("/party show")
