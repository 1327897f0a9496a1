"""Reading `.env` as people, Windows and editors save it. No message here quotes a value."""

import difflib
import io
import logging
import re
from collections.abc import Collection
from pathlib import Path

from dotenv import dotenv_values

from data.files.encoding import decode
from rules import limits
from rules.refusal import Refusal

log = logging.getLogger(__name__)
logging.getLogger("dotenv").setLevel(logging.ERROR)  # it would call every bad line the first

_FILES = ".env", ".env.txt"  # Notepad adds the ending, and Explorer hides it
# A line that is neither blank nor a comment, and those that its quoted value runs on to.
_SETTING = re.compile(
    r"""^(?![^\S\n]*(?:#|$))"""
    r"""([^\S\n]*(?:export[^\S\n]+)?[^\s=#]+[^\S\n]*=[^\S\n]*(?:"[^"]*"|'[^']*'))?(.*)""",
    re.MULTILINE,
)
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("“”„", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("\u00a0\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", "")
)
_SHELL_HABITS = (
    (re.compile(r"^ *(?:set +|\$env:)", re.IGNORECASE | re.MULTILINE), ""),
    (re.compile(r"""^ *(["'])(\w+=.*)\1 *$""", re.MULTILINE), r"\2"),  # cmd's echo keeps quotes
    (re.compile(r"^( *\w+) *: +", re.MULTILINE), r"\1="),
)


def read(folder: Path, names: Collection[str]) -> dict[str, str]:
    """The named settings. Other programs' settings in the same file are left alone."""
    file = next((folder / name for name in _FILES if (folder / name).is_file()), None)
    text = _text(file) if file else ""
    values: dict[str, str] = {}
    # One at a time: given a whole file, dotenv skips a bad line and takes the last of two values.
    for setting in _SETTING.finditer(text):
        line = text.count("\n", 0, setting.start()) + 1
        where = f"Line {line} of {file}"
        quoted, rest = setting.groups("")
        as_typed = quoted.replace("\\", "\\\\") + rest  # or "C:\new" would hold a line break
        parsed = dotenv_values(stream=io.StringIO(as_typed), interpolate=False)
        name, given = next(iter(parsed.items()), ("", None))
        name, value = name.upper(), (given or "").strip()
        if given is None or (name in names and "\n" in value):
            raise Refusal(f"{where} cannot be read; write it as NAME=value, or start it with #.")
        if name in names and value:
            if values.setdefault(name, value) != value:
                raise Refusal(f"{where} gives {name} a second value; keep only one.")
        elif value and (meant := difflib.get_close_matches(name, names, 1, 0.8)):
            log.warning("%s is ignored, as I know no such setting. Is it %s?", where, meant[0])
    return values


def _text(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            raw = opened.read(limits.ENV_FILE + 1)
        limits.at_most(len(raw), limits.ENV_FILE, "bytes", "start again from .env.example")
        text = decode(raw).translate(_TYPOGRAPHY)
    except OSError as error:
        raise Refusal(f"{file} cannot be read ({error.strerror}); check its permissions.") from None
    except Refusal as reason:
        raise Refusal(f"{file}: {reason}") from None
    if "\0" in text:  # as PowerShell's >> leaves it, having added UTF-16 to a UTF-8 file
        raise Refusal(f"{file} mixes two encodings; type it again in an editor, as UTF-8.")
    for habit, plain in _SHELL_HABITS:
        text = habit.sub(plain, text)
    return text
