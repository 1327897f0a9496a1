"""Bytes to text. Nothing in a file tells old code pages apart, so only a person may pick one."""

import json
import re
from contextlib import suppress

from rules.language import later, tr
from rules.refusal import Refusal
from rules.text import clean, shorten

_NOT_TEXT = {
    b"PK\x03\x04": later(
        "That file is a zip, Word or Excel file; save it as plain text (UTF-8) and try again."
    ),
    b"\xd0\xcf\x11\xe0": later(
        "That file is an old Word or Excel file; save it as plain text (UTF-8) and try again."
    ),
    b"%PDF": later("That file is a PDF; save it as plain text (UTF-8) and try again."),
    b"\x89PNG": later("That file is a picture; save it as plain text (UTF-8) and try again."),
    b"\xff\xd8\xff": later("That file is a picture; save it as plain text (UTF-8) and try again."),
    b"GIF8": later("That file is a picture; save it as plain text (UTF-8) and try again."),
    b"{\\rtf": later("That file is rich text (RTF); save it as plain text (UTF-8) and try again."),
    b"SQLite format": later(
        "That file is a database; save it as plain text (UTF-8) and try again."
    ),
}
_OLDER = "cp1252", "cp1250", "cp1251", "mac_roman", "cp932", "gbk"


def decode(raw: bytes) -> str:
    """A file's text, with line ends made plain. It still has to be cleaned."""
    for start, sentence in _NOT_TEXT.items():
        if raw.startswith(start):
            raise Refusal(tr(sentence))
    try:
        text = raw.decode(json.detect_encoding(raw))  # UTF-8, 16 or 32, by its first bytes
    except UnicodeDecodeError:
        raise Refusal(
            tr(
                "That file is not in Unicode, so I might misread its letters; "
                "save it as UTF-8, or if it is from a spreadsheet, send the workbook itself."
            )
        ) from None
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Text copied from a chat, without its code fence. Lines keep their numbers."""
    return re.sub(r"^```\w* *$", "", text, flags=re.MULTILINE)


def guesses(content: bytes) -> dict[str, str]:
    """For text that is not in Unicode: some of its words in each older encoding, by its name."""
    with suppress(Refusal):
        decode(content)
        return {}
    words = b" ".join(
        re.findall(rb"(?<![!-\xff])[!-~]{0,20}[\x80-\xff][!-\xff]{0,20}", content)[:5]
    )
    by_sample: dict[str, str] = {}
    for name in _OLDER if words and not re.search(rb"[\0-\x08]", content) else ():
        with suppress(UnicodeError):
            content.decode(name)
            by_sample.setdefault(shorten(clean(words.decode(name, "ignore")), 80), name)
    return {name: sample for sample, name in by_sample.items() if sample}
