"""Reading `.env`. No message here quotes a value, as any may be a secret."""

import io
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from dotenv import dotenv_values

from data.formats.encoding import decode
from rules import limits
from rules.refusal import Refusal
from rules.text import closest

log = logging.getLogger(__name__)

_FILE = Path(".env")


def read(names: Sequence[str]) -> dict[str, str]:
    """The named settings. Other programs' settings in the same file are left alone."""
    text = _text() if _FILE.is_file() else ""
    parsed = dotenv_values(stream=io.StringIO(text), interpolate=False)
    given = {name.upper(): value for name, value in parsed.items()}
    for name in given.keys() - names:
        if given[name] and (meant := closest(name, names, 0.8)):
            log.warning("A name in .env is ignored, as I know no such setting. Is it %s?", meant)
    values = {name: value.strip() for name in names if (value := given.get(name)) is not None}
    for name in names:
        # dotenv skips a line that it cannot parse, and reads a backslash in quotes as an escape.
        # Either could start the bot on another database.
        line = re.search(rf"(?im)^[^#=\n]*\b{name}\b", text)
        value = values.get(name)
        if line and (value is None or not _as_typed(value, text)):
            raise Refusal(f"{name} in .env cannot be read; write it as {name}=value, unquoted.")
    return {name: value for name, value in values.items() if value}


def _as_typed(value: str, text: str) -> bool:
    found = re.search(rf"""[=\s"']{re.escape(value)}""", text)
    return bool(found) and value.isprintable() and not value.startswith(("“", "‘", "„"))


def _text() -> str:
    try:
        with _FILE.open("rb") as file:
            raw = file.read(limits.ENV_FILE + 1)
        if len(raw) > (most := limits.ENV_FILE):
            raise Refusal(f"The limit is {most:,} bytes; start again from .env.example.")
        text = decode(raw)
    except OSError as error:
        raise Refusal(f".env cannot be read ({error.strerror}); check its permissions.") from None
    except Refusal as reason:
        raise Refusal(f".env: {reason}") from None
    if "\0" in text:  # as PowerShell's >> leaves it, having added UTF-16 to a UTF-8 file
        raise Refusal(".env mixes two encodings; type it again in an editor, as UTF-8.")
    return text
