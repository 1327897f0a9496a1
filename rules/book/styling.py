"""A passage without the dress of Twine's story formats: HTML, styling, comments and hidden text.

What is left is prose, emphasis, links and marks, with every line keeping its number. Code is left
where it stands, for `twee.macros` to name.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from html import unescape
from html.parser import HTMLParser
from typing import Literal, NamedTuple, TypeAlias

from rules import limits
from rules.book import twee
from rules.book.emphasis import BOLD, BREAK, ITALIC, unmarked
from rules.text import clean, shorten

LeftOut: TypeAlias = Literal["styling", "comments", "scripts", "pictures", "hidden", "addresses"]

_NAMES = re.compile("[a-z0-9-]+").findall
_UNSEEN: dict[str, LeftOut] = {
    **dict.fromkeys(_NAMES("script noscript button"), "scripts"),
    **dict.fromkeys(_NAMES("style head title"), "styling"),
    **dict.fromkeys(_NAMES("template dialog"), "hidden"),
    **dict.fromkeys(_NAMES("img audio video iframe svg canvas object embed picture"), "pictures"),
}
_EMPTY = frozenset(_NAMES("img br hr input source track link meta area embed wbr col"))
_BLOCKS = frozenset(_NAMES("p div br hr li tr h1 h2 h3 h4 h5 h6 blockquote center dt dd summary"))
_STRESS = {
    **dict.fromkeys(_NAMES("b strong h1 h2 h3 h4 h5 h6"), BOLD),
    **dict.fromkeys(_NAMES("i em cite"), ITALIC),
}
_INPUTS = ("input", "select", "textarea")
_INLINE = (
    "a span font u s strike del ins mark small big sub sup tt code pre q abbr ul ol dl table tbody "
    "thead tfoot td th caption section article header footer main nav aside figure figcaption "
    "details label form map marquee blink html body progress meter option kbd samp ruby rt time"
)
_ELEMENTS = "|".join({*_UNSEEN, *_EMPTY, *_BLOCKS, *_STRESS, *_INPUTS, *_NAMES(_INLINE)})
_CHANGERS = (
    "text-?(?:colou?r|style|size|indent|rotate(?:-[xyz])?)|colou?r|bg|background|font|size|align"
    "|css|opacity|(?:border|b4r)(?:-[a-z]{1,9})?|corner-radius|(?:float-)?box|button|collapse"
    "|(?:transition|t8n)(?:-[a-z]{1,9})?|(?:hover|line|char|link)-style|enchant(?:-in)?|change"
)
_ARGUMENTS = r"(?:[^()$\"]|\"[^\"\n]{0,300}+\"|\((?:[^()$]|\([^()$]{0,200}+\)){0,300}+\)){0,400}+"
_CHANGER = rf"\((?:{_CHANGERS}):{_ARGUMENTS}\)"
_QUOTED = r"[\"']([^\"\[\]\n$]{1,300}?)[\"']"
# Macros that are links and no more.
_LINKS = re.compile(
    rf"(?<!\\)(?:\(link-?goto: ?{_QUOTED}(?:, ?{_QUOTED})?\)"
    rf"|\(link: ?{_QUOTED}\) ?\[\(go-?to: ?{_QUOTED}\)\]"
    rf"|<<(?:link|button) {_QUOTED} {_QUOTED}>><</(?:link|button)>>"
    r"|<<(?:link|button) \[\[([^\[\]\n]{1,400}+)\]\]>><</(?:link|button)>>)"
)
# Each branch is bounded, or stops at the next of its own signs, so a passage is read once.
_TOKEN = re.compile(
    r"(?=[\\\[\]/{}`\"<(|&'~^=_@h])(?:"
    r"(?P<kept>\\[^\n]|https?://[^\s<\[\]]*+|<<[a-z]{1,30}>>(?<!<<nobr>>)"
    r"|\{\w{1,30}+(?:\.\w{1,30}+){1,5}\})"
    r"|(?P<picture>\[[<>]?img\[[^\[\]]*+\](?:\[(?P<leads>[^\[\]\n]*+)\])?\])"
    r"|\[\[(?P<link>[^\[\]\n]*+)\]\]"
    r"|(?P<comment>/\*|/%)"
    r"|(?P<verbatim>\{\{\{|(?<!\w)`++|\"\"\"|<nowiki>)"
    rf"|(?<!<)(?P<tag></?(?P<element>{_ELEMENTS}|[a-z]{{1,20}}+-[a-z-]{{1,30}}+)"
    r"(?:[\s/](?:[^<>\"']|\"[^\"<]*+\"|'[^'<]*+')*+)?>)"
    rf"|(?P<changer>{_CHANGER}(?: ?\+ ?{_CHANGER}){{0,9}}+|<</?nobr>>|\|\w{{1,50}}>(?=\[))"
    r"|(?P<hider>(?:\|\w{1,50}\)|\(hidden:\))(?=\[))"
    r"|(?P<open>\[)|(?P<close>\](?P<named><\w{1,50}\||\(\w{1,50}\|)?)"
    r"|(?P<entity>&#?\w{1,30};)"
    r"|(?P<pair>''|//|(?<![~^=_])(?:~~|\^\^|==|__)(?![~^=_><])"
    r"|@@(?:(?:[.#][\w.#-]{1,99}|[\w-]{1,40}:[^;@\n]{1,99});){0,9})"
    r"|(?P<brace>[{}]))",
    re.IGNORECASE,
)
_HOOK_NEXT = re.compile(r" ?(?:\|\w{1,50}>)?\[(?!\[[^\[\]\n]*+\]\])(?:=++)?")
_CLOSERS = {"/*": "*/", "/%": "%/", "{{{": "}}}", "<nowiki>": "</nowiki>"}
_PAIRED = {"''": BOLD, "//": ITALIC, "__": BOLD}
_ADDRESS = re.compile(r"(?:https?://|mailto:|www\.)\S", re.IGNORECASE)
_HIDES = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_LITERAL = re.compile(f"[{twee.ESCAPABLE}]")
# Most passages have none of this, and are not looked at again.
_DRESSED = re.compile(
    r"[<>&{}`~^=_|\\#]|@@|/[/*%]|''|\"\"\"|\([\w-]++:|img\[|www\.|mailto:|^ *+[!*+0-]|\[\]"
    r"|^\[(?:align|cont|css|javas|note|append)",
    re.IGNORECASE | re.MULTILINE,
)
_ONLY_LAYOUT = re.compile(
    r" *+(?:(?=.*[<>|])(?=.*=)[=<>|]++|(?=.*-)\|[ |:-]++|\[(?:align \w++|continued?|append)\]) *+",
    re.IGNORECASE,
)
_UNSEEN_BLOCK = re.compile(r"\[(?:css|javascript|note(?: to self)?)\] *+", re.IGNORECASE)
_RULE = re.compile(r" *+(?:-{3,}+|\*{3,}+|={3,}+) *+")
_HEADING = re.compile(r" *+(?:#{1,6}+(?: ++|(?=[^\W\d]))|!{1,6}+ ?(?=\w))(.+)")
_BULLET = re.compile(r"^ *+(?:\*{1,3}+|(?:0\.)++) ++(?=[^* ])")
_UNDERSCORED = re.compile(r"(?<![\w\\])_(?=[^\W_])([^_\[\]\n]++)(?<![\s\\])_(?!\w)")


class Dress(NamedTuple):
    """What the rest of the story says about how a passage is shown."""

    story_format: str = ""  # in lower case
    hidden: frozenset[str] = frozenset()  # selectors like ".secret" and "#answer"


class Undressed(NamedTuple):
    section: twee.Section
    left_out: list[tuple[int, LeftOut]]
    code: list[tuple[int, str, str]]  # as from `twee.macros`


def hidden_by(stylesheets: Iterable[str]) -> frozenset[str]:
    """The classes and ids that these stylesheets always hide."""
    hidden: set[str] = set()
    for sheet in stylesheets:
        first, *commented = sheet.split("/*")
        for rule in "".join([first, *(each.partition("*/")[2] for each in commented)]).split("}"):
            selectors, _, style = rule.partition("{")
            if "{" not in style and _HIDES.search(style):
                simple = (
                    re.fullmatch(r"\s*+\w*+([.#][\w-]++)\s*+", s) for s in selectors.split(",")
                )
                hidden.update(found[1] for found in simple if found)
    return frozenset(hidden)


def undress(section: twee.Section, dress: Dress) -> Undressed:
    text = "\n".join(section.lines)
    if not _DRESSED.search(re.sub(r"->|<-", "", text)):
        return Undressed(section, [], [])
    scan = _Scan(section.line + 1, dress)
    rows = scan.read(_LINKS.sub(_as_link, "\n".join(scan.laid_out(section.lines)))).split("\n")
    lines = [_tidied(row, dress) for row in _stressed_by_line(rows)]
    return Undressed(section._replace(lines=lines), scan.left_out, scan.code)


def _as_link(found: re.Match[str]) -> str:
    return f"[[{'->'.join(filter(None, found.groups()))}]]"


def _literal(text: str) -> str:
    return _LITERAL.sub(r"\\\g<0>", unmarked(text))


def _stressed_by_line(rows: list[str]) -> Iterable[str]:
    """Emphasis that runs over several lines, closed at the end of each and opened again."""
    carried = ""
    for row in rows:
        row = row if row.lstrip()[:1] == "[" and not _signs(row) else carried + row
        if _signs(row):
            carried = "".join(sign for sign in (BOLD, ITALIC) if row.count(sign) % 2)
            row += carried
        yield row if unmarked(row).strip() else ""


def _signs(row: str) -> bool:
    return BOLD in row or ITALIC in row


def _tidied(row: str, dress: Dress) -> str:
    if BREAK in row:
        row = re.sub(f"{BREAK}[ {BREAK}]*+", lambda run: BREAK * min(run[0].count(BREAK), 2), row)
        row = row.strip(f" {BREAK}")
    if heading := _HEADING.fullmatch(row):
        return heading[1] if "[" in row else f"{BOLD}{unmarked(heading[1])}{BOLD}"
    if row[:1] == "|" and row.rstrip().endswith(("|", "|c")) and "[[" not in row:
        cells = (cell.strip(" !") for cell in row.rstrip().removesuffix("c").split("|"))
        row = " · ".join(cell for cell in cells if cell not in ("", ">", "~"))
    if dress.story_format != "harlowe":
        row = re.sub(r"^>++ ", "", row)
    return _UNDERSCORED.sub(rf"{ITALIC}\1{ITALIC}", _BULLET.sub("• ", row))


class _Attributes(HTMLParser):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.said: dict[str, str] = {}
        with suppress(AssertionError):
            self.feed(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.said = {name: value or "" for name, value in attrs}


class _Open(NamedTuple):
    """An element or a pair of brackets that has not closed yet."""

    at: int  # in the output
    fate: Literal["kept", "bare", "unseen", "link"]
    target: str = ""


class _Scan:
    def __init__(self, line: int, dress: Dress) -> None:
        self.line, self.dress = line, dress
        self.out: list[str] = []
        self.opened: dict[str, list[_Open]] = {}  # by element, or "[" for hooks
        self.halves: dict[str, tuple[int, bool]] = {}  # where a pair began, and whether it hides
        self.unclosed: set[str] = set()  # closers that were looked for in vain
        self.left_out: list[tuple[int, LeftOut]] = []
        self.code: list[tuple[int, str, str]] = []

    def laid_out(self, lines: list[str]) -> Iterable[str]:
        """Blank out lines that are only layout markup, and Chapbook's hidden blocks."""
        unseen = False
        for number, line in enumerate(lines, self.line):
            layout = _ONLY_LAYOUT.fullmatch(line)
            block = _UNSEEN_BLOCK.fullmatch(line) and self.dress.story_format in ("", "chapbook")
            modifier = line[:1] == "[" and line[:2] != "[["
            unseen = bool(block) or (unseen and not modifier)
            if layout or block:
                self.left_out.append((number, "hidden" if block else "styling"))
            if _RULE.fullmatch(line):
                line = "———"
            elif self.dress.story_format in ("harlowe", "sugarcube"):
                line = line.removesuffix("\\")  # there, it joins two lines
            yield "" if layout or unseen else line

    def read(self, text: str) -> str:
        at = 0
        while found := _TOKEN.search(text, at):
            self.out.append(text[at : found.start()])
            self.line += self.out[-1].count("\n")
            end = self.token(found, text)
            lines = text.count("\n", found.start(), end)
            self.out.append("\n" * (lines - self.out[-1].count("\n")))
            self.line, at = self.line + lines, end
        self.out.append(text[at:])
        for name, opened in self.opened.items():
            while opened:
                self.out.append(self.close(name, opened.pop(), ""))
        return "".join(self.out)

    def token(self, found: re.Match[str], text: str) -> int:
        """Adds one piece to the output, and returns where the scan goes on."""
        kind, said, end = found.lastgroup, found[0], found.end()
        if kind in ("comment", "verbatim"):
            closer = _CLOSERS.get(said.lower(), said)
            if (stop := self.find(text, closer, end)) >= 0 and not (
                said == "`" and "\n" in text[end:stop]
            ):
                said = self.drop("comments") if kind == "comment" else _literal(text[end:stop])
                end = stop + len(closer)
        elif kind == "tag":
            name = found["element"].lower()
            if name in ("script", "style") and said[1] != "/":
                closed = re.compile(rf"</{name}\s*+>|\Z", re.IGNORECASE).search(text, end)
                said, end = self.drop(_UNSEEN[name]), closed.end() if closed else end
            else:
                said = self.element(name, said)
        elif kind in ("changer", "hider"):
            hook = _HOOK_NEXT.match(text, end)
            if hook or said[0] == "<" or self.styles(said, text[end : end + 2]):
                said = self.drop("hidden" if kind == "hider" else "styling")
            if hook:
                self.push("[", "unseen" if kind == "hider" else "bare")
                end = hook.end()
        elif kind == "picture":
            said = self.drop("pictures")
            said = self.link(found["leads"]) if found["leads"] else said
        elif kind == "link":
            said = self.link(found["link"])
        elif kind == "open":
            self.push("[", "kept")
        elif kind == "close" and self.opened.get("["):
            hook_was = self.opened["["].pop()
            if named := found["named"]:
                self.out[hook_was.at] = self.drop("hidden" if named[0] == "(" else "styling")
                hook_was = hook_was._replace(fate="unseen" if named[0] == "(" else "bare")
            said = self.close("[", hook_was, said)
        elif kind == "entity":
            said = _literal(clean(unescape(said)) or " ")
        elif kind == "pair":
            said = self.pair(said)
        elif kind == "brace" and self.dress.story_format == "harlowe":
            said = ""
        self.out.append(said)
        return end

    def styles(self, macro: str, after: str) -> bool:
        """Whether a macro is styling. Without a hook after it, "(colour: red)" may be prose."""
        sure = after == "[[" or macro.lower().startswith(("(enchant", "(change: ?"))
        return sure or self.dress.story_format == "harlowe"

    def find(self, text: str, closer: str, start: int) -> int:
        if closer in self.unclosed or len(closer) > 9 or (at := text.find(closer, start)) < 0:
            self.unclosed.add(closer)
            return -1
        return at

    def drop(self, what: LeftOut) -> str:
        self.left_out.append((self.line, what))
        return ""

    def push(
        self, name: str, fate: Literal["kept", "bare", "unseen", "link"], target: str = ""
    ) -> None:
        self.opened.setdefault(name, []).append(_Open(len(self.out), fate, target))

    def close(self, name: str, opened: _Open, said: str) -> str:
        if opened.fate in ("kept", "bare"):
            return said if opened.fate == "kept" else _STRESS.get(name, "")
        inside = self.cut(opened.at)
        if opened.fate == "unseen":
            return ""
        label = clean(re.sub(r"[\\\[\]]", "", unmarked(inside)))
        return f"[[{shorten(label, limits.LINE) or opened.target}->{opened.target}]]"

    def cut(self, start: int) -> str:
        """Take back the output from here on, and all that was opened in it, but keep its lines."""
        inside = "".join(self.out[start:])
        self.out[start:] = ["\n" * inside.count("\n")]
        for opened in self.opened.values():
            while opened and opened[-1].at >= start:
                opened.pop()
        self.halves = {sign: half for sign, half in self.halves.items() if half[0] < start}
        return inside

    def link(self, inside: str) -> str:
        label, target = twee.link(inside)
        if _ADDRESS.match(target.strip()):
            return self.drop("addresses") + _literal(label)
        if not _DRESSED.search(label):
            return f"[[{inside}]]"
        words = clean(unmarked(_Scan(self.line, self.dress).read(label)))
        words = re.sub(rf"\\([{twee.ESCAPABLE}])", r"\1", words)
        return f"[[{re.sub(r'[][]', '', words) or target}->{target}]]"

    def pair(self, said: str) -> str:
        sign = said[:2]
        if sign not in self.halves:
            self.halves[sign] = len(self.out), bool(_HIDES.search(said)) or self.hides(said)
            return said
        at, hides = self.halves.pop(sign)
        if hides:
            self.cut(at)
            return self.drop("hidden")
        self.out[at] = _PAIRED.get(sign) or self.drop("styling")
        return self.out[at]

    def hides(self, selectors: str) -> bool:
        return not self.dress.hidden.isdisjoint(re.findall(r"[.#][\w-]++", selectors))

    def element(self, name: str, tag: str) -> str:
        gap = BREAK if name in _BLOCKS else " " if name in ("td", "th") else ""
        name = name if "-" not in name else "tw-link"  # all custom elements are alike
        if tag[1] == "/":
            opened = self.opened.get(name)
            return (self.close(name, opened.pop(), "") if opened else "") + gap
        said = _Attributes(tag).said if " " in tag or "\n" in tag else {}
        target = (said.get("data-passage") or said.get("passage-name") or "").replace("\n", " ")
        scripted = (
            said.keys() & {"onclick", "data-setter"} or said.get("href", "")[:11] == "javascript:"
        )
        if scripted or name in _INPUTS:
            self.code.append((self.line, "JavaScript" if scripted else "HTML form", f"<{name}>"))
        selectors = ".".join(["", *said.get("class", "").split()]) + f"#{said.get('id', '')}"
        hidden = "hidden" in said or _HIDES.search(said.get("style", "")) or self.hides(selectors)
        unseen = "hidden" if hidden else None if target else _UNSEEN.get(name)
        if unseen or not (target or name in _STRESS or name == "br"):
            self.drop(unseen or ("addresses" if "href" in said else "styling"))
        if name in _EMPTY or tag.endswith("/>"):
            return self.link(f"{said.get('alt', '')}->{target}") if target and not hidden else gap
        self.push(name, "unseen" if unseen else "link" if target else "bare", target)
        return gap + ("• " if name == "li" else _STRESS.get(name, ""))
