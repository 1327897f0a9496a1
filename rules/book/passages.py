"""The lines of one passage, sorted into prose, effects and choices."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeAlias, TypeVar
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.book import emphasis, twee
from rules.book.book import (
    ENDINGS,
    MOMENTS,
    Choice,
    Effect,
    Fault,
    Gate,
    Moment,
    Part,
    Passage,
    Throw,
    Trial,
    key_of,
)
from rules.book.marks import Answers, Mark, Wins, near_miss, read_mark, resembles
from rules.gamebook.tests import Stat
from rules.refusal import Refusal
from rules.text import fold, listed, shorten

# No branch looks past the next bracket, so a line is read once however many it has.
_TOKEN = re.compile(
    rf"\\(?P<escaped>[{twee.ESCAPABLE}])"
    r"|\[\[(?P<link>[^\[\]]*+)\]\]"
    r"|\[(?P<mark>[^\[\]]*+)\](?!\])"
    r"|(?P<broken>\[\[|\]\])"
    r"|\[(?P<unclosed>[^\[\]]*+)"
    r"|(?P<prose>[^\[\]\\]++|.)"
)
_SPECIAL = re.compile(r"[\[\]\\]")
_LINK_NEXT = re.compile(r" *+(?:\[[^\[\]]*+\] *+){0,9}\[\[")
_ELSE = re.compile(r"[\s,;(]*+(?:or )?(?:else|otherwise)[\s,:]*+", re.IGNORECASE)
# What stands around a list of links without being prose: bullets, numbers and "or".
_WORD = re.compile(r"\b(?!or\b)[^\W\d]", re.IGNORECASE)
_TEST_EXAMPLE = "[Hit @ 5] [[Fight->Won]] else [[Lost]]"
_RIDDLE_EXAMPLE = "[Answer echo] [[Speak->Right]] else [[Wrong]]"

_OfAChoice: TypeAlias = Gate | Wins | Answers | tuple[Stat, int] | str
_Named = TypeVar("_Named", Gate, Effect)


class Names(Struct, frozen=True):
    """What the rest of the book says about the names in a passage."""

    counters: frozenset[str] = frozenset()  # in lower case
    hidden: frozenset[tuple[str, int]] = frozenset()  # each with its kind, by key
    lookalikes: frozenset[str] = frozenset()  # passages that `fold` takes for an earlier one

    def stable(self, passage: str) -> str:
        """What keys are made from, so that they outlast a change to a name's case or spacing."""
        return f"={passage}" if passage in self.lookalikes else fold(passage)

    def known(self, mark: _Named) -> _Named:
        hidden = self.hidden and (mark.kind, key_of(mark.name)) in self.hidden
        return replace(mark, hidden=True) if hidden else mark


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
    gates: tuple[Gate, ...] = ()
    rolls: tuple[Throw, ...] = ()


def read_passage(
    section: twee.Section,
    spelled: Callable[[str], str],
    faults: list[Fault],
    names: Names,
) -> Passage:
    """Adds to `faults`, and keeps what it can. `spelled` gives a link's target its true name."""
    lines: dict[int, _Line] = {}
    for number, text in section.numbered():
        if not _SPECIAL.search(text):
            lines[number] = _Line(emphasis.marked(text.rstrip()))
            continue
        problems: list[str] = []
        tokens = _tokens(text, spelled, names, problems)
        unread = bool(problems)
        lines[number] = _read_line(section.name, number, tokens, names, problems)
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
    text, parts = _text(section.name, lines, faults)
    endings = [ending for ending in ENDINGS if ending in section.tags]
    if len(endings) > 1:
        problem = f"“{section.name}” is tagged {listed(endings)}; keep one of them."
        faults.append(Fault(section.line, problem))
    rolls = [roll for line in lines.values() for roll in line.rolls]
    for size, limit, what in (
        (len(choices), limits.CHOICES, "choices"),
        (len(effects), limits.EFFECTS, "effects"),
        (sum(len(choice.gates) for choice in choices), limits.EFFECTS, "gates"),
        (sum(bool(part.gates) for part in parts), limits.GATED_LINES, "gated lines"),
        (len(rolls), 1, "rolls"),
    ):
        if size > limit:
            problem = f"“{section.name}” has {size:,} {what} and the limit is {limit:,}; split it."
            faults.append(Fault(section.line, problem))
    passage = Passage(
        section.name,
        text,
        effects[: limits.EFFECTS],
        choices[: limits.CHOICES],
        endings[0] if endings else None,
        "checkpoint" in section.tags,
        section.line,
        parts[: limits.GATED_LINES + limits.EFFECTS],
    )
    if rolls or any(gate.kind == "Roll" for _, gate in passage.gates):
        return replace(passage, roll=rolls[0] if rolls else Throw())
    return passage


def _text(name: str, lines: dict[int, _Line], faults: list[Fault]) -> tuple[str, tuple[Part, ...]]:
    rows: list[str] = []
    parts: list[Part] = []
    times: Counter[str] = Counter()  # lines that are alike still need keys of their own
    above: Part | None = None  # the gated line that an [Else] would answer
    for number, line in lines.items():
        if line.gates or (line.effects and any(effect.wounds for effect in line.effects)):
            # With effects, the key leaves the prose out: mending a word must not renew a reward.
            said = "".join(map(str, (name, *line.gates, *(line.effects or [line.prose]))))
            key = crc32(said.encode(), times[said])
            times[said] += 1
            parts.append(
                _part(Part(number, len(rows), not line.bare, key=key), line, above, faults)
            )
        if line.prose or line.bare:
            above = parts[-1] if line.gates else None
        if not line.bare and (line.prose or (rows and rows[-1])):
            rows.append(line.prose if rows else line.prose.lstrip())
    return "\n".join(rows).rstrip("\n"), tuple(parts)


def _part(part: Part, line: _Line, above: Part | None, faults: list[Fault]) -> Part:
    kinds = {gate.kind for gate in line.gates}
    moments: list[Moment] = [moment for moment in MOMENTS if moment in kinds]
    if "Else" in kinds and above and above.moment and not moments:
        moments = [above.moment]
    problem = ""
    if "Else" in kinds and not above:
        problem = "[Else] follows no gated line; put it straight under one."
    elif len(moments) > 1:
        problem = f"[{moments[0]}] and [{moments[1]}] never hold together; keep one of them."
    elif "Dying" in moments and (line.effects or line.bare):
        problem = "A line with [Dying] holds words alone; move its effects to another line."
    faults += [Fault(part.line, problem)] if problem else []
    once = "Once" in kinds and not line.choices  # otherwise taking the choice spends it
    return replace(
        part,
        gates=_keyed(line.gates, part.key) if once else line.gates,
        once=once,
        otherwise="Else" in kinds,
        moment=moments[0] if moments else "",
    )


def _keyed(gates: tuple[Gate, ...], key: int) -> tuple[Gate, ...]:
    return tuple(replace(gate, key=key) if gate.kind == "Once" else gate for gate in gates)


def _tokens(
    text: str, spelled: Callable[[str], str], names: Names, problems: list[str]
) -> list[_Prose | _Link | Mark]:
    tokens: list[_Prose | _Link | Mark] = []
    for found in _TOKEN.finditer(text):
        kind = found.lastgroup or ""
        try:
            if kind == "link":
                label, target = twee.link(found[kind])
                target = spelled(target)
                if not 0 < len(target) <= limits.NAME:
                    raise Refusal(
                        f"The link {shorten(found[0])} needs a passage's name, of 1 to "
                        f"{limits.NAME} characters; write it like [[Go on->E2]]."
                    )
                tokens.append(_Link(emphasis.unmarked(emphasis.marked(label)), target))
                limits.at_most(len(label), limits.LINE, "characters in a choice", "shorten it")
            elif kind == "broken":
                raise Refusal(
                    f"The brackets at “{shorten(text[found.start() : found.end() + 40])}” do not "
                    "pair up; write a link like [[Go on->E2]], with any marks before it."
                )
            elif kind == "unclosed" and resembles(found[kind]):
                raise Refusal(f"The mark “{shorten(found[0])}” is not closed; end it with one ].")
            elif kind == "mark" and (mark := read_mark(found[kind])):
                tokens.append(names.known(mark) if isinstance(mark, Gate) else mark)
                if isinstance(mark, Effect):
                    tokens[-1] = names.known(mark)
            elif kind == "mark" and (
                like := near_miss(
                    found[kind], names.counters, bool(_LINK_NEXT.match(text, found.end()))
                )
            ):
                raise Refusal(
                    f"[{shorten(found[kind])}] is not a mark that I can read; write it like "
                    f"{like}, or put \\ before it if it is prose."
                )
            else:
                # The signs of emphasis stay escaped until that has been read.
                escaped = found["escaped"] or ""
                tokens.append(_Prose(found[0] if escaped in "*/'" else escaped))
        except Refusal as refusal:
            problems.append(str(refusal))
    return tokens


def _read_line(
    name: str, number: int, tokens: list[_Prose | _Link | Mark], names: Names, problems: list[str]
) -> _Line:
    prose: list[str] = []
    effects: list[Effect] = []
    rolls: list[Throw] = []
    choices: list[Choice] = []
    gates, place = _opening_gates(tokens)
    marks: list[_OfAChoice] = []  # those that wait for a link
    worded = False
    while place < len(tokens):
        token, place = tokens[place], place + 1
        if isinstance(token, _Prose):
            prose.append(token.text)
            worded = worded or bool(_WORD.search(token.text))
        elif isinstance(token, Effect):
            effects.append(replace(token, line=number))
        elif isinstance(token, Throw):
            rolls.append(token)
        elif isinstance(token, _Link):
            otherwise = None
            match tokens[place : place + 2]:
                case [_Prose(between), _Link(_, target)] if _ELSE.fullmatch(between):
                    otherwise, place = target, place + 2
            prose.append(token.label)
            choices.append(
                _choice(name, number, token, otherwise, [*gates, *marks], names, problems)
            )
            marks = []
        else:
            marks.append(token)
    if "\\" in (text := emphasis.marked("".join(prose))):
        text = re.sub(r"\\([*/'])", r"\1", text)
    if marked := bool(effects or choices or gates or rolls):
        text = re.sub(r" (?=[.,](?: |$))", "", " ".join(text.split()))
    wordless = not text if gates else marked and not any(map(str.isalnum, text))
    bare = not worded if choices else wordless
    if choices and gates:
        gates = choices[0].gates[: len(gates)]  # with the key of its [Once]
    elif len(choices) == 1 and worded and not effects and _opening_gates(tokens, to_a_link=True)[0]:
        gates = choices[0].gates
    line = _Line(text.rstrip(), tuple(effects), tuple(choices), bare, gates, tuple(rolls))
    problems += _misplaced(line, marks)
    return replace(line, gates=gates[: limits.LINE_GATES])


def _opening_gates(
    tokens: list[_Prose | _Link | Mark], to_a_link: bool = False
) -> tuple[tuple[Gate, ...], int]:
    """The gates that start a line and where they end, unless they are its first link's alone."""
    gates: list[Gate] = []
    place = 0
    for token in tokens:
        if isinstance(token, Gate):
            gates.append(token)
        elif not isinstance(token, _Prose) or token.text.strip():
            break
        place += 1
    for token in tokens[place:] if gates and not to_a_link else ():
        if isinstance(token, _Link):
            return (), 0
        if isinstance(token, _Prose) and _WORD.search(token.text):
            break
    return (tuple(gates), place) if gates else ((), 0)


def _misplaced(line: _Line, left_over: list[_OfAChoice]) -> Iterator[str]:
    for mark in left_over[:1]:
        shown = f"{mark[0]} @ {mark[1]}" if isinstance(mark, tuple) else mark
        also = ", or at the start of the line" if isinstance(mark, Gate) else ""
        yield f"[{shown}] has no link after it; put it before a link on the same line{also}."
    if not line.gates:
        return
    if line.rolls:
        yield f"[Roll {line.rolls[0]}] happens on entering the passage; remove the gate."
    elif line.bare and not line.effects and not line.choices:
        yield f"[{line.gates[0]}] has nothing after it; put it on the line that it gates."
    elif line.effects and line.choices:
        yield "This gated line has both effects and a link; give the link a line of its own."
    elif len(line.gates) > limits.LINE_GATES:
        yield f"The limit is {limits.LINE_GATES} gates on a line; let one tag stand for several."


def _choice(
    name: str,
    number: int,
    link: _Link,
    otherwise: str | None,
    marks: list[_OfAChoice],
    names: Names,
    problems: list[str],
) -> Choice:
    tests = [mark for mark in marks if isinstance(mark, tuple)]
    riddles = [mark.words for mark in marks if isinstance(mark, Answers)]
    wins = max((mark.rounds for mark in marks if isinstance(mark, Wins)), default=0)
    gates = tuple(mark for mark in marks if isinstance(mark, Gate))
    if wins and otherwise is None:
        otherwise = name
    if len(tests) + len(riddles) > 1:
        problems.append("This choice has two tests; move the second to the next passage.")
    elif wins and not tests:
        problems.append(f"[Wins {wins}] needs a test; write [Wins 3] [Hit @ 5] [[Strike->Won]].")
    elif riddles and not otherwise:
        problems.append(f"This riddle needs an “else” on its line; write {_RIDDLE_EXAMPLE}.")
    elif tests and otherwise is None:
        problems.append(f"This test needs an “else” on its line; write {_TEST_EXAMPLE}.")
    elif otherwise is not None and not tests and not riddles:
        problems.append(f"This “else” follows no test; write {_TEST_EXAMPLE}.")
    for gate in gates:
        if gate.kind == "Else":
            problems.append("[Else] is for a line with no link; use [Must] on the other choices.")
        elif gate.kind in MOMENTS:
            problems.append(f"[{gate}] is for a line with no link; move the link to its own line.")
    trial = None
    if otherwise is not None and not riddles:
        # A stand-in for a missing test keeps its "else" from being reported as unreachable too.
        trial = Trial(*(tests[0] if tests else ("Hit", 1)), otherwise)
    target = names.stable(link.target)
    key = crc32(f"{link.label}\n{target}\n{trial!r}{'?' if riddles else ''}".encode())
    gates = _keyed(gates, crc32(names.stable(name).encode(), key))
    choice = Choice(link.label, link.target, gates, trial, "Must" in marks, number, key, wins)
    return replace(choice, answers=riddles[0], wrong=otherwise or "") if riddles else choice
