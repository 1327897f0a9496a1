"""Tests that no hero could pass, and gates that none could open.

Both are judged against the best that the classes, the upgrades and the book could give together,
so a fault here is certain, though not every hopeless choice is found.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from rules import limits
from rules.book import graph
from rules.book.book import Book, Choice, Effect, Fault, Gate, Trial
from rules.gamebook.effects import PFS_BONUS, Counter
from rules.gamebook.hero import ITEM_OR_TAG, WPN
from rules.gamebook.hit import hit_chance
from rules.gamebook.legacy import UPGRADES
from rules.gamebook.wit import MOST_DICE
from rules.text import fold

Thing: TypeAlias = tuple[str, str]  # a kind, and the folded name of an item or a tag


def unattainable(book: Book, links: graph.Links, complete: bool) -> list[Fault]:
    """Unless the book is `complete`, a line that could not be read may give anything."""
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
        *((choice.line, gate) for choice in choices for gate in choice.gates),
        *((effect.line, effect) for page in passages for effect in page.effects if effect.name),
    ]
    for line, mark in marks:
        if mark.name and _thing(mark.kind, mark.name) not in given:
            other = "Tag" if mark.kind == "Item" else "Item"
            step = f"add [Gain {mark.kind} {mark.name}] somewhere, or correct the name"
            if _thing(other, mark.name) in given:
                step = f"write “{other} {mark.name}”, which is what the book gives"
            faults.append(Fault(line, f"[{mark}] names something that is never given; {step}."))
        elif isinstance(mark, Gate) and mark.least > most.get(mark.kind, limits.STAT):
            problem = f"No hero can have more than {most[mark.kind]} {mark.kind} for [{mark}]"
            faults.append(Fault(line, f"{problem}; give more {mark.kind}, or change the gate."))
    return faults + list(_locked_in(book, links, given))


def _thing(kind: str, name: str) -> Thing:
    return "Item" if name.upper() in ITEM_OR_TAG else kind, fold(name)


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
        for effect in passage.effects:
            if effect.verb == "Gain" and effect.kind in most:
                most[effect.kind] += limits.STAT if passage.name in looped else effect.amount
    return most


def _impossible(trial: Trial, given: set[Thing], most: dict[str, int]) -> str:
    if trial.stat == "Wit" and not 1 <= trial.difficulty <= MOST_DICE:
        return f"[{trial}] is impossible, as Wit rolls 1 to {MOST_DICE} dice; use one of those."
    if trial.stat == "Hit" and not hit_chance(1, trial.difficulty, _thing("Item", WPN) in given):
        return f"[{trial}] is impossible, as a die shows 6 at most, or 7 with WPN; lower it."
    best = most["Dex"] + most["WARD"] + PFS_BONUS - 1  # PFS costs 1 WARD
    if trial.stat == "Dex" and trial.difficulty > best:
        return f"[{trial}] is impossible, as no hero of this book can pass {best}; lower it."
    return ""


def _locked_in(book: Book, links: graph.Links, given: set[Thing]) -> Iterator[Fault]:
    """Gates whose key lies only beyond them. Each choice waits on one missing thing at a time."""
    if book.start not in links:
        return
    held, seen = _at_the_start(book), set()
    blocked: defaultdict[Thing, list[tuple[Choice, Gate]]] = defaultdict(list)
    waiting = [Choice("", book.start)]
    while waiting:
        choice = waiting.pop()
        needs = ((_thing(gate.kind, gate.name), gate) for gate in choice.gates if not gate.absent)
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
            problem = f"[{gate}] can never open, as {gate.name} is only given behind shut gates"
            yield Fault(choice.line, f"{problem}; give it earlier.")
