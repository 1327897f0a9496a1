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
from rules.book.marks import Answers, Mark, Wins, near_miss, read_mark, resembles, unreadable
from rules.gamebook.tests import Stat
from rules.language import later, tr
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
_FIGHT_EXAMPLE = "[Wins 3] [Hit @ 5] [[Strike->Won]]"
_TOO_MANY = {
    "choices": later("“{name}” has {size} choices and the limit is {limit}; split it."),
    "effects": later("“{name}” has {size} effects and the limit is {limit}; split it."),
    "gates": later("“{name}” has {size} gates and the limit is {limit}; split it."),
    "gated lines": later("“{name}” has {size} gated lines and the limit is {limit}; split it."),
    "rolls": later("“{name}” has {size} rolls and the limit is {limit}; split it."),
}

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
            problem = tr(
                "[{mark}] would happen on entering the passage, whichever choice is taken; "
                "move it to the passage that the choice leads to, or to a line of its own.",
                mark=line.effects[0],
            )
            faults.append(Fault(number, problem))
    text, parts = _text(section.name, lines, faults)
    endings = [ending for ending in ENDINGS if ending in section.tags]
    if len(endings) > 1:
        problem = tr(
            "“{name}” is tagged {endings}; keep one of them.",
            name=section.name,
            endings=listed(endings),
        )
        faults.append(Fault(section.line, problem))
    rolls = [roll for line in lines.values() for roll in line.rolls]
    for size, limit, sentence in (
        (len(choices), limits.CHOICES, _TOO_MANY["choices"]),
        (len(effects), limits.EFFECTS, _TOO_MANY["effects"]),
        (sum(len(choice.gates) for choice in choices), limits.EFFECTS, _TOO_MANY["gates"]),
        (sum(bool(part.gates) for part in parts), limits.GATED_LINES, _TOO_MANY["gated lines"]),
        (len(rolls), 1, _TOO_MANY["rolls"]),
    ):
        if size > limit:
            problem = tr(sentence, name=section.name, size=size, limit=limit)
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
        problem = tr("[Else] follows no gated line; put it straight under one.")
    elif len(moments) > 1:
        problem = tr(
            "[{mark}] and [{other_mark}] never hold together; keep one of them.",
            mark=moments[0],
            other_mark=moments[1],
        )
    elif "Dying" in moments and (line.effects or line.bare):
        problem = tr("A line with [Dying] holds words alone; move its effects to another line.")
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
                        tr(
                            "The link {link} needs a passage's name, of 1 to {limit} characters; "
                            "write it like [[Go on->E2]].",
                            link=shorten(found[0]),
                            limit=limits.NAME,
                        )
                    )
                tokens.append(_Link(emphasis.unmarked(emphasis.marked(label)), target))
                limits.up_to(
                    len(label),
                    limits.LINE,
                    "The limit is {limit} characters in a choice; shorten it.",
                )
            elif kind == "broken":
                raise Refusal(
                    tr(
                        "The brackets at “{text}” do not pair up; "
                        "write a link like [[Go on->E2]], with any marks before it.",
                        text=shorten(text[found.start() : found.end() + 40]),
                    )
                )
            elif kind == "unclosed" and resembles(found[kind]):
                raise Refusal(
                    tr(
                        "The mark “{mark}” is not closed; end it with one ].",
                        mark=shorten(found[0]),
                    )
                )
            elif kind == "mark" and (mark := read_mark(found[kind])):
                tokens.append(names.known(mark) if isinstance(mark, Gate) else mark)
                if isinstance(mark, Effect):
                    tokens[-1] = names.known(mark)
            elif kind == "mark" and (
                like := near_miss(
                    found[kind], names.counters, bool(_LINK_NEXT.match(text, found.end()))
                )
            ):
                raise unreadable(found[kind], like)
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
        if isinstance(mark, Gate):
            yield tr(
                "[{mark}] has no link after it; "
                "put it before a link on the same line, or at the start of the line.",
                mark=shown,
            )
        else:
            yield tr(
                "[{mark}] has no link after it; put it before a link on the same line.", mark=shown
            )
    if not line.gates:
        return
    if line.rolls:
        yield tr(
            "[{mark}] happens on entering the passage; remove the gate.",
            mark=f"Roll {line.rolls[0]}",
        )
    elif line.bare and not line.effects and not line.choices:
        yield tr(
            "[{mark}] has nothing after it; put it on the line that it gates.", mark=line.gates[0]
        )
    elif line.effects and line.choices:
        yield tr("This gated line has both effects and a link; give the link a line of its own.")
    elif len(line.gates) > limits.LINE_GATES:
        yield tr(
            "The limit is {limit} gates on a line; let one tag stand for several.",
            limit=limits.LINE_GATES,
        )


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
        problems.append(tr("This choice has two tests; move the second to the next passage."))
    elif wins and not tests:
        problems.append(
            tr("[{mark}] needs a test; write {example}.", mark=Wins(wins), example=_FIGHT_EXAMPLE)
        )
    elif riddles and not otherwise:
        problems.append(
            tr(
                "This riddle needs an “else” on its line; write {example}.",
                example=_RIDDLE_EXAMPLE,
            )
        )
    elif tests and otherwise is None:
        problems.append(
            tr(
                "This test needs an “else” on its line; write {example}.",
                example=_TEST_EXAMPLE,
            )
        )
    elif otherwise is not None and not tests and not riddles:
        problems.append(tr("This “else” follows no test; write {example}.", example=_TEST_EXAMPLE))
    for gate in gates:
        if gate.kind == "Else":
            problems.append(
                tr("[Else] is for a line with no link; use [Must] on the other choices.")
            )
        elif gate.kind in MOMENTS:
            problems.append(
                tr("[{mark}] is for a line with no link; move the link to its own line.", mark=gate)
            )
    trial = None
    if otherwise is not None and not riddles:
        # A stand-in for a missing test keeps its "else" from being reported as unreachable too.
        trial = Trial(*(tests[0] if tests else ("Hit", 1)), otherwise)
    target = names.stable(link.target)
    key = crc32(f"{link.label}\n{target}\n{trial!r}{'?' if riddles else ''}".encode())
    gates = _keyed(gates, crc32(names.stable(name).encode(), key))
    choice = Choice(link.label, link.target, gates, trial, "Must" in marks, number, key, wins)
    return replace(choice, answers=riddles[0], wrong=otherwise or "") if riddles else choice
