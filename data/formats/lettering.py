"""The font of maps, charts and printed sheets, and which names it can write."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

# Latin, Greek, Cyrillic and usual marks. A test checks each against the font.
_IN_THE_FONT = re.compile(
    "[ -~\xa1-\xac\xae-\u02b2\u02b7-\u02bc\u0384-\u038a\u038c\u038e-\u03a1\u03a3-\u03e1"
    "\u0400-\u0479\u048a-\u052f\u1e9e\u1ea0-\u1ef9\u2012-\u2016\u2018-\u201a\u201c-\u201e"
    "\u2020-\u2022\u2026\u2039\u203a\u20ac\u2116\u2190-\u2193\u2212]"
)


def path(bold: bool = False) -> Path:
    import fontpkg  # like Pillow, only once something is drawn

    return Path(fontpkg.path("Fira Sans", 600 if bold else 400))


@lru_cache(32)
def font(size: int, bold: bool = False) -> "FreeTypeFont":
    from PIL import ImageFont

    # The basic layout is the same on every host, and these scripts need no shaping.
    return ImageFont.truetype(path(bold), max(size, 1), layout_engine=ImageFont.Layout.BASIC)


def lettered(name: str) -> str:
    """The name without emoji and the like, or nothing if it has a letter that the font lacks."""
    return "" if None in (kept := _letters(name)) else " ".join("".join(map(str, kept)).split())


def can_write(text: str) -> bool:
    return text.isascii() or None not in _letters(text)


def with_gaps(text: str) -> str:
    """With a question mark for each letter that the font lacks."""
    return " ".join("".join("?" if each is None else each for each in _letters(text)).split())


def _letters(text: str) -> list[str | None]:
    return [_letter(each) for each in unicodedata.normalize("NFC", text)]


def _letter(one: str) -> str | None:
    if _IN_THE_FONT.match(one):
        return one
    if bare := "".join(_IN_THE_FONT.findall(unicodedata.normalize("NFKD", one))):
        return bare  # without its rare accent
    return None if one.isalnum() else " " * one.isspace()
