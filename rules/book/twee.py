"""Twee 3 itself: headers, links and the macros of Twine's story formats. None of it is ours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean, clean_lines, shorten

_HEADER = re.compile(r"::((?:\\.?|[^\\\[{])*+)(?:\[((?:\\.|[^\\\]])*+)\])?\s*+(.*)")
_ESCAPED = re.compile(r"\\(.?)")
_ESCAPED_COLONS = re.compile(r"\A\\:\\?:")
ESCAPABLE = r"\[\]$<>({}*/'|&_~^=#!@`"  # for a character class: what a backslash makes prose
CODE_TAGS = frozenset({"script", "stylesheet", "twine.private"})
# Word processors turn -> and <- into these.
_ARROWS = {"→": "->", "–>": "->", "—>": "->", "←": "<-", "<–": "<-", "<—": "<-"}

# "(note: ...)" is prose, so a Harlowe macro has a well-known name or is followed by code.
_HARLOWE = (
    "set|put|move|if|unless|else-?if|else|either|print|display|go-?to|link|link-[a-z-]{1,20}"
    "|click|random|live|for|append|prepend|replace|text-[a-z-]{1,20}|font|colou?r|align"
    "|str|string|num|after|event|show|hide|undo|alert|prompt|confirm|dropdown|cycling-link|rerun"
)
_MACROS = (
    (
        "Harlowe",
        re.compile(rf"\((?:{_HARLOWE}):|\([a-z][\w-]{{0,30}}:(?=\s?[$\"?)]|[^()]{{0,200}}\)\[)"),
    ),
    ("SugarCube", re.compile(r"<</?(?:[a-z]\w{0,30}+|[=-])(?=[\s$\"]|>>)")),
    ("Snowman", re.compile(r"<%[=-]?")),
    (
        "Chapbook",
        re.compile(
            r"^\[(?:(?:if|unless|after|align)(?= [^\[\]]{1,200}\]$)"
            r"|(?:else|continued?|append|JavaScript|CSS)(?=\]$))"
            r"|\{(?:(?:back|restart|reveal|cycling) link|link to|embed \w{1,20}|text input"
            r"|dropdown menu)"
            r"|\{[a-z_]\w{0,30}+(?:\.\w{1,30}+){1,5}(?=\})"
        ),
    ),
    ("Harlowe or SugarCube", re.compile(r"(?<![\w$@#%&])(?<![\w@#%&][*!])\$[A-Za-z]\w{0,30}")),
)
# Where the story names its format, or names none, more is taken for code.
_INSERT = ("Chapbook", re.compile(r"\{[a-z_][\w ]{0,40}+(?=[:}])"))
_IN_FORMAT = {
    "harlowe": (("Harlowe", re.compile(r"\([A-Za-z][\w-]{0,30}+:(?!//)")),),
    "sugarcube": (("SugarCube", re.compile(r"<</?[A-Za-z]\w{0,30}|(?<![^\s\"])\?[a-z]\w{1,30}")),),
    "chapbook": (
        _INSERT,
        ("Chapbook", re.compile(r"^\[(?!gain|lose|roll)[a-z]\w{0,30}+(?=[^\[\]]{0,200}\]$)")),
    ),
    "": (_INSERT,),
}
_CODE_SIGN = re.compile(r"[(<\[{$]|\?[a-z]")
_CLOSERS = {"(": ")", "<<": ">>", "<%": " %>", "[": "]", "{": "}"}
_CHAPBOOK_VARIABLE = re.compile(r"[A-Za-z_$][\w.$]*+(?: \([^()]*+\))?: \S.*")


class Section(NamedTuple):
    """A header and the lines under it."""

    line: int
    name: str
    exact: str  # the name with every space that it has in Twine: see `spaced`
    tags: frozenset[str]
    stray: str  # whatever in the header is neither name, tags nor metadata
    lines: list[str]

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lines, self.line + 1)


def format_of(scripts: str) -> str:
    """Guess the story format from calls in its scripts, for a story that names none."""
    if "engine.extend" in scripts:
        return "chapbook"
    return "sugarcube" if "Template.add" in scripts or "Macro.add" in scripts else ""


def all_sections(source: str) -> list[Section]:
    found: list[Section] = []
    for number, line in enumerate(clean_lines(source).split("\n"), 1):
        if line.startswith("::"):
            found.append(_header(number, line))
            limits.up_to(
                len(found),
                limits.PASSAGES,
                "The limit is {limit} passages in a book; split it in two.",
            )
        elif found:
            found[-1].lines.append(_ESCAPED_COLONS.sub("::", line))
    if not found:
        raise Refusal(
            tr(
                "That file has no passages; a book is a story published from Twine, or Twee 3 "
                "text, in which each passage starts with a line like “:: Start”."
            )
        )
    return found


def _header(number: int, line: str) -> Section:
    header = _HEADER.match(line)
    assert header, "every part after the colons is optional"
    name, tags, rest = (part or "" for part in header.groups())
    # Metadata only places the passage in Twine's editor, so even broken metadata is passed over.
    stray = "" if rest.startswith("{") and not rest.rstrip().endswith("]") else rest
    words = _ESCAPED.sub(r"\1", tags).replace(",", " ").casefold().split()
    # Twine escapes the spaces at either end of a name. Any others there are padding.
    kept = _ESCAPED.sub(lambda found: "\0" if found[1] == " " else found[1], name)
    name = kept.strip().replace("\0", " ")
    return Section(number, clean(name), spaced(name), frozenset(words), stray, [])


def spaced(name: str) -> str:
    """A name in which the spaces that cleaning would drop are shown, as in "Go on␣"."""
    return clean(re.sub(r"\A | \Z|(?<= ) ", "␣", name))


def uncommented(section: Section) -> Section:
    """Without <!-- comments -->, and with every line keeping its number."""
    *closed, last = "\n".join(section.lines).rstrip().split("-->")
    kept = []
    for piece in closed:
        before, opened, comment = piece.partition("<!--")
        kept.append(before + ("\n" * comment.count("\n") if opened else "-->"))
    return section._replace(lines=("".join(kept) + last).split("\n"))


def link(inside: str) -> tuple[str, str]:
    """The label and target between [[ and ]], divided where Twine divides them.

    The target keeps its spaces, which may be all that tells two passages apart.
    """
    if "->" not in inside and "<-" not in inside and "|" not in inside:
        for typed, arrow in _ARROWS.items():
            inside = inside.replace(typed, arrow)
    if "->" in inside:
        label, _, target = inside.rpartition("->")
    elif "<-" in inside:
        target, _, label = inside.partition("<-")
    else:
        label, _, target = inside.rpartition("|")
    return clean(label) or clean(target) or "Continue", target


def macros(section: Section, story_format: str = "") -> Iterator[tuple[int, str, str]]:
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
        for written_in, pattern in _MACROS + _IN_FORMAT.get(story_format, ()):
            if found := pattern.search(line):
                closer = _CLOSERS.get(found[0][:2]) or _CLOSERS.get(found[0][0], "")
                yield number, written_in, found[0] + closer
                break
