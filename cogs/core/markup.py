"""Styles within a line of a card.

A card's text is always shown as typed. Styles are marked with control characters, which
`rules.text.clean` keeps out of everything that users give us, so no handler has to escape anything.

Other marks stand alone, and may lie within a style: those of `face` and `icon`, and in our own
sentences `\\v`, which makes a command clickable. `quote` and `sections` mark whole lines.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from fractions import Fraction
from typing import Literal, TypeAlias

from cogs.core.icons import EMOJI, Icon
from data.languages import moment_of
from rules.book import emphasis
from rules.language import decimal, number, tr

Style: TypeAlias = Literal["plain", "bold", "italic", "struck", "small", "mention", "link", "time"]

COMMAND, FACE = "\v", "\f"
RULE = "\x0f"  # as a line of its own, it parts two sections
QUOTE = "\x10"  # at the start of a line
PIPS = {number: chr(0x10 + number) for number in range(1, 7)}

_ICONS = {name: chr(0x86 + at) for at, name in enumerate(EMOJI)}
_DRAWN = {mark: f"{EMOJI[name]}\u00a0" for name, mark in _ICONS.items()}
_ICON_OR_QUOTE = re.compile(f"[\x86-\x9f]|^{QUOTE}", re.MULTILINE)
_MARKS = re.compile("[\v\f\x0f-\x16\x86-\x9f]")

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
_LINE_START = re.compile(rf"^{QUOTE}? *(?:(?=[#>+-])|\d+(?=[.)](?: |$)))", re.MULTILINE)
_WRAPS = {"plain": "{}", "bold": "**{}**", "italic": "*{}*", "struck": "~~{}~~", "small": "-# {}"}


def bold(text: str) -> str:
    return f"\x02{unstyled(text)}{_END}"


def italic(text: str) -> str:
    return f"\x08{unstyled(text)}{_END}"


def struck(text: str) -> str:
    return f"\x04{unstyled(text)}{_END}"


def small(line: str) -> str:
    """Small print. It takes a whole line."""
    return f"\x05{unstyled(line)}{_END}"


def face(number: int) -> str:
    """What a d6 shows. Discord adds its picture."""
    return f"{FACE}{number}"


def icon(name: Icon | int, words: str) -> str:
    """Words with an icon, or a d6's face, before them. They must say it all without it."""
    return (PIPS[name] if isinstance(name, int) else _ICONS[name]) + words


def prose(text: str) -> str:
    """Prepared text with its paragraphs, *italics* and **bold**. All else stays as typed."""
    return stressed(emphasis.starred(re.sub(r"\n\s*\n", "\n\n", text.strip())))


def stressed(text: str) -> str:
    """Text that `rules.book.emphasis` has marked. Discord shows no style that ends in a space."""

    def run(stress: emphasis.Stress, said: str) -> str:
        if stress == "plain":
            return said
        style = bold if stress == "bold" else italic
        return re.sub(r"\S(?:.*\S)?", lambda found: style(found[0]), said)

    rows = (emphasis.stresses(row) for row in text.split("\n"))
    return "\n".join("".join(run(*each) for each in row) for row in rows)


def quote(text: str) -> str:
    """What is read aloud. It takes whole lines, which may hold styles."""
    return "\n".join(QUOTE + line for line in text.split("\n")) if text else ""


def sections(*groups: Iterable[str]) -> list[str]:
    """A card's lines, with a rule between groups. Empty lines and groups are left out."""
    kept = filter(None, ([line for line in group if line] for group in groups))
    return [line for group in kept for line in (RULE, *group)][1:]


def parted(text: str) -> list[str]:
    """The sections of a card's text, but for those that are empty."""
    return [each.strip("\n") for each in text.split(RULE) if each.strip()]


def mention(user: int, name: str) -> str:
    """It pings only those in the card's `pings`."""
    return f"\x06{user} {plain(name)}{_END}"


def link(server: int, channel: int, message: int = 0) -> str:
    """A link to a channel, or to a message in it."""
    where = f"{server if server > 0 else '@me'}/{channel}"
    return f"\x07{where}/{message}{_END}" if message else f"\x07{where}{_END}"


def moment(seconds: int) -> str:
    """A time since 1970, as in "in 2 days". Discord gives the date on hovering."""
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
        return moment_of(datetime.fromtimestamp(int(text)))
    return "" if style == "link" else text.partition(" ")[2] if style == "mention" else text


def unmarked(text: str) -> str:
    return _MARKS.sub("", text)


def plain(text: str) -> str:
    return unmarked(unstyled(text))


def unstyled(text: str) -> str:
    return "".join(_words(*span) for span in spans(text)) if _STRAYS.search(text) else text


def escape(text: str) -> str:
    """Text that Markdown, Discord's included, shows as it stands."""
    text = _MARKDOWN.sub(lambda found: f"\\{found[0]}", text)
    return _LINE_START.sub(lambda found: f"{found[0]}\\", text)


def markdown(text: str) -> str:
    """A card's text for Discord. Limits are measured on this."""
    return unmarked(marked_markdown(text))


def marked_markdown(text: str) -> str:
    """The same, with its commands, faces and rules still marked."""
    return _ICON_OR_QUOTE.sub(lambda found: _DRAWN.get(found[0], "> "), _styled(text))


def _styled(text: str) -> str:
    if not _STRAYS.search(text):
        return escape(text)
    parts = []
    for style, span in spans(text):
        if style == "mention":
            parts.append(f"<@{span.partition(' ')[0]}>")
        elif style == "link":
            parts.append(f"https://discord.com/channels/{span}")
        elif style == "time":
            parts.append(f"<t:{span}:R>")
        elif span:
            parts.append(_WRAPS[style].format(escape(span)))
    return "".join(parts)


def arrow(what: str, before: int, after: int) -> str:
    return f"{what} {number(before)} → {number(after)}"


def verdict(success: bool) -> str:
    return tr("Success") if success else tr("Failure")


def chance(odds: Fraction) -> str:
    """As in "31%", or "1/6" where the fraction is that short."""
    return str(odds) if 1 < odds.denominator < 10 else percent(odds)


def percent(odds: Fraction) -> str:
    """Rounding never makes a chance look certain or impossible."""
    share = float(odds) * 100
    if odds in (0, 1) or 1 <= share <= 99:
        return f"{share:.0f}%"
    if 0.1 <= share <= 99.9:
        return f"{decimal(share, 1)}%"
    return tr("under 0.1%") if share < 1 else tr("over 99.9%")
