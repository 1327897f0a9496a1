"""The lines of one passage, sorted into prose, effects and choices."""

import re
from collections.abc import Callable
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.book import twee
from rules.book.book import ENDINGS, Choice, Effect, Fault, Gate, Passage, Trial
from rules.book.marks import Mark, read_mark, resembles
from rules.gamebook.tests import Stat
from rules.refusal import Refusal
from rules.text import fold, listed, shorten

# No branch looks past the next bracket, so a line is read once however many it has.
_TOKEN = re.compile(
    r"\\(?P<escaped>[\[\]$<({])"
    r"|\[\[(?P<link>[^\[\]]*+)\]\]"
    r"|\[(?P<mark>[^\[\]]*+)\](?!\])"
    r"|(?P<broken>\[\[|\]\])"
    r"|\[(?P<unclosed>[^\[\]]*+)"
    r"|(?P<prose>[^\[\]\\]++|.)"
)
_SPECIAL = re.compile(r"[\[\]\\]")
_ELSE = re.compile(r"[\s,;(]*+(?:or )?(?:else|otherwise)[\s,:]*+", re.IGNORECASE)
# What stands around a list of links without being prose: bullets, numbers and "or".
_WORD = re.compile(r"\b(?!or\b)[^\W\d]", re.IGNORECASE)
_TEST_EXAMPLE = "[Hit @ 5] [[Fight->Won]] else [[Lost]]"


class _Prose(Struct):
    text: str


class _Link(Struct):
    label: str
    target: str


class _Line(Struct):
    prose: str
    effects: tuple[Effect, ...] = ()
    choices: tuple[Choice, ...] = ()
    bare: bool = False  # it has marks or links, and nothing to read


def read_passage(
    section: twee.Section, spelled: Callable[[str], str], faults: list[Fault]
) -> Passage:
    """Adds to `faults`, and keeps what it can. `spelled` gives a link's target its true name."""
    lines: dict[int, _Line] = {}
    for number, text in section.numbered():
        if not _SPECIAL.search(text):
            lines[number] = _Line(text.rstrip())
            continue
        problems: list[str] = []
        tokens = _tokens(text, spelled, problems)
        unread = bool(problems)
        lines[number] = _read_line(number, tokens, problems)
        faults.extend(Fault(number, problem, unread) for problem in problems[:1])
    effects = tuple(effect for line in lines.values() for effect in line.effects)
    choices = tuple(choice for line in lines.values() for choice in line.choices)
    for number, line in lines.items():
        if line.bare and line.effects and 0 < len(line.choices) < len(choices):
            problem = (
                f"[{line.effects[0]}] would happen on entering the passage, whichever choice is "
                "taken; move it to the passage that the choice leads to, or to a line of its own."
            )
            faults.append(Fault(number, problem))
    text = "\n".join(line.prose for line in lines.values() if not line.bare)
    endings = [ending for ending in ENDINGS if ending in section.tags]
    if len(endings) > 1:
        problem = f"“{section.name}” is tagged {listed(endings)}; keep one of them."
        faults.append(Fault(section.line, problem))
    for size, limit, what in (
        (len(choices), limits.CHOICES, "choices"),
        (len(effects), limits.EFFECTS, "effects"),
        (sum(len(choice.gates) for choice in choices), limits.EFFECTS, "gates"),
    ):
        if size > limit:
            problem = f"“{section.name}” has {size:,} {what} and the limit is {limit:,}; split it."
            faults.append(Fault(section.line, problem))
    return Passage(
        section.name,
        re.sub(r"\n{3,}", "\n\n", text).strip(),
        effects[: limits.EFFECTS],
        choices[: limits.CHOICES],
        endings[0] if endings else None,
        "checkpoint" in section.tags,
        section.line,
    )


def _tokens(
    text: str, spelled: Callable[[str], str], problems: list[str]
) -> list[_Prose | _Link | Mark]:
    tokens: list[_Prose | _Link | Mark] = []
    for found in _TOKEN.finditer(text):
        kind = found.lastgroup or ""
        try:
            if kind == "link":
                label, target = twee.link(found[kind])
                tokens.append(_Link(label, spelled(target)))
                limits.at_most(len(label), limits.LINE, "characters in a choice", "shorten it")
            elif kind == "broken":
                raise Refusal(
                    f"The brackets at “{shorten(text[found.start() : found.end() + 40])}” do not "
                    "pair up; write a link like [[Go on->E2]], with any marks before it."
                )
            elif kind == "unclosed" and resembles(found[kind]):
                raise Refusal(f"The mark “{shorten(found[0])}” is not closed; end it with one ].")
            elif kind == "mark" and (mark := read_mark(found[kind])):
                tokens.append(mark)
            else:
                tokens.append(_Prose(found["escaped"] or found[0]))
        except Refusal as refusal:
            problems.append(str(refusal))
    return tokens


def _read_line(number: int, tokens: list[_Prose | _Link | Mark], problems: list[str]) -> _Line:
    prose: list[str] = []
    effects: list[Effect] = []
    choices: list[Choice] = []
    marks: list[Gate | tuple[Stat, int] | str] = []  # those that wait for a link
    worded, place = False, 0
    while place < len(tokens):
        token, place = tokens[place], place + 1
        if isinstance(token, _Prose):
            prose.append(token.text)
            worded = worded or bool(_WORD.search(token.text))
        elif isinstance(token, Effect):
            effects.append(replace(token, line=number))
        elif isinstance(token, _Link):
            otherwise = None
            match tokens[place : place + 2]:
                case [_Prose(between), _Link(_, target)] if _ELSE.fullmatch(between):
                    otherwise, place = target, place + 2
            prose.append(token.label)
            choices.append(_choice(number, token, otherwise, marks, problems))
            marks = []
        else:
            marks.append(token)
    if marks:
        mark = marks[0]
        shown = f"{mark[0]} @ {mark[1]}" if isinstance(mark, tuple) else mark
        problems.append(f"[{shown}] has no link after it; put it before a link on the same line.")
    text = "".join(prose)
    if effects or choices:
        text = re.sub(r" (?=[.,](?: |$))", "", " ".join(text.split()))
    bare = not worded if choices else bool(effects) and not any(map(str.isalnum, text))
    return _Line(text.rstrip(), tuple(effects), tuple(choices), bare)


def _choice(
    number: int,
    link: _Link,
    otherwise: str | None,
    marks: list[Gate | tuple[Stat, int] | str],
    problems: list[str],
) -> Choice:
    tests = [mark for mark in marks if isinstance(mark, tuple)]
    if len(tests) > 1:
        problems.append("This choice has two tests; move the second to the next passage.")
    elif tests and otherwise is None:
        problems.append(f"This test needs an “else” on its line; write {_TEST_EXAMPLE}.")
    elif otherwise is not None and not tests:
        problems.append(f"This “else” follows no test; write {_TEST_EXAMPLE}.")
    trial = None
    if otherwise is not None:
        # A stand-in for a missing test keeps its "else" from being reported as unreachable too.
        trial = Trial(*(tests[0] if tests else ("Hit", 1)), otherwise)
    gates = tuple(mark for mark in marks if isinstance(mark, Gate))
    key = crc32(f"{link.label}\n{fold(link.target)}\n{trial!r}".encode())
    return Choice(link.label, link.target, gates, trial, "Must" in marks, number, key)
