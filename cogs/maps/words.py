"""What ways and their headings are called."""

from rules.dungeon.plan import Exit, Heading, Kind
from rules.language import Marked, later, tr

HEADINGS: dict[Heading, Marked] = {
    "north": later("north"),
    "northeast": later("northeast"),
    "east": later("east"),
    "southeast": later("southeast"),
    "south": later("south"),
    "southwest": later("southwest"),
    "west": later("west"),
    "northwest": later("northwest"),
}
_KINDS: dict[Kind, tuple[Marked, Marked]] = {
    "passage": (later("passage"), later("secret passage")),
    "archway": (later("archway"), later("secret archway")),
    "door": (later("door"), later("secret door")),
    "double door": (later("double door"), later("secret double door")),
    "iron door": (later("iron door"), later("secret iron door")),
    "portcullis": (later("portcullis"), later("secret portcullis")),
    "stairs": (later("stairs"), later("secret stairs")),
    "stairs down": (later("stairs down"), later("secret stairs down")),
    "stairs up": (later("stairs up"), later("secret stairs up")),
}


def kind_of(way: Exit) -> str:
    return tr(_KINDS[way.kind][way.secret])
