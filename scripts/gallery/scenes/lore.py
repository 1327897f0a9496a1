from scripts.gallery.scenes import party


async def lore(server):
    await party(server)
    ref, ann = server.ref, server.ann
    await ref.run("/session start")
    await ref.run("/npc new", name="Hob", description="The innkeeper", wants="A quiet life")
    await ref.run("/say", text="Rooms are a penny, and we don't talk of the mill.", **{"as": "Hob"})
    await ref.run("/lore add", name="Widow Crake", kind="person", text="The miller's mother")
    quest = {"kind": "quest", "text": "Widow Crake will pay 50 coins, alive or dead."}
    yield "quest", await ref.run("/lore add", name="Find the miller", **quest)
    await ref.run("/table roll", name="Rumours", private=False)
    await ref.run("/loot", what="120 coins, a silver comb")
    await ann.run("/lore add", name="Hob", text="Hides a key under the till")
    yield "lore", await ann.run("/lore show")
    yield "lore-entry", await ref.run("/lore show", name="Hob")
    yield "session-end", await ref.run("/session end")
    yield "session-start", await ref.run("/session start")
