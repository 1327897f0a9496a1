"""Reading a line of dice.

    line     = roll ((";" | ",") roll)*
    roll     = flags? repeats? name? compared comment?
    compared = sum (comparison sum)?
    sum      = product (sign product)*
    product  = atom (("*" | "/" | "%") atom)*
    atom     = sign* (dice modifier* | "(" compared ("," compared)* ")" modifier* | number) label?

Whatever is left over is a comment only if it is marked as one, or looks nothing like notation.
"""

import re
from collections.abc import Sequence
from fractions import Fraction

from rules import limits
from rules.language import spoken, tr
from rules.notation import comments
from rules.notation.modifiers import modified
from rules.notation.scanner import (
    ADVANTAGE,
    AS_COMMENT,
    COMPARISON,
    DICE,
    DIE,
    NO_MORE_WORDS,
    NUMBER,
    OPERAND,
    TOO_MANY_DICE,
    TOO_MANY_REPEATS,
    TOO_MANY_SIDES,
    Scanner,
    comparison,
    number,
)
from rules.notation.terms import BRACKETS, SUM, Cut, Notation, Term, pools, walk
from rules.refusal import Refusal
from rules.text import shorten

_FLAGS = r"(?:[/!]?r(?:oll)? +)?(?P<flags>(?:(?:p|s|nr|ul) +)*)"
_TO_DICE = rf"[\d ({{+*/x#,-]*{DIE}"
_NAME = (
    rf"(?:[(\[](?P<name>(?:(?!(?<![^\W\d]){DIE})[^()\[\]])*)[)\]]|(?P<before>[^\W\d][^:;,]*):) *"
)
_NEXT_ROLL = rf" *{_FLAGS}(?:\d+[ x#]+)?(?:{_NAME})?(?:{ADVANTAGE} )?{_TO_DICE}"
_AFTER_SEMICOLON = re.compile(rf";(?={_NEXT_ROLL})")
_AFTER_EITHER = re.compile(rf"(?:;|,(?!\d+[^\dd]))(?={_NEXT_ROLL})")
_POOL = r"(?P<count>\d*)d(?P<sides>\d{1,2},000(?![\dd])|\d+|%|f(?![a-jl-qs-z]))"
_SIGN = r"(?:[+-]|plus\b|minus\b)"
_TIMES = r"(?:[*x%]|//?|times\b|multiplied by\b|divided by\b)"
_WORD = r"[^\W\d_](?:[^\W\d_]|['’.]|-(?=[^\W\d_]{2}))*+"
_LABEL = rf" +(?P<label>\({_WORD}(?: {_WORD})*\)|{_WORD}(?: {_WORD})*?)"
# After these, a number is more likely part of a sentence than of the sum.
_PROSE = re.compile(r"\b(?:vs|against|dc|ac|or|per|with|at|if|my|a|the)\b|( \S+){3}")


def read(text: str) -> Notation:
    """One roll."""
    first, *others = read_all(text)
    if others:
        raise Refusal(tr("“{text}” is several rolls; give just one here.", text=shorten(text)))
    return first


def read_all(text: str, answers: Sequence[int] = ()) -> list[Notation]:
    """The rolls of a line. `answers` picks a reading for each time that it was `Unclear`."""
    line = Scanner(text.strip(), answers)
    rolls: list[Notation] = []
    while not rolls or line.take("[;,]"):
        rolls.append(_Reader(line).roll())
        repeats = sum(each.repeats for each in rolls)
        limits.up_to(repeats, limits.REPEATS, "The limit is {limit} rolls on a line; roll fewer.")
        _check_terms([term for each in rolls for term in each.terms])
    dice = sum(each.repeats * pool.number for each in rolls for pool in pools(each.terms))
    limits.up_to(dice, limits.DICE, "The limit is {limit} dice in a roll; roll fewer.")
    return rolls


class _Reader:
    """Reads one roll."""

    def __init__(self, line: Scanner) -> None:
        self.line = line
        self.depth = 0
        self.atoms: list[Term] = []  # the dice and numbers so far
        self.advantage: list[re.Match[str]] = []  # said away from its die
        self.labelled = False

    def roll(self) -> Notation:
        line = self.line
        line.take(" *")
        start = line.at
        found = line.take(_FLAGS)
        flags = found["flags"].split() if found else []
        repeats = self._repeats()
        name = self._name()
        if name and repeats == 1:
            repeats = self._repeats()
        if found := line.take(rf"{ADVANTAGE} +"):
            self.advantage.append(found)
        if not repeats or not line.peek(OPERAND):
            raise self._unreadable(start)
        terms = self._compared()
        if repeats == 1 and (found := line.take(rf",? (?:([1-9]\d*) times|twice){NO_MORE_WORDS}")):
            repeats = number(found[1] or "2", limits.REPEATS, TOO_MANY_REPEATS)
        text = line.text[start : line.at].strip()
        if len({bool(pool.scores) for pool in pools(terms)}) > 1:
            line.ask(
                tr(
                    "“{text}” counts successes on only some of its dice; "
                    "give each a target, or roll it as it is.",
                    text=shorten(text),
                ),
                tr("Add the successes to the other dice"),
            )
        comment = self._comment(start, terms)
        plain, terms = terms, self._with_advantage(terms)
        if terms == plain and not comments.advantage_in(comment.lower()):
            # Words that changed nothing stay on the card.
            said = (line.typed(each).lstrip(", ") for each in self.advantage)
            comment = " ".join([*said, comment]).strip()
        if self.labelled and not terms[-1].label and re.fullmatch(rf"{_WORD}( {_WORD})?", comment):
            terms[-1], comment = terms[-1]._replace(label=comment), ""
        comment = ": ".join(filter(None, (name, comment)))
        brief = "s" in flags or "nr" in flags
        return Notation(text, tuple(terms), repeats, comment, "p" in flags, brief)

    def _unreadable(self, start: int) -> Refusal:
        return Refusal(
            tr(
                "I cannot read the dice {typed}; try something like 2d6+1, 4d6kh3 or d66.",
                typed=self.line.quoted(start),
            )
        )

    def _repeats(self) -> int:
        line = self.line
        if found := line.peek(rf"(\d+) +(?={DIE})"):
            # The count of the dice, or of the rolls?
            times = number(found[1], limits.DICE, TOO_MANY_DICE)
            readings = tr("Add up {n} dice", n=times), tr("Roll {n} times", n=times)
            if times == 1 or not line.either(line.at, len(line.text), *readings):
                return 1
        elif found := line.peek(r"(\d+) (?=[+-]d(?:20|%)(?!\d))"):
            readings = (
                tr("Start from {n}", n=found[1]),
                tr("Roll {n} times", n=found[1]),
            )
            if not line.either(line.at, len(line.text), *readings):
                return 1
        else:
            found = line.peek(
                rf"(\d+)(?: ?x ?(?=[ ({{]*{DICE})| ?# ?(?={_TO_DICE})"
                rf"| +(?=\d+{DIE}|[1-9]\d* ?[*/] ?{DICE}|{_NAME}{_TO_DICE}))"
            )
        if not found:
            return 1
        line.at = found.end()
        return number(found[1], limits.REPEATS, TOO_MANY_REPEATS)

    def _name(self) -> str:
        """As in "(Attack) d20" and "Attack: d20"."""
        found = self.line.peek(rf"{_NAME}(?={_TO_DICE})")
        if not found or re.search(rf"(?<![^\W\d]){DIE}", found[0]):
            return ""
        if found["name"] is not None and re.fullmatch(r"[\d ,.+*/x-]*\d[ ,]*", found["name"]):
            return ""  # arithmetic
        self.line.at = found.end()
        if said := re.fullmatch(rf"[(\[ ]*{ADVANTAGE}[)\]: ]*", found[0]):
            self.advantage.append(said)
        return self.line.typed(found, "before" if found["before"] else "name")

    # Arithmetic

    def _compared(self) -> list[Term]:
        terms = self._sum()
        if found := self.line.take(rf" *({COMPARISON})(?={OPERAND})"):
            self.atoms = []
            return [_operation(comparison(found[1]), _whole(terms), _whole(self._sum()))]
        return terms

    def _sum(self) -> list[Term]:
        line, terms = self.line, [self._product()]
        while found := line.peek(rf" *({_SIGN})(?={OPERAND})"):
            # A long dash may set off a comment.
            dash = line.typed(found) == "—" and line.peek(r" +- +\d+(?:-\d+)? [^\W\d]")
            if dash and line.is_comment(line.at, tr("Subtract it")):
                break
            line.at = found.end()
            terms.append(_signed(self._product(), found[1] in ("-", "minus")))
            _check_terms(terms)
        return terms

    def _product(self) -> Term:
        line, term = self.line, self._atom()
        negative = term.times < 0
        term = _signed(term, negative)
        while True:
            if found := line.take(r" *[*x] *(\d{0,6}\.\d\d?)(?![\dd])"):
                above, below = Fraction(found[1]).as_integer_ratio()
                term = _operation("÷", _operation("×", term, _number(above)), _number(below))
            elif found := line.peek(rf" *({_TIMES})(?={OPERAND})"):
                worded = found[1] == "//" and line.peek(r" *// *\w+ [^\W\d]")
                if worded and line.is_comment(line.at, tr("Divide by it")):
                    break
                line.at = found.end()
                sign = "%" if found[1] == "%" else "÷" if found[1][0] in "/d" else "×"
                term = _operation(sign, term, self._atom(), found[0])
            else:
                break
            _check_terms([term])
        return _signed(term, negative)

    def _atom(self) -> Term:
        line = self.line
        signs = found[0].replace(" ", "") if (found := line.take("[ +-]*")) else ""
        start = line.at
        if found := line.take(_POOL) or line.take(_POOL.replace(")d(", r") +d(", 1)):
            term = modified(line, _pool(line, found), start, self.atoms)
            if signs and found[0] in ("d20", "d%") and line.plain[start - 1] != " ":
                term, signs = self._signed_die(term, start, signs)
        elif found := line.take(NUMBER):
            term = _number(number(found[0]))
        elif found := line.take("[({]"):
            term = modified(line, self._brackets(start), start, self.atoms)
        else:
            raise self._unreadable(0)
        self.atoms.append(term)
        return _signed(self._trimmings(term), signs.count("-") % 2 == 1)

    def _signed_die(self, die: Term, start: int, signs: str) -> tuple[Term, str]:
        """To some bots, +d20 is advantage and -d20 disadvantage."""
        better = signs[-1] == "+"
        plain = tr("One die") if better else tr("One die, negated")
        if die.sides == 20:
            other = tr("Advantage") if better else tr("Disadvantage")
        else:
            other = tr("Bonus tens die") if better else tr("Penalty tens die")
        if not self.line.either(start - 1, self.line.at, other, plain):
            if die.sides == 20:
                return _with_spare_die(die, better), signs[:-1]
            tens = read(f"(2d10{'kl' if better else 'kh'}1*10 + d10 - 10)")
            return tens.terms[0], signs[:-1]
        return die, signs

    def _brackets(self, start: int) -> Term:
        line = self.line
        self.depth += 1
        if self.depth > limits.BRACKETS:
            raise Refusal(
                tr(
                    "I cannot read the dice past the limit of {limit} levels of brackets; "
                    "use fewer.",
                    limit=limits.BRACKETS,
                )
            )
        outside, self.atoms = self.atoms, []
        parts = [_whole(self._compared())]
        while line.take(rf" *,(?={OPERAND})"):
            self.atoms = []
            parts.append(_whole(self._compared()))
            _check_terms(parts)
        if not (closed := line.take(r" *(,?) *[)}]")):
            if not line.text[line.at :].strip():
                raise Refusal(
                    tr("{typed} has no closing bracket; add one.", typed=line.quoted(start))
                )
            raise Refusal(
                tr(
                    "I cannot read {typed} inside brackets; move it out.",
                    typed=line.quoted(line.at),
                )
            )
        self.depth, self.atoms = self.depth - 1, outside
        if len(parts) == 1 and parts[0].sides and parts[0].times == 1 and not closed[1]:
            return parts[0]
        return Term("", 1, len(parts), operator=BRACKETS, parts=tuple(parts))

    # Words among the dice

    def _trimmings(self, term: Term) -> Term:
        """Advantage and labels, after any dice, number or brackets."""
        line = self.line
        while True:
            if found := line.take(rf" *[(\[]{ADVANTAGE}[)\]]") or line.take(rf",? *{ADVANTAGE}"):
                alone = not (self.advantage or line.peek(rf",? *(?:and )?{ADVANTAGE}"))
                # After the d4 of "d20 + d4 adv", it is still the d20 that is meant.
                within = line.peek(rf" *{_SIGN}{OPERAND}") and len(self.atoms) == 1
                if alone and term.sides and term.number == 1 and (term.sides == 20 or within):
                    term = self._advantaged(term, found)
                else:
                    self.advantage.append(found)
            elif found := line.peek(r" *\[(?P<label>[^\[\]]*)\]"):
                if re.fullmatch(rf" *(?:[+*/x-] ?\d+|[+-]?{DICE}\S*|k[hl]?\d+) *", found["label"]):
                    return term
                line.at = found.end()
                term = _labelled(term, line.typed(found, "label"))
            elif label := self._bare_label():
                self.labelled = True
                return _labelled(term, label)
            else:
                return term

    def _bare_label(self) -> str:
        """Words are a label if the sum goes on after them."""
        line = self.line
        if line.peek(rf" *(?:{_SIGN}|{_TIMES}){OPERAND}"):
            return ""
        going_on = rf" *(?P<sign>{_SIGN}|{_TIMES}|{COMPARISON})(?P<operand>{OPERAND})"
        closing = r"| *[,)}]" if self.depth else ""
        found = line.peek(rf"{_LABEL}(?<![^\W_](?=[^\W_]))(?={going_on}{closing})")
        if not found or comments.advantage_in(found[0]):
            return ""
        if comments.stray(found[0], pools(self.atoms)) is not None:
            return ""
        sign, operand = found["sign"], found["operand"]
        if sign == "//":
            return ""
        if sign and not self.depth:
            # "Sword +1" and "attack - 1d8 damage" are as likely to be comments.
            alone = all(atom.sides for atom in self.atoms) and found.end("operand") == len(
                line.text
            )
            added = sign in ("+", "plus") and ("d" in operand or operand[0] in " (" or alone)
            if (not added or _PROSE.search(found["label"])) and line.is_comment(
                line.at, tr("Count it in the roll")
            ):
                return ""
        line.at = found.end()
        return line.typed(found, "label").strip("()")

    def _advantaged(self, pool: Term, said: re.Match[str]) -> Term:
        better = said["which"].startswith("adv")
        cuts = [step for step in pool.steps if isinstance(step, Cut)]
        if cuts and all(cut.favours_high == better for cut in cuts):
            return pool  # as in "2d20kh1 advantage"
        if cuts:
            raise Refusal(
                tr(
                    "“{dice}” already keeps dice the other way; "
                    "leave out “{word}”, or put # before it.",
                    dice=pool.text,
                    word=said["which"],
                )
            )
        if pool.number > 1:
            typed = f"“{pool.text} {said['which']}”"
            sentence = tr("{typed} can be read in more than one way; pick yours.", typed=typed)
            if better:
                readings = tr("One more die, drop the lowest"), tr("Keep the highest die")
            else:
                readings = tr("One more die, drop the highest"), tr("Keep the lowest die")
            if self.line.ask(sentence, *readings):
                return _with_spare_die(pool, better, spare=0)
        return _with_spare_die(pool, better)

    def _with_advantage(self, terms: list[Term]) -> list[Term]:
        """Apply advantage to the only d20, or else the only dice. Disadvantage cancels it."""
        if len({said["which"][0] for said in self.advantage}) != 1:
            return terms
        dice = pools(terms)
        dice = [pool for pool in dice if pool.sides == 20] or dice
        if len(dice) != 1:
            raise Refusal(
                tr(
                    "I cannot tell which dice have “{word}”; "
                    "write it on those, as in 2d20kh1 or 2d20kl1.",
                    word=self.advantage[0]["which"],
                )
            )
        return _swapped(terms, dice[0], self._advantaged(dice[0], self.advantage[0]))

    def _comment(self, start: int, terms: list[Term]) -> str:
        """The words up to the next roll."""
        line, at = self.line, self.line.at
        marked = comments.is_marked(line.plain[at:])
        after = (_AFTER_SEMICOLON if marked else _AFTER_EITHER).search(line.plain, at)
        end = after.start() if after else len(line.text)
        tail, typed = line.plain[at:end], line.text[at:end]
        if marked and not line.settled:
            typed = comments.unmarked(typed, tail)
        elif line.settled:
            pass
        elif re.fullmatch(r"(?:\w+ )?\d+", line.plain[start:at]) and re.match(r" +\w", tail):
            # As in "3 fitd", which to another bot is three rolls.
            line.ask(
                tr(
                    "{typed} has no dice that I know; try something like 2d6+1.",
                    typed=line.quoted(start, end),
                ),
                tr(AS_COMMENT),
            )
        elif (stray := comments.stray(tail.rstrip(), pools(terms))) is not None:
            line.ask(
                tr(
                    "I cannot read {typed} as part of the roll; "
                    "retype it, or roll {dice} with the rest as a comment.",
                    typed=line.quoted(at + stray, end),
                    dice=line.quoted(start, at),
                ),
                tr(AS_COMMENT),
            )
        else:
            said = comments.advantage_in(tail)
            if said and not self.advantage and not any(pool.is_cut for pool in pools(terms)):
                better = said["which"].startswith("adv")
                reading = tr("Roll with advantage") if better else tr("Roll with disadvantage")
                if not line.is_comment(at, reading):
                    self.advantage.append(said)
            typed = comments.unmarked(typed, tail)
        line.at, line.settled = end, False
        return typed.strip()


def _pool(line: Scanner, found: re.Match[str]) -> Term:
    fate, text = found["sides"] == "f", found[0].replace(" ", "").replace("f", "F")
    count = number(found["count"] or "1", limits.DICE, TOO_MANY_DICE)
    sides = number(
        {"%": "100", "f": "3"}.get(found["sides"], found["sides"]), limits.SIDES, TOO_MANY_SIDES
    )
    if not count or not sides:
        raise Refusal(
            tr(
                "“{typed}” rolls nothing; use at least one die with one side.",
                typed=shorten(line.typed(found)),
            )
        )
    return Term(text, 1, count, sides, fate=fate)


def _number(number: int) -> Term:
    return Term(spoken().number(number), 1, number)


def _signed(term: Term, negative: bool) -> Term:
    return term._replace(times=-term.times) if negative else term


def _labelled(term: Term, label: str) -> Term:
    return term._replace(label=", ".join(filter(None, (term.label, label))))


def _whole(terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else Term("", 1, 0, operator=SUM, parts=tuple(terms))


def _operation(sign: str, left: Term, right: Term, typed: str = "") -> Term:
    by_a_number = sign == "×" and right == _number(right.number)
    if (
        typed
        and by_a_number
        and left.times == 1
        and not (left.parts or left.label or "×" in left.text)
    ):
        return left._replace(text=f"{left.text}×{right.text}", times=right.number)
    return Term("", 1, 0, operator=sign, parts=(left, right))


def _with_spare_die(pool: Term, better: bool, spare: int = 1) -> Term:
    """One more die, and the worst dropped. With no spare, only the best die is kept."""
    size, keep = pool.number + spare, pool.number if spare else 1
    cut = Cut(True, "highest" if better else "lowest", keep)
    dice, times, factor = pool.text.lstrip("0123456789").partition("×")
    text = f"{size}{dice}k{cut.end[0]}{keep}{times}{factor}"
    return pool._replace(text=text, number=size, steps=(*pool.steps, cut))


def _swapped(terms: Sequence[Term], old: Term, new: Term) -> list[Term]:
    return [
        new if term is old else term._replace(parts=tuple(_swapped(term.parts, old, new)))
        for term in terms
    ]


def _check_terms(terms: Sequence[Term]) -> None:
    count = sum(not term.parts for term in walk(terms))
    limits.up_to(count, limits.TERMS, "The limit is {limit} terms in a roll; roll it in parts.")
