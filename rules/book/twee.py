"""Twee 3 itself: headers, links and the macros of Twine's story formats. None of it is ours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules import limits
from rules.refusal import Refusal
from rules.text import clean, clean_lines, shorten

_HEADER = re.compile(r"::((?:\\.?|[^\\\[{])*+)(?:\[((?:\\.|[^\\\]])*+)\])?\s*+(.*)")
_ESCAPED = re.compile(r"\\(.?)")
_PUBLISHED = re.compile(r"<tw-storydata\b|<div id=\"store-?area\"", re.IGNORECASE)
_CODE_TAGS = frozenset({"script", "stylesheet", "twine.private"})
# Word processors turn -> and <- into these.
_ARROWS = {"→": "->", "–>": "->", "—>": "->", "←": "<-", "<–": "<-", "<—": "<-"}

# "(note: ...)" is prose, so a Harlowe macro has a well-known name or is followed by code.
_HARLOWE = (
    "set|put|move|if|unless|else-?if|else|either|print|display|go-?to|link|link-[a-z-]{1,20}"
    "|click|random|live|for|append|prepend|replace|text-[a-z-]{1,20}|font|colou?r|align"
)
_MACROS = (
    ("Harlowe", re.compile(rf"\((?:{_HARLOWE}):|\([a-z][\w-]{{0,30}}:(?=\s?[$\"?)])")),
    ("SugarCube", re.compile(r"<</?(?:[a-z]\w{0,30}+|[=-])(?=[\s$\"]|>>)")),
    ("Snowman", re.compile(r"<%[=-]?")),
    (
        "Chapbook",
        re.compile(
            r"^\[(?:(?:if|unless|after|align)(?= [^\[\]]{1,200}\]$)"
            r"|(?:else|continued?|append|JavaScript|CSS)(?=\]$))"
            r"|\{(?:(?:back|restart|reveal|cycling) link|link to|embed \w{1,20}|text input"
            r"|dropdown menu)"
        ),
    ),
    ("Harlowe or SugarCube", re.compile(r"(?<![\w$@#%&])(?<![\w@#%&][*!])\$[A-Za-z]\w{0,30}")),
)
_CODE_SIGN = re.compile(r"[(<\[{$]")
_CLOSERS = {"(": ")", "<<": ">>", "<%": " %>", "[": "]", "{": "}"}
_CHAPBOOK_VARIABLE = re.compile(r"[A-Za-z_$][\w.$]*+(?: \([^()]*+\))?: \S.*")


class Section(NamedTuple):
    """A header and the lines under it."""

    line: int
    name: str
    tags: frozenset[str]
    stray: str  # whatever in the header is neither name, tags nor metadata
    lines: list[str]

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lines, self.line + 1)


def sections(source: str) -> list[Section]:
    """A file's passages, less its scripts, stylesheets and comments."""
    found: list[Section] = []
    for number, line in enumerate(clean_lines(source).split("\n"), 1):
        if line.startswith("::"):
            found.append(_header(number, line))
            limits.at_most(len(found), limits.PASSAGES, "passages in a book", "split it in two")
        elif found:
            found[-1].lines.append(line[1:] if line.startswith("\\::") else line)
    if source.lstrip().startswith("<") and _PUBLISHED.search(source):
        raise Refusal(
            "That is a published Twine story (HTML); open it in Twine, choose Build, then "
            "Export As Twee, and use that file."
        )
    if not found:
        raise Refusal(
            "That file has no passages; a book is Twee 3 text, in which each passage starts "
            "with a line like “:: Start”."
        )
    return [_uncommented(section) for section in found if not section.tags & _CODE_TAGS]


def _header(number: int, line: str) -> Section:
    header = _HEADER.match(line)
    assert header, "every part after the colons is optional"
    name, tags, rest = (part or "" for part in header.groups())
    # Metadata only places the passage in Twine's editor, so even broken metadata is passed over.
    stray = "" if rest.startswith("{") and not rest.rstrip().endswith("]") else rest
    words = _ESCAPED.sub(r"\1", tags).replace(",", " ").casefold().split()
    return Section(number, clean(_ESCAPED.sub(r"\1", name)), frozenset(words), stray, [])


def _uncommented(section: Section) -> Section:
    """Without <!-- comments -->, and with every line keeping its number."""
    *closed, last = "\n".join(section.lines).rstrip().split("-->")
    kept = []
    for piece in closed:
        before, opened, comment = piece.partition("<!--")
        kept.append(before + ("\n" * comment.count("\n") if opened else "-->"))
    return section._replace(lines=("".join(kept) + last).split("\n"))


def link(inside: str) -> tuple[str, str]:
    """The label and target between [[ and ]], divided where Twine divides them."""
    if "->" not in inside and "<-" not in inside and "|" not in inside:
        for typed, arrow in _ARROWS.items():
            inside = inside.replace(typed, arrow)
    if "->" in inside:
        label, _, target = inside.rpartition("->")
    elif "<-" in inside:
        target, _, label = inside.partition("<-")
    else:
        label, _, target = inside.rpartition("|")
    return clean(label) or clean(target), clean(target)


def macros(section: Section) -> Iterator[tuple[int, str, str]]:
    """The first piece of story-format code on each line: its line, its format and its name."""
    only_variables = True
    for number, line in section.numbered():
        line = line.strip()
        if line == "--" and only_variables and number > section.line + 1:
            yield section.line + 1, "Chapbook", shorten(section.lines[0].strip())
        only_variables = only_variables and bool(_CHAPBOOK_VARIABLE.fullmatch(line))
        if not _CODE_SIGN.search(line):
            continue
        line = _ESCAPED.sub(" ", line)
        for story_format, pattern in _MACROS:
            if found := pattern.search(line):
                closer = _CLOSERS.get(found[0][:2]) or _CLOSERS.get(found[0][0], "")
                yield number, story_format, found[0] + closer
                break
