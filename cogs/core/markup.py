"""Styles within a line of a card.

A card's text is always shown as typed. Styles are marked with control characters, which
`rules.text.clean` keeps out of everything that users give us, so no handler has to escape anything.

Two more stand alone, and may lie within a style. In our own sentences, `\\v` before a command's
slash makes it clickable; `face` marks a d6.
"""

import re
import time
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

Style: TypeAlias = Literal["plain", "bold", "italic", "struck", "small", "mention", "link", "time"]

COMMAND, FACE = "\v", "\f"

_END = "\x03"
_STARTS: dict[str, Style] = {
    "\x02": "bold",
    "\x04": "struck",
    "\x05": "small",
    "\x06": "mention",
    "\x07": "link",
    "\x01": "time",
    "\x08": "italic",
}
_SPAN = re.compile(f"([\x01\x02\x04-\x08])([^\x01-\x08]*){_END}")
_STRAYS = re.compile("[\x01-\x08]")
_MARKDOWN = re.compile(
    r"[\\*_~|`\[\]<]|@(?=everyone|here)|:(?=//|[\w+-]+:)|(?<=\.gg)/|(?<=\.com)/", re.I
)
_LINE_START = re.compile(r"^ *(?:(?=[#>+-])|\d+(?=[.)](?: |$)))", re.MULTILINE)
_WRAPS = {"plain": "{}", "bold": "**{}**", "italic": "*{}*", "struck": "~~{}~~", "small": "-# {}"}


def bold(text: str) -> str:
    return f"\x02{_unstyled(text)}{_END}"


def italic(text: str) -> str:
    return f"\x08{_unstyled(text)}{_END}"


def struck(text: str) -> str:
    return f"\x04{_unstyled(text)}{_END}"


def small(line: str) -> str:
    """Small print. It takes a whole line."""
    return f"\x05{_unstyled(line)}{_END}"


def face(number: int) -> str:
    """What a d6 shows. Discord adds its picture."""
    return f"{FACE}{number}"


def mention(user: int, name: str) -> str:
    """It pings only those in the card's `pings`."""
    return f"\x06{user} {plain(name)}{_END}"


def link(server: int, channel: int, message: int = 0) -> str:
    """A link to a channel, or to a message in it."""
    where = f"{server if server > 0 else '@me'}/{channel}"
    return f"\x07{where}/{message}{_END}" if message else f"\x07{where}{_END}"


def moment(seconds: int) -> str:
    """A time since 1970, which each reader sees in their own zone."""
    return f"\x01{seconds}{_END}"


def spans(text: str) -> Iterator[tuple[Style, str]]:
    at = 0
    for span in _SPAN.finditer(text):
        yield "plain", _STRAYS.sub("", text[at : span.start()])
        yield _STARTS[span[1]], span[2]
        at = span.end()
    yield "plain", _STRAYS.sub("", text[at:])


def words(style: Style, text: str) -> str:
    """What a span says where there are no mentions or links."""
    return unmarked(_words(style, text))


def _words(style: Style, text: str) -> str:
    if style == "time":
        return time.strftime("%a %d %b, %H:%M", time.localtime(int(text)))
    return "" if style == "link" else text.partition(" ")[2] if style == "mention" else text


def unmarked(text: str) -> str:
    return text.replace(COMMAND, "").replace(FACE, "")


def plain(text: str) -> str:
    return unmarked(_unstyled(text))


def _unstyled(text: str) -> str:
    return "".join(_words(*span) for span in spans(text)) if _STRAYS.search(text) else text


def escape(text: str) -> str:
    """Text that Markdown, Discord's included, shows as it stands."""
    text = _MARKDOWN.sub(lambda found: f"\\{found[0]}", text)
    return _LINE_START.sub(lambda found: f"{found[0]}\\", text)


def markdown(text: str) -> str:
    """A card's text for Discord. Limits are measured on this."""
    return unmarked(marked_markdown(text))


def marked_markdown(text: str) -> str:
    """The same, with its commands and faces still marked."""
    if not _STRAYS.search(text):
        return escape(text)
    parts = []
    for style, span in spans(text):
        if style == "mention":
            parts.append(f"<@{span.partition(' ')[0]}>")
        elif style == "link":
            parts.append(f"https://discord.com/channels/{span}")
        elif style == "time":
            parts.append(f"<t:{span}:R> (<t:{span}:f>)")
        elif span:
            parts.append(_WRAPS[style].format(escape(span)))
    return "".join(parts)


def arrow(what: str, before: int, after: int) -> str:
    return f"{what} {before:,} → {after:,}"


def verdict(success: bool) -> str:
    return "Success" if success else "Failure"


@lru_cache
def chance(odds: Fraction) -> str:
    """As in "1/3 (33%)"."""
    return f"{odds} ({percent(odds)})" if 1 < odds.denominator < 100_000 else percent(odds)


def percent(odds: Fraction) -> str:
    """Rounding never makes a chance look certain or impossible."""
    share = float(odds) * 100
    if odds in (0, 1) or 1 <= share <= 99:
        return f"{share:.0f}%"
    if 0.1 <= share <= 99.9:
        return f"{share:.1f}%"
    return "under 0.1%" if share < 1 else "over 99.9%"
