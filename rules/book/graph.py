"""Walks over a book's links, in linear time and without recursion."""

from collections.abc import Iterable
from typing import TypeAlias

Links: TypeAlias = dict[str, list[str]]
"""Every passage, with the passages that it leads to."""


def reverse(links: Links) -> Links:
    back: Links = {name: [] for name in links}
    for name, targets in links.items():
        for target in targets:
            back[target].append(name)
    return back


def reach(links: Links, starts: Iterable[str], seen: set[str] | None = None) -> set[str]:
    """What the starts lead to, themselves included. What is in `seen` is skipped, and it grows."""
    seen = set() if seen is None else seen
    found, waiting = set(), list(starts)
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            found.add(name)
            waiting += links[name]
    return found


def loops(links: Links) -> list[set[str]]:
    """The largest groups in which each passage leads to every other (Kosaraju's algorithm)."""
    finished: list[str] = []
    entered: set[str] = set()
    waiting = [(name, False) for name in links]
    while waiting:
        name, done = waiting.pop()
        if done:
            finished.append(name)
        elif name not in entered:
            entered.add(name)
            waiting += [(name, True), *((target, False) for target in links[name])]
    back, grouped = reverse(links), set[str]()
    groups = ((name, reach(back, [name], grouped)) for name in reversed(finished))
    return [group for name, group in groups if len(group) > 1 or (group and name in links[name])]
