async def solo(server):
    yield "solo", await server.ann.run("/solo")


async def book(server):
    yield "book", await server.ann.run("/book play")
