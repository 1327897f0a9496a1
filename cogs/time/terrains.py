"""The usual terrains are stored in English, and shown and typed in the table's languages."""

from cogs.core.context import Context
from data.languages import language_for
from rules.language import speaking, trc
from rules.text import fold


def called(name: str) -> str:
    return _usual().get(name, name)


def names(ctx: Context) -> list[str]:
    return [called(each.name) for each in ctx.campaign.rules.terrains]


def as_stored(ctx: Context, typed: str) -> str:
    own = {each.name for each in ctx.campaign.rules.terrains} - _usual().keys()
    if fold(typed) in map(fold, own):
        return typed
    for language in ctx.reader, language_for(ctx.campaign.language):
        with speaking(language):
            for name, theirs in _usual().items():
                if name != theirs and fold(theirs) == fold(typed):
                    return name
    return typed


def _usual() -> dict[str, str]:
    return {
        "road": trc("terrain", "road"),
        "open": trc("terrain", "open"),
        "forest": trc("terrain", "forest"),
        "hills": trc("terrain", "hills"),
        "desert": trc("terrain", "desert"),
        "mountains": trc("terrain", "mountains"),
        "swamp": trc("terrain", "swamp"),
    }
