"""A bot's memory, from /proc."""

from contextlib import suppress
from pathlib import Path


def peak_mib(pid: int) -> float:
    """The most that one process has held."""
    return _status(pid, "VmHWM")


def tree_mib(pid: int) -> float:
    """What a process and its descendants hold now. Pages that they share count in each."""
    total = 0.0
    with suppress(OSError, IndexError):  # it has just ended
        total += _status(pid, "VmRSS")
        program = Path(f"/proc/{pid}/cmdline").read_bytes()
        for thread in Path(f"/proc/{pid}/task").iterdir():
            for child in (thread / "children").read_text().split():
                # Until it starts its own program, a child reports its parent's memory.
                if Path(f"/proc/{child}/cmdline").read_bytes() != program:
                    total += tree_mib(int(child))
    return total


def _status(pid: int, field: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024
