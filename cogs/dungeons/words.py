"""What rooms and exits are called, and how a key's text is set out on a card."""

from collections import defaultdict
from collections.abc import Sequence

from cogs.core.markup import bold, quote, stressed
from data.repositories.dungeons import Opened
from rules.dungeon import delve
from rules.dungeon.delve import Progress
from rules.dungeon.key import paragraphs, read_out
from rules.dungeon.passages import Passage, passages
from rules.dungeon.plan import OUTSIDE, Exit, Plan
from rules.dungeon.wording import lies, looks
from rules.language import tr, trc
from rules.secrecy import Secret
from rules.text import labelled, shorten

_LABEL = 22  # letters of a room's name on a button


def name(dungeon: Opened, room: int) -> str:
    """What players call a room that they have seen. Its number would hint at others."""
    return delve.names(dungeon.told, dungeon.progress)[room]


def title(dungeon: Opened) -> str:
    """What players call the dungeon, at the start of a line."""
    return dungeon.shown(dungeon.kept.name) or tr("The dungeon")


def labels(plan: Plan, progress: Progress, ways: Sequence[Exit]) -> list[str]:
    """One for each way, all different. Where a way leads shows only once it has been taken."""
    names = delve.names(plan, progress)
    plain = [_label(names, way) if way.number in progress.passed else looks(way) for way in ways]
    alike = defaultdict(list)
    for label, way in zip(plain, ways, strict=True):
        alike[label].append(way)
    return [
        f"{label} ({_which(way, alike[label])})" if alike[label][1:] else label
        for label, way in zip(plain, ways, strict=True)
    ]


def whither(dungeon: Opened, way: Exit) -> Secret:
    """Where an exit leads, for the referee."""
    room = dungeon.plan.room(way.end)
    return room.title if room else tr("outside")


def read_aloud(text: str) -> str:
    """Stored paragraphs as one quotation, with their emphasis."""
    return quote("\n\n".join(map(stressed, read_out(text))))


def prose(notes: Secret) -> list[Secret]:
    """The referee's notes, as the lines of a card."""
    return set_out(passages(notes))


def set_out(some: Sequence[Passage]) -> list[Secret]:
    """A blank line parts two passages, where nothing else would."""
    lines: list[Secret] = []
    for above, each in zip([None, *some], some, strict=False):
        line = "\n\n".join(stressed(text) for text in paragraphs(each.text))
        line = quote(line) if each.kind == "quotation" else line
        line = bold(line) if each.kind == "heading" else line
        kinds = {each.kind, above.kind} if above else {"item"}
        apart = kinds != {"item"} and ("quotation" not in kinds or len(kinds) == 1)
        lines.append(f"\n{line}" if apart and above and above.kind != "heading" else line)
    return lines


def _which(way: Exit, alike: list[Exit]) -> str:
    """Its place on the map, if a word can say it. Otherwise a count."""
    if len(alike) <= 3 and all(each.doorways for each in alike):
        on_a_side = way.heading in ("east", "west")
        places = [e.doorways[0].y if on_a_side else e.doorways[0].x for e in alike]
        if len(set(places)) == len(places):
            first, last = trc("which door", "left"), trc("which door", "right")
            if on_a_side:
                first, last = trc("which door", "top"), trc("which door", "bottom")
            ends = {min(places): first, max(places): last}
            return ends.get(places[alike.index(way)], trc("which door", "middle"))
    return str(alike.index(way) + 1)


def _label(names: dict[int, str], way: Exit) -> str:
    whither = tr("Way out") if way.end == OUTSIDE else shorten(names[way.end], _LABEL)
    return labelled(lies(way), whither) if lies(way) else whither
