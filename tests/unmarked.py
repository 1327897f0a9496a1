"""Finds English of ours in what was shown in the made-up language."""

import re
from functools import cache
from itertools import pairwise
from string import ascii_uppercase

from cogs.core.commands import described
from rules.gamebook import classes, printed
from rules.ozr.lists import WARES
from scripts.sentences import ROOT
from tests.direct import COMMANDS
from tests.made_up import COMMAND

_PHRASE = re.compile(r"[A-Za-z]+(?:(?: +|')[A-Za-z]+)*")
_OPTIONS = {name for each in COMMANDS.values() for name in described(each).options}
# Commands, options, files' names, dice, a text that was cut short, and the journal's dates.
_NO_WORDS = re.compile(
    rf"{COMMAND}|\b(?:(?:{'|'.join(_OPTIONS)}):(?:true|false)?|[\w-]+\.(?:json|md|csv|png|twee|pdf)\b"
    r")|(?<=.{24})[\w' ]{,99}…|\d*d[\dF%]\w*|@me|'s\b|\w+ [\d:]+ UTC"
)
_DOCSTRING = re.compile(r'""".*?"""', re.DOTALL)


def _phrases(text):
    return [each.split() for each in _PHRASE.findall(text)]


def _pieces(words):
    """The whole phrase, and each pair of words in it."""
    return [" ".join(each) for each in (words, *pairwise(words))]


class Source:
    def __init__(self, texts):
        phrases = _phrases("\n".join(texts).replace("\\n", "\n").replace("'s", "·"))
        self.words = {word.lower() for each in phrases for word in each}
        self.pieces = {piece for each in phrases for piece in _pieces(each)}


@cache
def _ours():
    files = (path for top in ("cogs", "rules", "data") for path in (ROOT / top).rglob("*.py"))
    code = (_DOCSTRING.sub("", each.read_text(encoding="utf-8")) for each in files)
    return Source(re.sub("{.*?}", "·", e) for each in code for e in re.findall('"(.*?)"', each))


@cache
def _theirs(typed):
    files = (ROOT / "data" / "content").rglob("*")
    shipped = [
        each.read_text(encoding="utf-8")
        for each in files
        if each.suffix in (".md", ".json", ".toml", ".twee")
        and each.parent.name not in ("help", "languages")
    ]
    gamebook = [
        *printed.COUNTERS,
        *printed.MARKS,
        "Hit",
        "Dex",
        "Wit",
        *re.findall("[A-Z]{3,}", " ".join([*typed, *shipped])),
    ]
    gamebook += described(COMMANDS["character edit"]).options  # which its refusals name
    shipped = [re.sub(COMMAND, "·", each) for each in shipped]
    # A hoard's "5 torches" are shown under the list's name for them.
    hoards = " ".join(each for each in shipped if "Treasure" in each).lower()
    shipped += [each.name for each in WARES if each.name.lower() in hoards]
    return Source([*typed, *shipped, *ascii_uppercase, *gamebook, repr(classes.CLASSES)])


def unmarked(text, typed=()):
    """The phrases that neither the shipped content nor what was typed accounts for.

    The content has most common words somewhere, so a phrase is also ours if our source has it,
    or two words of it in a row, and the content does not.
    """
    theirs, ours = _theirs(typed), _ours()
    return [
        " ".join(words)
        for words in _phrases(_NO_WORDS.sub("·", text))
        if any(each.lower() not in theirs.words for each in words)
        or any(each in ours.pieces and each not in theirs.pieces for each in _pieces(words))
    ]
