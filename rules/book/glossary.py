"""StoryGlossary: what a book's items, tags and counters mean, and which of them are hidden."""

import re
from collections.abc import Iterator

from rules import limits
from rules.book import emphasis, twee
from rules.book.book import Fault, Term, key_of
from rules.book.marks import read_name
from rules.gamebook.hero import KARMA, MDI, PFS, SFKC, SHD, WARD, WCF1, WPN
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean, listed

_LINE = re.compile(r"(?:[-*•] )?(hidden )?(item|tag|counter)s?(?: ?: ?| )(.+)", re.I | re.ASCII)
_OF_THE_RULES = (KARMA, MDI, PFS, SFKC, SHD, WARD, WCF1, WPN, "XP", "VIGOR", "HIT", "DEX", "WIT")
_EXAMPLES = "“Item KEY: Cold iron.”", "“Counter Gold: Old coin.”", "“Hidden Tags: MET, SEEN”"


def read_glossary(section: twee.Section | None, faults: list[Fault]) -> tuple[Term, ...]:
    terms: dict[tuple[str, int], Term] = {}
    for number, line in section.numbered() if section else ():
        try:
            for term in _terms(number, clean(line)):
                if terms.setdefault((term.kind, key_of(term.name)), term) is not term:
                    raise Refusal(
                        tr(
                            "{name} is already in the glossary; keep one of the two.",
                            name=term.name,
                        )
                    )
                limits.up_to(
                    len(terms),
                    limits.GLOSSARY,
                    "The limit is {limit} names in a glossary; remove some.",
                )
        except Refusal as refusal:
            faults.append(Fault(number, str(refusal)))
            if len(terms) > limits.GLOSSARY:
                break
    return tuple(terms.values())[: limits.GLOSSARY]


def _terms(number: int, line: str) -> Iterator[Term]:
    if not line:
        return
    if not (found := _LINE.fullmatch(line)):
        raise Refusal(
            tr(
                "I cannot read this line of the glossary; write it like {examples}.",
                examples=listed(_EXAMPLES, "or"),
            )
        )
    hidden, word = bool(found[1]), found[2].lower()
    names, _, about = found[3].partition(":")
    limits.up_to(
        len(about), limits.LINE, "The limit is {limit} characters in a description; shorten it."
    )
    about = emphasis.unmarked(emphasis.marked(about.strip()))
    for name in map(read_name, names.rstrip(".,").split(",")):
        if hidden and (word == "item" or name.upper() in _OF_THE_RULES):
            raise Refusal(
                tr(
                    "{name} shows on the hero's sheet; hide a tag or a counter of your own.",
                    name=name,
                )
            )
        if about.lower().rstrip(".") == "hidden":
            raise Refusal(
                tr(
                    "That would describe {name} as “hidden”; write it like {examples}.",
                    name=name,
                    examples=listed(_EXAMPLES, "or"),
                )
            )
        yield Term(
            "Item" if word == "item" else "Tag" if word == "tag" else "Counter",
            name,
            "" if hidden else about,
            hidden,
            number,
        )
