async def solo(server):
    yield "solo", await server.ann.run("/solo")


async def book(server):
    classes = await server.ann.run("/book play")
    hero = await server.ann.press(classes, "Thief")
    yield "book", await server.ann.press(hero, "Begin")
