"""What an exit's kind and heading are called on a card. A key always writes them in English."""

from rules.dungeon.plan import Exit, Heading, Kind
from rules.language import Marked, later, tr
from rules.text import labelled

_HEADINGS: dict[Heading, Marked] = {
    "north": later("North"),
    "northeast": later("Northeast"),
    "east": later("East"),
    "southeast": later("Southeast"),
    "south": later("South"),
    "southwest": later("Southwest"),
    "west": later("West"),
    "northwest": later("Northwest"),
}
_BEFORE: dict[Heading, Marked] = {
    "north": later("north {way}"),
    "northeast": later("northeast {way}"),
    "east": later("east {way}"),
    "southeast": later("southeast {way}"),
    "south": later("south {way}"),
    "southwest": later("southwest {way}"),
    "west": later("west {way}"),
    "northwest": later("northwest {way}"),
}
# As it starts a label, and as it follows a heading.
_PLAIN: dict[Kind, tuple[Marked, Marked]] = {
    "passage": (later("Passage"), later("passage")),
    "archway": (later("Archway"), later("archway")),
    "door": (later("Door"), later("door")),
    "double door": (later("Double door"), later("double door")),
    "iron door": (later("Iron door"), later("iron door")),
    "portcullis": (later("Portcullis"), later("portcullis")),
    "stairs": (later("Stairs"), later("stairs")),
    "stairs down": (later("Stairs down"), later("stairs down")),
    "stairs up": (later("Stairs up"), later("stairs up")),
}
_SECRET: dict[Kind, tuple[Marked, Marked]] = {
    "passage": (later("Secret passage"), later("secret passage")),
    "archway": (later("Secret archway"), later("secret archway")),
    "door": (later("Secret door"), later("secret door")),
    "double door": (later("Secret double door"), later("secret double door")),
    "iron door": (later("Secret iron door"), later("secret iron door")),
    "portcullis": (later("Secret portcullis"), later("secret portcullis")),
    "stairs": (later("Secret stairs"), later("secret stairs")),
    "stairs down": (later("Secret stairs down"), later("secret stairs down")),
    "stairs up": (later("Secret stairs up"), later("secret stairs up")),
}


def looks(way: Exit) -> str:
    """As in “North: door”."""
    first, following = (_SECRET if way.secret else _PLAIN)[way.kind]
    return labelled(tr(_HEADINGS[way.heading]), tr(following)) if way.heading else tr(first)


def in_a_sentence(way: Exit) -> str:
    """As in “north secret door”."""
    kind = tr((_SECRET if way.secret else _PLAIN)[way.kind][1])
    return tr(_BEFORE[way.heading], way=kind) if way.heading else kind


def in_a_word(way: Exit) -> str:
    """Its heading, or else its kind."""
    return tr(_HEADINGS[way.heading]) if way.heading else tr(_PLAIN[way.kind][0])


def lies(way: Exit) -> str:
    """Its heading, or else whether it climbs, or else nothing."""
    if way.heading:
        return tr(_HEADINGS[way.heading])
    return {"stairs down": tr("Down"), "stairs up": tr("Up")}.get(way.kind, "")
