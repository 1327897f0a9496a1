"""Bytes to text, however an editor or a spreadsheet saved them."""

import codecs
import re

from rules.refusal import Refusal

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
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


def decode(raw: bytes) -> str:
    """A file's text, with line ends made plain. It still has to be cleaned."""
    for start, what in _NOT_TEXT.items():
        if raw.startswith(start):
            raise Refusal(f"That file is {what}; save it as plain text (UTF-8) and try again.")
    for encoding in _likely_encodings(raw):
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise Refusal("That file is not text that I can read; save it as UTF-8 and try again.")


def unfenced(text: str) -> str:
    """Text copied from a chat, without its code fence. Lines keep their numbers."""
    return re.sub(r"^```\w* *$", "", text, flags=re.MULTILINE)


def _likely_encodings(raw: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return (encoding,)
    head = raw[:400]
    if head.count(0) > len(head) // 4:
        return ("utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be",)
    return ("utf-8", "cp1252")
