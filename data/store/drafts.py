"""Folders for half-written copies. They hold players' data, so none may be left behind."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_DRAFT = "draft.db"
# A small process that removes the folder once its input closes: when ours ends, even if killed.
_SWEEPER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def new(beside: Path) -> Iterator[Path]:
    """An empty, private file, which is removed afterwards even if this process is killed."""
    remove_abandoned(beside.parent)
    with (
        tempfile.TemporaryDirectory(prefix=f"{beside.name}.draft-", dir=beside.parent) as folder,
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _SWEEPER, folder],
            stdin=subprocess.PIPE,
            start_new_session=True,  # out of reach of Ctrl+C and of a closing terminal
        ),
        closing(_lock(Path(folder))),
    ):
        draft = Path(folder, _DRAFT)
        draft.touch(0o600)
        yield draft


def remove_abandoned(parent: Path) -> None:
    """For when the sweeper died too, as in a power cut or with a killed container."""
    # A draft is made only once its folder is locked, so a free lock means that its process died.
    for draft in parent.glob(f"*.draft-????????/{_DRAFT}"):
        with suppress(sqlite3.Error, OSError):
            _lock(draft.parent).close()
            shutil.rmtree(draft.parent)


def _lock(folder: Path) -> sqlite3.Connection:
    """SQLite's locks work on every system, and end with their process."""
    lock = sqlite3.connect(folder / "lock", timeout=0, isolation_level=None)
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        lock.close()
        raise
    return lock
