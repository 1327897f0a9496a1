"""The set-up behind `scripts/run`, when a step of it fails."""

import re
import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
NOT_FOUND = "\nERROR: No matching distribution found for msgspec"  # pip ends most failures so


@pytest.mark.parametrize(
    ("printed", "advice"),
    [
        ("SSLError(1, '[SSL: CERTIFICATE_VERIFY_FAILED]')" + NOT_FOUND, "PIP_CERT"),
        ("connection broken by 'NewConnectionError(…)'" + NOT_FOUND, "check your network"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [Errno 13] Permission denied: '.venv'", "may not write here"),
        ("ERROR: Failed building wheel for msgspec", "no ready-made build"),
        (NOT_FOUND, "no ready-made build"),
        ("Something new", "The step's own advice"),
    ],
)
def test_a_failed_install_shows_the_cause_and_its_remedy(printed, advice, capfd):
    step = runpy.run_path(str(ROOT / "scripts/environment.py"))["_step"]
    with pytest.raises(SystemExit, match=advice):
        step([sys.executable, "-c", f"raise SystemExit({printed!r})"], "The step's own advice")
    assert printed[-10:] in capfd.readouterr().err


def test_windows_is_told_which_python_to_run():
    """Given no version, older launchers follow the script's first line to the Microsoft Store."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    given = [v for page in pages for v in re.findall(r"`py (\S+)", page.read_text("utf-8"))]
    assert set(given) == {"-3"}
