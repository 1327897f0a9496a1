"""Bytes to text, however an editor or a spreadsheet saved them."""

import math
import re

from charset_normalizer import CharsetMatch, from_bytes

from rules.refusal import Refusal

# By rank. Left to choose, the library takes short or odd UTF-8 for something else.
_READ = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
# Any other script fits this code page better than cp1252, which is how we know to refuse it.
_OTHER = "cp1251"
_NOT_TEXT = {
    b"PK\x03\x04": "a zip, Word or Excel file",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"{\\rtf": "rich text (RTF)",
    b"SQLite format": "a database",
}


def decode(raw: bytes, notes: list[str] | None = None) -> str:
    """A file's text, with line ends made plain. It still has to be cleaned."""
    for start, what in _NOT_TEXT.items():
        if raw.startswith(start):
            raise Refusal(f"That file is {what}; save it as plain text (UTF-8) and try again.")
    readings = from_bytes(
        raw,
        steps=64,
        threshold=math.inf,
        cp_isolation=[*_READ, _OTHER],
        preemptive_behaviour=False,
    )
    best = min(readings, key=_rank, default=None)
    if best is None or _is_other(best):
        raise Refusal(
            "That file is not in an encoding that I read; save it as UTF-8 and try again."
        )
    if notes is not None and "cp1252" in best.could_be_from_charset and not raw.isascii():
        notes.append(
            "The file is not UTF-8, so I read it as Western European text. If its letters look "
            "wrong, /undo, save it as UTF-8 and import it again."
        )
    return str(best).lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Text copied from a chat, without its code fence. Lines keep their numbers."""
    return re.sub(r"^```\w* *$", "", text, flags=re.MULTILINE)


def _rank(reading: CharsetMatch) -> tuple[bool, int, float, bool]:
    # UTF-16 with no byte-order mark is often valid UTF-8 too, and then half of it is NULs.
    start = str(reading)[:400]
    garbled = start.count("\0") > len(start) / 4
    return garbled, _READ.get(reading.encoding, 1), reading.chaos, _is_other(reading)


def _is_other(reading: CharsetMatch) -> bool:
    return _READ.keys().isdisjoint(reading.could_be_from_charset)
