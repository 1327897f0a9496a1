"""Makes the project's virtual environment, for the scripts beside this file."""

import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / os.environ.get("RUSHLIGHT_VENV", ".venv")
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")

# What a failed step may have printed, and the advice for it. The first match wins.
_CAUSES = {
    "No space left|not enough space|quota exceeded": (
        "The disk is full; free about 500 MB and try again."
    ),
    "CERTIFICATE_VERIFY_FAILED": (
        "pip does not trust the package index's certificate; check the clock, or behind a proxy "
        "set PIP_CERT to the file of its certificate, and try again."
    ),
    "NewConnectionError|ProxyError|TimeoutError|Connection reset": (
        "The package index cannot be reached; check your network and try again."
    ),
    "Permission denied|Access is denied|Read-only file system": (
        "Set-up may not write here; move this folder to one of your own and try again."
    ),
    "Failed building wheel|Failed to build|No matching distribution|ResolutionImpossible": (
        "A package named above has no ready-made build for this Python and system; try the "
        "previous release of Python, in 64 bits, after deleting the folder .venv."
    ),
}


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
        "The packages could not be installed; pip gives the cause above.",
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
        said = (done.stdout + done.stderr).decode(errors="replace")
        sys.exit(next((cause for sign, cause in _CAUSES.items() if re.search(sign, said)), advice))
