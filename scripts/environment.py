"""Makes the project's virtual environment, for the scripts beside this file."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / os.environ.get("RUSHLIGHT_VENV", ".venv")
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")


def prepare(extra: str) -> None:
    """Install the project with one of its extras, unless that is already done."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs on whichever python3 there is)
        sys.exit("Rushlight needs Python 3.11 or later; get it from https://www.python.org.")
    pins = ROOT / "constraints.txt"
    recipe = bytes(ROOT) + pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    digest = hashlib.sha256(recipe).hexdigest()
    stamp = VENV / f"installed-{extra}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Setting up Rushlight, which takes about half a minute...", file=sys.stderr)
    if not any(BIN.glob("pip*")):
        _step(
            [sys.executable, "-m", "venv", str(VENV)],
            "Python could not make a virtual environment; on Debian or Ubuntu, install "
            "python3-venv and try again.",
        )
    install = ["install", "--disable-pip-version-check", "-c", str(pins), "-e", f".[{extra}]"]
    _step(
        [str(BIN / "python"), "-m", "pip", *install],
        "The packages could not be installed; check your network and try again.",
    )
    stamp.write_text(digest)


def become(program: str, *arguments: str) -> None:
    """Hand over to one of the environment's programs, so that it gets the signals."""
    command = [str(BIN / program), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    child = subprocess.Popen(command)
    while True:
        try:
            sys.exit(child.wait())
        except KeyboardInterrupt:  # Windows sends Ctrl+C to the child too; let it finish.
            continue


def _step(command: "list[str]", advice: str) -> None:
    # Standard input may hold a script of commands, which set-up must not swallow.
    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout[-2000:] + done.stderr[-2000:])
        sys.exit(advice)
