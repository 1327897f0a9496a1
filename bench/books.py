"""How long books take to check: `python -m bench.books`. Exits 1 if a figure misses its target."""

import sys
import time
import tracemalloc
from collections.abc import Callable

from data.repositories import books

_PROSE = "Water runs down the wall and gathers in the letters of a name that was chiselled out. "


def long_book(passages: int) -> bytes:
    """A faultless book in which each passage has prose, effects, a gate, a test and a loop."""
    last = passages - 1
    parts = [':: StoryTitle\nThe Long Stair\n\n:: StoryData\n{"start": "E0"}\n']
    for n in range(last):
        stat = ("Hit", "Dex", "Wit")[n % 3]
        parts.append(
            f':: E{n} {{"position":"{n},100","size":"100,100"}}\n'
            f"{_PROSE * 2}[Gain Item KEY{n}] [Lose 1 Vigor living]\n"
            f"[{stat} @ 3] [[Climb on->E{n + 1}]] else [[E{max(n - 2, 0)}]]\n"
            f"[Item KEY{n}] [[Unlock the door->E{min(n + 3, last)}]]\n"
        )
    parts.append(f":: E{last} [victory]\nDaylight.\n")
    return "\n".join(parts).encode()


def _seconds(work: Callable[[], object], tries: int = 3) -> float:
    """The least processor time of several tries, which other programs disturb least."""
    times = []
    for _ in range(tries):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _peak_mib(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> int:
    shipped = books.adventure_file()
    # StoryTitle and StoryData count towards the limit of 20,000.
    small, large = long_book(2_000), long_book(19_998)
    whole = _seconds(lambda: books.check_upload(shipped), tries=1)
    short, long = _seconds(lambda: books.load(small)), _seconds(lambda: books.load(large))
    figures = (
        ("The shipped book, faults and chances", whole, "s", 10),
        ("Faults in 2,000 passages", short, "s", 2),
        ("  memory allocated at the peak", _peak_mib(lambda: books.load(small)), "MiB", 200),
        ("Ten times the passages", long / short, "times as long", 15),
    )
    for what, figure, unit, target in figures:
        print(f"{what:<38}{figure:6.2f} {unit} (target: under {target})")
    return int(any(figure >= target for _, figure, _, target in figures))


if __name__ == "__main__":
    sys.exit(main())
