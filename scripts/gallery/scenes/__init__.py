"""A scene is an async generator in a file here. It plays on a new `tests.simulated.Server`, and
yields a name and a message for each picture."""

import inspect
from importlib import import_module
from pkgutil import iter_modules


def every_scene():
    modules = [import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__)]
    return dict(
        scene
        for module in modules
        for scene in inspect.getmembers(module, inspect.isasyncgenfunction)
    )


async def party(server):
    """Maud, Wick and Osk, played by Ann, Bob and Cat."""
    await server.ann.give(
        name="Maud",
        pronouns="she/her",
        look="home-cut hair",
        traits=["Big", "Quick", "Sneaky"],
        luck=3,
        xp=1,
        coins=42,
        items=["Sword", "Chainmail", "Mirror", "Mallet"],
    )
    await server.ann.run("/item add", name="Torches", quantity=6)
    await server.ann.run("/item add", name="Rations", quantity=7)
    await server.bob.give(name="Wick", traits=["Learned"], luck=1, items=["Dagger"])
    await server.cat.give(name="Osk", traits=["Tough", "Loud"], luck=2, items=["Axe", "Shield"])
