"""Telling a comment from notation that was not read."""

import re
from collections.abc import Sequence

from rules.notation.modifiers import CUT_IN_WORDS, REROLL_IN_WORDS
from rules.notation.scanner import ADVANTAGE, COMPARISON, DICE, WORD_END
from rules.notation.terms import Term

_START = r"(?<![^\W_])(?<!['’])"
_NUMBER = r"\d(?!\d*(?:st|nd|rd|th)\b)"
_UNNAMED = re.compile(r"\?P<\w+>")
_LETTERS = "k[hlm]?|[dp][hl]?|i?e|i|i?rg?|r[roa][hl]?|tl?|ds|c[sf]|f|b|s[ad]?|m[ia][nx]?|adv|dis|ex"
# Other bots' names for the dice of particular games.
_GAMES = r"gbs?|cp[rd]|hs[nkh]|fitd|mnm|wng|ww|fudge|(?:aliens|wfrp|wwc|hsk|fitd)\d+"

# Plain words may start like these, so they count only next to the dice.
_AT_FIRST = re.compile(
    rf"""[ ,;.(\[-]*(?:
        [+*/^<>=≥≤≠%&|\\~)}}\]{{] | !(?!$) | \d[\d .,)\]]*$ | [^\w\s]*[²³¹½¼¾⁰-⁹]
      | (?:(?:{_LETTERS})[<>=]?\d+)+(?:{_LETTERS})?{WORD_END}
      | (?:{_GAMES}|k[hl]|d[hl]|explod(?:ing|es?)){WORD_END}
      | (?:[deiklprtx]|alien|halved?|half|doubled?|tripled?|twice|thrice)\ *(?:$|[-+*/]\ *\d)
      | [a-z]\ [a-z]\d
      | (?:min|max|minimum|maximum|mod|modifier|bonus|add|subtract|less|count|re-?roll)\ \d
      | (?:plus|minus|times)\ (?:one|two|three|four|five|six|seven|eight|nine|ten)\b
      | (?!(?:dis)?advantage|disadv\b)(?:(?:dis)?adv[aent]*[gj]|dis+adv)  # misspelt
      | round(?:ed|ing)?\ up
    )
    | \ *[-(]\ ?(?:{_NUMBER}|[-+]|\((?![^\W\d]{{2}})|$) | [,.:]\d | \ *:\ *[+-]?\ ?\d+$
    | \ *;\ *[a-z]*\d\w*\ *(?:$|;)
    | (?!\?|(?:[gscxh]p|ft)\b|[\u2e80-\ud7af])[^ ,;.:\#-]""",
    re.VERBOSE,
)
_ANYWHERE = re.compile(
    _UNNAMED.sub(
        "?:",
        rf"{_START}{DICE}|(?:[+*]|{COMPARISON}|(?<!\w)[/-]) ?{_NUMBER}|{_START}x ?\d+{WORD_END}"
        rf"|{_START}(?:plus|minus|times|divided by) \d"
        rf"|{_START}(?:k[hl]?|d[hl]|r[ro]|ie|adv|dis)\d+{WORD_END}|{_START}k[hl]$"
        rf"|{_START}{REROLL_IN_WORDS}",
    )
)
_OF_SEVERAL = re.compile(
    _UNNAMED.sub(
        "?:",
        rf"{_START}{CUT_IN_WORDS}|{_START}(?:keep|drop|best|worst|top) \d|highest|lowest"
        rf"|{_START}(?:tl?|i?rg?|e|m[ia])\d+{WORD_END}"
        r"|\d(?:\+| or (?:more|higher|less|lower))(?!\w)|\bsuccess(?:es)? (?:on|at|over) \d",
    )
)
_CUT_AT_LAST = re.compile(rf"{_START}{CUT_IN_WORDS}\W*$")
_TARGET = re.compile(rf"{_START}(?:target|tn|threshold) ?\d+$")
_ADVANTAGE = re.compile(rf"{_START}{ADVANTAGE}")
_MARK = re.compile(r" *(?:#|//|:(?!\d| *[+-]? ?\d+$))| +!(?![!<>=]|[a-z]{0,2}\d| *[-+*/] ?\d)")
_AFTER_A_COUNT = re.compile(rf" [bcf]{WORD_END}")


def is_marked(tail: str) -> bool:
    """Whether the writer has said that this is a comment."""
    return bool(_MARK.match(tail))


def unmarked(typed: str, tail: str) -> str:
    """A comment as it was typed, without what set it off. `tail` is its plain form."""
    mark = _MARK.match(tail)
    return typed[mark.end() if mark else 0 :].lstrip("#:,;.-–— ").strip()


def stray(tail: str, dice: Sequence[Term]) -> int | None:
    """Where the text after some `dice` first looks like notation, if it does."""
    counted = any(pool.scores for pool in dice)
    if not tail.strip(" ,;."):
        return None
    # "1d10 wit" is another bot's shorthand. After other dice, "wit" is a comment.
    d10 = [(pool.number, pool.sides) for pool in dice] == [(1, 10)]
    wit = d10 and re.match(r" wit *(?:$|[-+])", tail)
    if _AT_FIRST.match(tail) or wit or (counted and _AFTER_A_COUNT.match(tail)):
        return 0
    # Once dice are kept or counted, such words only describe that.
    most = 0 if counted or any(pool.is_cut for pool in dice) else sum(p.number for p in dice)
    patterns = [_ANYWHERE, _CUT_AT_LAST, _OF_SEVERAL, _TARGET][: most + 1]
    return min((found.start() for each in patterns if (found := each.search(tail))), default=None)


def advantage_in(tail: str) -> re.Match[str] | None:
    return _ADVANTAGE.search(tail)
