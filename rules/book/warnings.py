"""What is probably a slip in a book that can be played."""

from collections.abc import Iterator

from rules import limits
from rules.book import graph
from rules.book.book import Book, Choice, Fault, Gate, Passage
from rules.language import later, tr
from rules.text import fold

_TOO_MANY = {
    "Item": later(
        "This book gives {count} items, and a hero who holds {limit} gains no more; "
        "take some away, or use hidden tags."
    ),
    "Tag": later(
        "This book gives {count} tags, and a hero who holds {limit} gains no more; "
        "take some away, or use hidden tags."
    ),
}


def warnings(book: Book) -> list[Fault]:
    """For a book with no faults."""
    both = (fault for passage in book.passages.values() for fault in _both_shown(passage))
    return sorted({*_free_xp(book), *_unused(book), *both})


def _runs_out(gates: tuple[Gate, ...]) -> bool:
    return any(gate.absent or gate.kind in ("Once", "Else") for gate in gates)


def _free_xp(book: Book) -> Iterator[Fault]:
    """Loops that cost nothing, risk nothing and never close."""
    free = {
        name: passage
        for name, passage in book.passages.items()
        if not passage.ending
        and not any(effect.verb == "Lose" and effect.kind != "KARMA" for effect in passage.effects)
    }

    def repeats(choice: Choice) -> bool:
        safe = choice.targets[0] in free and (not choice.trial or choice.targets[1] in free)
        return safe and not _runs_out(choice.gates)

    def ways(passage: Passage) -> list[str]:
        # A [Must] that opens on a tag is the usual way to turn a reader back.
        if any(choice.must for choice in passage.choices):
            return []
        choices = filter(repeats, passage.choices)
        return [to for choice in choices for to in choice.targets if to in free]

    for name in set[str]().union(*graph.loops({name: ways(each) for name, each in free.items()})):
        limited = {part.line for part in free[name].parts if _runs_out(part.gates)}
        for effect in free[name].effects:
            if (effect.verb, effect.kind) == ("Gain", "XP") and effect.line not in limited:
                problem = tr(
                    "A reader can come back to “{name}” for [{mark}] again and again, at no cost; "
                    "start its line with [Once].",
                    name=name,
                    mark=effect,
                )
                yield Fault(effect.line, problem)


def _unused(book: Book) -> Iterator[Fault]:
    passages = book.passages.values()
    effects = [effect for passage in passages for effect in passage.effects if effect.name]
    asked = {fold(gate.name) for passage in passages for _, gate in passage.gates}
    known = asked | {fold(term.name) for term in book.glossary}
    for effect in effects:
        if effect.kind == "Counter" and fold(effect.name) not in known:
            known.add(fold(effect.name))
            yield Fault(
                effect.line,
                tr(
                    "No gate asks about the counter {name}; "
                    "correct its name, or list it in StoryGlossary if it only keeps score.",
                    name=effect.name,
                ),
            )
    for kind, sentence in _TOO_MANY.items():
        gains = (e for e in effects if (e.verb, e.kind, e.hidden) == ("Gain", kind, False))
        lines = list({fold(effect.name): effect.line for effect in gains}.values())
        for line in lines[limits.ITEMS :][:1]:
            yield Fault(line, tr(sentence, count=len(lines), limit=limits.ITEMS))


def _both_shown(passage: Passage) -> Iterator[Fault]:
    """A first-time line that gives a tag, above the line that was meant for later visits."""
    given: set[tuple[str, str]] = set()
    for part in passage.parts:
        for gate in part.gates[:1]:
            thing = gate.kind, fold(gate.name)
            if gate.kind in ("Item", "Tag") and not gate.absent and thing in given:
                yield Fault(
                    part.line,
                    tr(
                        "A line above has just given {name}, so both lines show on the first "
                        "visit; start this one with [Else] in place of [{mark}].",
                        name=gate.name,
                        mark=gate,
                    ),
                )
            if gate.absent and len(part.gates) == 1:
                gains = (e for e in passage.effects if e.line == part.line and e.verb == "Gain")
                given |= {thing} & {(effect.kind, fold(effect.name)) for effect in gains}
