"""Tests that no hero could pass, and gates that none could open.

Both are judged against the best that the classes, the upgrades and the book could give together,
so a fault here is certain, though not every hopeless choice is found.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias, get_args

from rules import limits
from rules.book import graph
from rules.book.book import Book, Choice, Effect, Fault, Gate, Trial
from rules.book.memory import classes_named
from rules.gamebook.effects import PFS_BONUS, Counter
from rules.gamebook.hero import ITEM_OR_TAG, WPN
from rules.gamebook.hit import hit_chance
from rules.gamebook.legacy import UPGRADES
from rules.gamebook.wit import MOST_DICE
from rules.language import later, tr
from rules.text import closest, fold, listed

Thing: TypeAlias = tuple[str, str]  # a kind, and the folded name of an item or a tag

_ONLY_IN_THE_GLOSSARY = {
    "Item": later(
        "The item {name} is in the glossary but is never given; "
        "correct its name or its kind, or remove it."
    ),
    "Tag": later(
        "The tag {name} is in the glossary but is never given; "
        "correct its name or its kind, or remove it."
    ),
    "Counter": later(
        "The counter {name} is in the glossary but is never given; "
        "correct its name or its kind, or remove it."
    ),
}


def unattainable(book: Book, links: graph.Links, complete: bool) -> list[Fault]:
    """Faults for gates and tests that no hero can pass.

    Unless the book is `complete`, an unreadable line is assumed to give anything.
    """
    passages = book.passages.values()
    given = _at_the_start(book) | _gains(effect for page in passages for effect in page.effects)
    most = _most(book, links)
    choices = [choice for passage in passages for choice in passage.choices]
    faults = [
        Fault(choice.line, problem)
        for choice in choices
        if choice.trial and (problem := _impossible(choice.trial, given, most))
    ]
    if not complete:
        return faults
    marks: list[tuple[int, Gate | Effect]] = [
        *(pair for page in passages for pair in page.gates),
        *((effect.line, effect) for page in passages for effect in page.effects if effect.name),
    ]
    gains = (
        e for page in passages for e in page.effects if (e.verb, e.kind) == ("Gain", "Counter")
    )
    own = {fold(effect.name): effect for effect in gains}
    counters = [effect.name for effect in own.values()]
    faults += _misnamed(book, list(own.values()), given)
    for line, mark in marks:
        if mark.kind == "Class":
            if not classes_named(mark.name) <= {fold(each.name) for each in book.classes}:
                names = listed([each.name for each in book.classes], "or")
                problem = tr(
                    "[{mark}] names no class of this book; use {classes}.", mark=mark, classes=names
                )
                faults.append(Fault(line, problem))
        elif mark.kind == "Counter" and _thing(mark.kind, mark.name) not in given:
            near = closest(mark.name, counters[: limits.COUNTERS] + list(get_args(Counter)))
            faults.append(Fault(line, _no_such_counter(mark, near)))
        elif mark.name and _thing(mark.kind, mark.name) not in given:
            faults.append(Fault(line, _never_given(mark, given)))
        elif isinstance(mark, Gate) and not mark.absent:
            ceiling = most.get(_counter(mark), limits.STAT)
            if mark.least > ceiling:
                problem = tr(
                    "No hero can have more than {most} {counter} for [{mark}]; "
                    "give more {counter}, or change the gate.",
                    most=ceiling,
                    counter=mark.name or mark.kind,
                    mark=mark,
                )
                faults.append(Fault(line, problem))
    return faults + list(_locked_in(book, links, given))


def _no_such_counter(mark: Gate | Effect, near: str) -> str:
    if near:
        return tr(
            "[{mark}] names a counter that is never given; "
            "write {near} if you meant that, or add [Gain 1 {name}] somewhere.",
            mark=mark,
            near=near,
            name=mark.name,
        )
    return tr(
        "[{mark}] names a counter that is never given; "
        "correct the name, or add [Gain 1 {name}] somewhere.",
        mark=mark,
        name=mark.name,
    )


def _never_given(mark: Gate | Effect, given: set[Thing]) -> str:
    other = "Tag" if mark.kind == "Item" else "Item"
    if _thing(other, mark.name) in given:
        return tr(
            "[{mark}] names something that is never given; "
            "write “{other_mark}”, which is what the book gives.",
            mark=mark,
            other_mark=f"{other} {mark.name}",
        )
    return tr(
        "[{mark}] names something that is never given; "
        "add [{other_mark}] somewhere, or correct the name.",
        mark=mark,
        other_mark=f"Gain {mark.kind} {mark.name}",
    )


def _misnamed(book: Book, counters: list[Effect], given: set[Thing]) -> Iterator[Fault]:
    """Counters that are slips for something else, and glossary lines that describe nothing."""
    meant = {fold(term.name) for term in book.glossary if term.kind == "Counter"}
    for effect in counters[limits.COUNTERS :][:1]:
        yield Fault(
            effect.line,
            tr("The limit is {limit} counters; use tags for some.", limit=limits.COUNTERS),
        )
    for effect in counters[: limits.COUNTERS]:
        name = effect.name
        near = closest(name, get_args(Counter), alike=0.8)
        near = f"Gain {effect.how_much} {near}" if near else ""
        for kind in ("Tag", "Item"):
            near = f"Gain {kind} {name}" if _thing(kind, name) in given else near
        if near and fold(name) not in meant:
            problem = tr(
                "[{mark}] would make a new counter; "
                "write [{other_mark}], or put “{line}” in StoryGlossary if you want one.",
                mark=effect,
                other_mark=near,
                line=f"Counter {name}",
            )
            yield Fault(effect.line, problem)
    for term in book.glossary:
        if _thing(term.kind, term.name) not in given and not closest(
            term.name, get_args(Counter), 1
        ):
            yield Fault(term.line, tr(_ONLY_IN_THE_GLOSSARY[term.kind], name=term.name))


def _counter(mark: Gate | Effect) -> str:
    return f"Counter {fold(mark.name)}" if mark.kind == "Counter" else mark.kind


def _thing(kind: str, name: str) -> Thing:
    return "Item" if name.upper() in ITEM_OR_TAG and kind != "Counter" else kind, fold(name)


def _gains(effects: Iterable[Effect]) -> set[Thing]:
    return {_thing(effect.kind, effect.name) for effect in effects if effect.verb == "Gain"}


def _at_the_start(book: Book) -> set[Thing]:
    return {
        *(_thing("Item", name) for hero_class in book.classes for name in hero_class.items),
        *(_thing("Tag", name) for hero_class in book.classes for name in hero_class.tags),
        *(_thing("Item", upgrade.name) for upgrade in UPGRADES if not upgrade.counter),
    }


def _most(book: Book, links: graph.Links) -> dict[str, int]:
    """A ceiling on each counter that has one. XP has none, as it builds up from hero to hero."""
    counters: tuple[Counter, ...] = ("Dex", "WARD", "KARMA")
    most: dict[str, int] = {
        counter: sum(upgrade.amount for upgrade in UPGRADES if upgrade.counter == counter)
        for counter in counters
    }
    most["Dex"] += max(hero_class.dex for hero_class in book.classes)
    looped = set().union(*graph.loops(links))
    for passage in book.passages.values():
        again = passage.name in looped or any(choice.wins for choice in passage.choices)
        for effect in passage.effects:
            if effect.verb == "Gain" and (effect.kind in most or effect.kind == "Counter"):
                gained = limits.STAT if again else effect.most
                most[_counter(effect)] = most.get(_counter(effect), 0) + gained
    return most


def _impossible(trial: Trial, given: set[Thing], most: dict[str, int]) -> str:
    if trial.stat == "Wit" and not 1 <= trial.difficulty <= MOST_DICE:
        return tr(
            "[{mark}] is impossible, as Wit rolls 1 to {most} dice; use one of those.",
            mark=trial,
            most=MOST_DICE,
        )
    if trial.stat == "Hit" and not hit_chance(1, trial.difficulty, _thing("Item", WPN) in given):
        return tr(
            "[{mark}] is impossible, as a die shows 6 at most, or 7 with WPN; lower it.", mark=trial
        )
    best = most["Dex"] + most["WARD"] + PFS_BONUS - 1  # PFS costs 1 WARD
    if trial.stat == "Dex" and trial.difficulty > best:
        return tr(
            "[{mark}] is impossible, as no hero of this book can pass {most}; lower it.",
            mark=trial,
            most=best,
        )
    return ""


def _locked_in(book: Book, links: graph.Links, given: set[Thing]) -> Iterator[Fault]:
    """Gates whose item or tag can be gained only after passing them."""
    if book.start not in links:
        return
    held, seen = _at_the_start(book), set()
    blocked: defaultdict[Thing, list[tuple[Choice, Gate]]] = defaultdict(list)
    waiting = [Choice("", book.start)]
    while waiting:
        choice = waiting.pop()
        gates = (gate for gate in choice.gates if not gate.absent and gate.kind != "Class")
        needs = ((_thing(gate.kind, gate.name), gate) for gate in gates)
        if missing := next((need for need in needs if need[1].name and need[0] not in held), None):
            blocked[missing[0]].append((choice, missing[1]))
            continue
        for name in choice.targets:
            if name in links and name not in seen:
                seen.add(name)
                waiting += book.passages[name].choices
                for thing in _gains(book.passages[name].effects):
                    held.add(thing)
                    waiting += (freed for freed, _ in blocked.pop(thing, ()))
    # If some passage is cut off, or some gate misspelt, the key may only be waiting on that.
    if blocked.keys() <= given and len(graph.reach(links, [book.start])) == len(links):
        for choice, gate in (pair for pairs in blocked.values() for pair in pairs):
            problem = tr(
                "[{mark}] can never open, as {name} is only given behind shut gates; "
                "give it earlier.",
                mark=gate,
                name=gate.name,
            )
            yield Fault(choice.line, problem)
