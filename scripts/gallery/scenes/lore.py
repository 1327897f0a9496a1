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


async def review(server):
    """A table is shown as it was read, with its doubts, before it is kept."""
    await party(server)
    traps = {"Rust": "A weapon crumbles", "Sleep": "Lose a watch", "Greed": "Lose half your coins"}
    traps["Echoes"] = "Whatever lives nearby hears you"
    text = "\n".join(f"Trap of {name}\n{effect}" for name, effect in traps.items())
    yield "review", await server.ref.run("/table import", file=("traps.txt", text.encode()))
