async def solo(server):
    yield "solo", await server.ann.run("/solo")


async def book(server):
    classes = await server.ann.run("/book play")
    yield "book", await server.ann.press(classes, "Thief")
