async def help(server):
    yield "help", await server.ann.run("/help")
