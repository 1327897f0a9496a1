"""Faults in how a book's passages fit together. One mistake should make one fault."""

from collections.abc import Callable, Iterator
from itertools import islice

from rules import limits
from rules.book import graph
from rules.book.attainable import unattainable
from rules.book.book import ENDINGS, Book, Choice, Fault, Passage
from rules.language import tr, trn
from rules.text import closest, fold, listed, shorten

_GUESSES = 100  # dead links that get a guess, and passages that are tried for each


def structural_faults(book: Book, unread: frozenset[str] = frozenset()) -> list[Fault]:
    """`unread` names the passages with a line that could not be read, which may hide a link."""
    links = _links(book, lambda passage: passage.choices)
    reached = graph.reach(links, {book.start} & links.keys())
    linked = {target for targets in links.values() for target in targets}
    # Those that nothing links to come first, as the rest of the orphans hang from them.
    orphans = sorted((name for name in links if name not in reached), key=linked.__contains__)
    faults, meant = _dead_links(book, orphans)
    for passage in book.passages.values():
        if passage.name not in unread:
            faults += _ways_on(passage)
            faults += _idle_marks(passage)
    # A loop through a passage that is already at fault may well be mended along with it.
    exits = {
        passage.name
        for passage in book.passages.values()
        if passage.ending
        or passage.name in unread
        or not _sure_choices(passage)
        or any(target not in links for choice in passage.choices for target in choice.targets)
    }
    if not book.heroless:  # a story of text and links may go round for ever, as it does in Twine
        faults += _traps(book, links, exits)
    if book.start in links and not unread:
        faults += _unreachable(book, links, [book.start, *meant], orphans)
    return faults + unattainable(book, links, complete=not unread)


def _links(book: Book, choices: Callable[[Passage], tuple[Choice, ...]]) -> graph.Links:
    return {
        name: [to for choice in choices(passage) for to in choice.targets if to in book.passages]
        for name, passage in book.passages.items()
    }


def _dead_links(book: Book, orphans: list[str]) -> tuple[list[Fault], list[str]]:
    """The faults, and the passages that those links were probably meant for."""
    faults: list[Fault] = []
    meant: list[str] = []
    for passage in book.passages.values():
        for choice in passage.choices:
            for target in dict.fromkeys(choice.targets):
                if target in book.passages:
                    continue
                candidates = orphans[:_GUESSES] if len(faults) < _GUESSES else []
                guess = closest(target, candidates, 0.6)
                faults.append(Fault(choice.line, _no_such_passage(shorten(target), guess)))
                meant += [guess] if guess else []
    return faults, meant


def _no_such_passage(name: str, near: str) -> str:
    if near:
        return tr(
            "There is no passage “{name}”; link to “{near}” if you meant that, or write the "
            "passage.",
            name=name,
            near=near,
        )
    return tr("There is no passage “{name}”; correct the link, or write the passage.", name=name)


def _ways_on(passage: Passage) -> Iterator[Fault]:
    name, choices = passage.name, passage.choices
    if passage.checkpoint and (len(choices) != 1 or choices[0].gates or choices[0].targets[1:]):
        problem = tr(
            "A restart follows the only link of the checkpoint “{name}”; "
            "give it one, with no gate or test.",
            name=name,
        )
        yield Fault(passage.line, problem)
    elif passage.ending and choices:
        problem = tr(
            "“{name}” is an ending, so this choice never shows; remove it, or the tag “{tag}”.",
            name=name,
            tag=passage.ending,
        )
        yield Fault(choices[0].line, problem)
    elif not passage.ending and not choices:
        problem = tr(
            "“{name}” is a dead end; add a link, or tag it {tags}.",
            name=name,
            tags=listed(ENDINGS, "or"),
        )
        yield Fault(passage.line, problem)
    elif choices and not _sure_choices(passage):
        if passage.roll and any(gate.kind == "Roll" for c in choices for gate in c.gates):
            problem = tr(
                "Every way on from “{name}” is gated, so a reader could be stuck; "
                "give every roll a choice, or add one with no gate.",
                name=name,
            )
        else:
            problem = tr(
                "Every way on from “{name}” is gated, so a reader could be stuck; "
                "add a choice with no gate.",
                name=name,
            )
        yield Fault(passage.line, problem)
    elif any(choice.must and not choice.gates for choice in choices):
        for hidden in islice((choice for choice in choices if not choice.must), 1):
            problem = tr(
                "This choice never shows, as a [Must] in “{name}” is always open; "
                "gate the [Must], or remove one of them.",
                name=name,
            )
            yield Fault(hidden.line, problem)


def _idle_marks(passage: Passage) -> Iterator[Fault]:
    """Rolls that cannot come up, and fights and last words that lack their other half."""
    fights = [choice for choice in passage.choices if choice.wins]
    wounds = {effect.line for effect in passage.effects if effect.wounds and effect.most}
    for line, gate in passage.gates:
        if gate.kind == "Roll" and passage.roll:
            totals = passage.roll.totals
            if gate.least not in totals or totals[-1] < gate.most < limits.STAT:
                problem = tr(
                    "This passage rolls {least} to {most}, which [{mark}] is outside; "
                    "change it, or name other dice, like [Roll 2d6].",
                    least=totals[0],
                    most=totals[-1],
                    mark=gate,
                )
                yield Fault(line, problem)
        elif gate.kind in ("Round won", "Round lost") and not fights:
            problem = tr(
                "[{mark}] is in a passage with no fight; put [Wins 3] before a test.", mark=gate
            )
            yield Fault(line, problem)
        elif gate.kind == "Dying" and (not wounds or passage.ending == "death"):
            problem = tr(
                "[Dying] is for Vigor that runs out on the way, which cannot happen here; "
                "move it to the passage that takes the Vigor."
            )
            yield Fault(line, problem)
    if not any(part.moment == "Round lost" and part.line in wounds for part in passage.parts):
        for fight in fights:
            if fight.targets[-1] == passage.name:
                problem = tr(
                    "This fight cannot be lost; add a line like [Round lost] [Lose 2 Vigor], or an "
                    "“else” after its link."
                )
                yield Fault(fight.line, problem)


def _sure_choices(passage: Passage) -> tuple[Choice, ...]:
    """Those with no gate, and sets of which one is always open, like [Item KEY] [No Item KEY]."""
    alone = [choice.gates[0] for choice in passage.choices if len(choice.gates) == 1]
    sure = {
        (held.kind, fold(held.name))
        for lacked in alone
        if lacked.absent
        for held in alone
        if not held.absent and held.least <= lacked.least
        if (held.kind, fold(held.name)) == (lacked.kind, fold(lacked.name))
    }
    if passage.roll:
        rolls = [range(gate.least, gate.most + 1) for gate in alone if gate.kind == "Roll"]
        sure |= set() if set(passage.roll.totals).difference(*rolls) else {("Roll", "")}
    return tuple(
        choice
        for choice in passage.choices
        if not choice.gates
        or (len(choice.gates) == 1 and (choice.gates[0].kind, fold(choice.gates[0].name)) in sure)
    )


def _traps(book: Book, links: graph.Links, exits: set[str]) -> Iterator[Fault]:
    """Loops that no sure choice leaves. The passages that lead into them are not at fault."""
    sure = _links(book, _sure_choices)
    escapes = graph.reach(graph.reverse(links), exits)
    for loop in graph.loops(sure):
        if loop & exits or any(target not in loop for name in loop for target in sure[name]):
            continue
        first, *others = sorted((book.passages[name] for name in loop), key=lambda page: page.line)
        names = [f"“{passage.name}”" for passage in (first, *others[:3])]
        through = listed([*names, tr("{n} more", n=len(others) - 3)] if others[3:] else names)
        problem = (
            tr(
                "Every way out of the loop through {passages} is gated; add one with no gate.",
                passages=through,
            )
            if first.name in escapes
            else tr(
                "The loop through {passages} has no way out; add a link towards an ending.",
                passages=through,
            )
        )
        yield Fault(first.line, problem)


def _unreachable(
    book: Book, links: graph.Links, starts: list[str], orphans: list[str]
) -> Iterator[Fault]:
    seen = graph.reach(links, starts)
    for name in orphans:
        if lost := graph.reach(links, [name], seen):
            problem = tr(
                "No reader can reach the passage “{name}”; link to it, or remove it.", name=name
            )
            if len(lost) > 1:
                problem = trn(
                    "No reader can reach the passage “{name}”, nor the {n} after it; "
                    "link to it, or remove it.",
                    "No reader can reach the passage “{name}”, nor the {n} after it; "
                    "link to it, or remove it.",
                    len(lost) - 1,
                    name=name,
                )
            yield Fault(book.passages[name].line, problem)
