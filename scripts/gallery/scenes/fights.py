from scripts.gallery.scenes import party


async def call(server):
    await party(server)
    await server.ref.run("/call", stakes="The rope bridge gives way", harm="injury", due="1d")
    card = server.bob.latest("rope bridge")
    server.rolls(1)
    await server.bob.press(card, "Roll")
    yield "call", card


async def fight(server):
    await party(server)
    await server.ref.run("/encounter start", foes="6 goblins, 2 hobgoblins")
    card = server.ann.latest("Referee")
    panel = await server.ref.press(card, "Referee")
    server.rolls(2, 5)
    await server.ann.press(card, "Save")
    await server.ref.pick(panel, "Goblin 1", "Goblin 2")
    await server.cat.press(card, "Save")
    yield "fight", server.ann.latest("Referee")
    yield "fight-panel", server.ref.latest("Referee's panel")


async def ask(server):
    await party(server)
    await server.ref.run("/ask", question="Which way?", choices="The ford; The bridge", due="1d")
    await server.ann.press(server.ann.latest("Which way?"), "The ford")
    yield "ask", server.ann.latest("Which way?")


async def clocks(server):
    await server.ref.run("/clock", name="The ritual", secret=True, days=3, then="The moon opens")
    await server.ref.press(server.ref.latest("The ritual"), "Tick")
    yield "clock-panel", server.ref.latest("The ritual")
    await server.ref.run("/clock", name="The flood", size=8)
    await server.ref.press(server.ref.latest("The flood"), "Tick")
    yield "clock", server.ann.latest("The flood")
    await server.ref.run("/clock")
    yield "clocks", server.ref.latest("New clock")
