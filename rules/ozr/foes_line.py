"""Foes as a referee types them: "3 redcaps, ogre 4hd", "1d4 wolves and a witch"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules import limits, notation
from rules.dice import Dice
from rules.ozr.monsters import Monster, with_hit_dice
from rules.refusal import Refusal
from rules.text import find, fold, matches, shorten, singulars

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_WORDS = {"a": 1, "an": 1} | {
    word: at for at, word in enumerate([*_NUMBERS, "eleven", "twelve"], 1)
}
_COUNT = re.compile(
    rf"(?:(\d*d\d+(?: ?[+-] ?\d+)?|-?\d+)(?: ?[x×])?|({'|'.join(_WORDS)}))(?: |$)", re.I | re.A
)
_TIMES = re.compile(r" \(?[x×] ?(\d+)\)?$", re.I | re.A)
_HIT_DICE = re.compile(
    r"(?:^|[ (]+)(?:(\d+) ?(?:hd|hit dic?e|traits?)|hd:? ?(\d+))(?: each)?\)?(?= |$)", re.I | re.A
)
_AND = re.compile(r"(?:^| )(?:and|&) |(?<!\d) \+ ", re.I)
_EXAMPLE = "write them like “3 redcaps, ogre 4hd”"


class Band(NamedTuple):
    number: str  # dice notation
    name: str
    hit_dice: int | None


def muster(
    dice: Dice, line: str, prepared: Sequence[Monster], shipped: Sequence[Monster]
) -> list[Monster]:
    """One monster for each foe that a line names. An unknown foe has one trait unless told."""
    known = {fold(monster.name): monster for monster in (*shipped, *prepared)}
    bands = read_bands(line, set(known))
    named = {fold(spelling) for band in bands for spelling in _spellings(band.name)}
    # Only the referee's own are found by a prefix, or "red" could never be anything but a redcap.
    others = [monster for monster in prepared if fold(monster.name) not in named]
    foes: list[Monster] = []
    for band in bands:
        number = max(notation.roll(dice, notation.read(band.number))[0].total, 1)
        limits.at_most(len(foes) + number, limits.FOES, "foes in an encounter", "bring fewer")
        monster = _identify(band, known, others)
        if band.hit_dice is not None:
            monster = replace(monster, traits=with_hit_dice(monster.traits, band.hit_dice))
        foes += [monster] * number
    return foes


def reads_as_foes(text: str, known: Sequence[Monster]) -> bool:
    """Whether an entry of a table, such as "2 wolves", is itself a line of foes."""
    names = {fold(monster.name) for monster in known}
    try:
        bands = read_bands(text, names)
    except Refusal:
        return False
    return all(
        any(fold(spelling) in names for spelling in _spellings(band.name))
        or ((band.number != "1" or band.hit_dice is not None) and band.name.count(" ") < 2)
        for band in bands
    )


def read_bands(line: str, known: set[str]) -> list[Band]:
    """`known` holds folded names, which are taken whole even if they hold "and" or a number."""
    bands = []
    for part in [line] if fold(line) in known else re.split("[,;]", line):
        for text in [part] if fold(part.strip()) in known else _AND.split(part.strip()):
            if text := text.strip(" ."):
                bands.append(Band("1", text, None) if fold(text) in known else _band(text))
    if not bands:
        raise Refusal(f"No foes were given; {_EXAMPLE}.")
    return bands


def _band(text: str) -> Band:
    name, number, hit_dice = text, "1", None
    if found := _HIT_DICE.search(name):
        hit_dice = int((found[1] or found[2]).lstrip("0")[:3] or 0)
        name = (name[: found.start()] + name[found.end() :]).strip()
    if found := _COUNT.match(name):
        number, name = found[1] or str(_WORDS[found[2].lower()]), name[found.end() :]
    elif found := _TIMES.search(name):
        number, name = found[1], name[: found.start()]
    if not name.strip() or number.startswith("-") or not number.strip("0"):
        raise Refusal(f"I cannot read the foes “{shorten(text)}”; {_EXAMPLE}.")
    notation.read(number)
    limits.at_most(len(name), limits.NAME, "characters in a name", "shorten the foe's")
    return Band(number, name.strip(), hit_dice)


def _spellings(name: str) -> list[str]:
    return [name, *singulars(name)]


def _identify(band: Band, known: dict[str, Monster], others: Sequence[Monster]) -> Monster:
    for spelling in _spellings(band.name):
        if monster := known.get(fold(spelling)):
            return monster
    if band.hit_dice is None and matches(band.name, others, _name):
        return find(band.name, others, "", _name)
    name = band.name if band.number == "1" else [*singulars(band.name), band.name][0]
    return Monster((name[0].upper() + name[1:])[: limits.NAME])


def _name(monster: Monster) -> str:
    return monster.name
