"""Foes as a referee types them: "3 redcaps, ogre 4hd", "1d4 wolves and a witch"."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules import limits, notation, vocabulary
from rules.dice import Dice
from rules.language import tr
from rules.ozr import foe_names, hit_dice
from rules.ozr.monsters import Monster, with_hit_dice
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, barred, hidden, public, raw, split_outside
from rules.text import find, fold, matches, numbers_to, shorten
from rules.vocabulary import and_pattern, either, for_each_table, in_english_dice, known_as

NUMBER_WORDS = (
    {"a pair of": 2, "a couple of": 2, "half a dozen": 6, "a dozen": 12, "two dozen": 24}
    | numbers_to(20)
    | {"a": 1, "an": 1}
)
_FLAGS = re.IGNORECASE | re.ASCII
_PARTS_OF_A_NAME = 5
_COMMON_DICE = 4, 6, 8, 10, 12, 20


class _Grammar:
    """Its patterns, with every language's words."""

    def __init__(self) -> None:
        self.words = {**vocabulary.numbers(False), **NUMBER_WORDS}
        d, to = vocabulary.die_pattern(), rf"(?:[-–—]|{either(known_as('to', sure=True))})"
        rolled = rf"\d*{d}\d+(?: ?[+-] ?\d+)?|\d{{1,4}} ?{to} ?\d{{1,4}}"
        number = rf"{rolled}|-?\d+"
        short = either(known_as("hd"))
        hd = rf"{short}|{either(known_as('hit die, hit dice'))}"
        traits, level = either(known_as("trait, traits")), either(known_as("level, lvl"))
        strength = (
            rf"(?:({hit_dice.NOTATION}) ?(?:{hd}|{traits})"
            rf"|(?:{hd}|{level}):? ?({hit_dice.NOTATION})(?: [+-] \d+(?! \w))?)"
            rf"(?: {either(known_as('each, apiece', sure=True))})?"
        )
        # Before a number, even "e" and "y" can only mean "and".
        counted = rf"(?=\d|{either(vocabulary.numbers(True))} )"
        joined = rf"(?:{and_pattern()} |{and_pattern(sure=True)} {counted})"
        separator = rf"(?:[,;] *{joined}?|(?:^| ){joined}|(?<!\d) \+ )"

        self.range = re.compile(rf"(\d{{1,4}}) ?{to} ?(\d{{1,4}})", _FLAGS)
        self.before = re.compile(
            rf"(?:({number})(?: ?[x×])?|({either(self.words)}))(?: |$)", _FLAGS
        )
        self.after = re.compile(
            rf"(?: [x×] ?| ?× ?|: )({number})$| ({rolled})$|(?<=[^aisu]s) (\d+)$"
            rf"| ?[(\[](?:[x×] ?)?({number})[)\]]",
            _FLAGS,
        )
        self.hit_dice = re.compile(
            rf"(?:^|,? |(?<=[(\[])){strength}(?:(?=[ )\]]|$)|[,;] ?)", _FLAGS
        )
        self.separator = re.compile(separator, _FLAGS)
        # Foes are not parted inside brackets, nor from their hit dice.
        self.between = re.compile(rf"{separator}(?![^(\[]*[)\]])", _FLAGS)
        self.only_number = re.compile(number, _FLAGS)
        self.only_strength = re.compile(strength, _FLAGS)
        self.unread = re.compile(
            rf"(?<!\w)\d*{d}\d|\+ ?\d|\bhd\b|\d ?(?:hd|{short}\b)|^[\d/+\-–—]+ "
            rf"|^{either(known_as('or'))} ",
            re.IGNORECASE,
        )


_grammar = for_each_table(_Grammar)


class Band(NamedTuple):
    number: str  # dice notation, or a range
    name: str
    hit_dice: int | None
    secret: Secret = ""


def muster(
    dice: Dice, line: Barred, prepared: Sequence[Monster], shipped: Sequence[Monster]
) -> list[Monster]:
    """One monster for each foe that a line names. An unknown foe has one trait unless told."""
    return [monster for monster, _ in muster_with_secrets(dice, line, prepared, shipped)]


def muster_with_secrets(
    dice: Dice, line: Barred, prepared: Sequence[Monster], shipped: Sequence[Monster]
) -> list[tuple[Monster, Secret]]:
    """The same, each with what the line has in bars for it."""
    known = _by_name([*shipped, *prepared])
    bands = read_bands(line, known)
    named = {fold(spelling) for band in bands for spelling in _spellings(band.name)}
    # Only the referee's own are found by a prefix, or "red" would always mean the shipped Redcap.
    others = {fold(each.name): each for each in prepared if fold(each.name) not in named}
    foes: list[tuple[Monster, Secret]] = []
    for band in bands:
        number = max(_how_many(dice, band.number), 1)
        limits.up_to(
            len(foes) + number,
            limits.FOES,
            "The limit is {limit} foes in an encounter; bring fewer.",
        )
        monster = _identify(band, known, others)
        if band.hit_dice is not None:
            monster = replace(monster, traits=with_hit_dice(monster.traits, band.hit_dice))
        foes += [(monster, band.secret)] * number
    return foes


def reads_as_foes(text: Barred, known: Sequence[Monster]) -> bool:
    """Whether an entry of a table, such as "2 wolves", is itself a line of foes."""
    names = _by_name(known)
    try:
        bands = read_bands(text, names)
    except Refusal:
        return False
    return all(
        _is_known(band.name, names)
        or ((band.number != "1" or band.hit_dice is not None) and band.name.count(" ") < 2)
        for band in bands
    )


def read_bands(line: Barred, known: Container[str]) -> list[Band]:
    """`known` holds folded names, taken whole even if they hold a comma, "and" or a number."""
    if fold(public(line)) in known:
        return [Band("1", public(line), None, hidden(line))]
    written = _pieces(line)
    pieces = [each if at % 2 else _shown(each) for at, each in enumerate(written)]
    bands: list[Band] = []
    stray: list[Secret] = []  # in bars by themselves, so they go with the first foes
    while pieces:
        length = _first_band(pieces, known)
        text, secret = "".join(pieces[:length]).strip(" ."), hidden("".join(written[:length]))
        if text:
            bands.append(_with_secret(text, secret, known))
            limits.up_to(
                len(bands), limits.FOES, "The limit is {limit} foes in an encounter; bring fewer."
            )
        elif secret:
            stray.append(secret)
        del pieces[: length + 1], written[: length + 1]
    if not bands and stray:
        raise Refusal(
            tr("All of those foes are between || marks; leave outside them what is seen.")
        )
    if not bands:
        raise Refusal(tr("No foes were given; write them like “3 redcaps, ogre 4hd”."))
    bands[0] = bands[0]._replace(secret="; ".join(filter(None, [bands[0].secret, *stray])))
    return bands


def _pieces(line: Barred) -> list[str]:
    """A part, the separator after it, the next part, and so on. Parts still hold their bars."""
    pieces: list[str] = []
    at = 0
    for part in split_outside(line, _grammar().between):
        separator = _grammar().separator.match(raw(line), at + len(part))
        pieces += [raw(part), separator[0] if separator else ""]
        at += len(part) + len(pieces[-1])
    return pieces[:-1]


def _shown(part: Barred) -> str:
    return re.sub(r" ?(\( ?\)|\[ ?\])", "", public(part))


def _with_secret(text: str, secret: Secret, known: Container[str]) -> Band:
    """Hit dice or a number count even in bars, as in "ogre ||4hd||" and "||1d4|| wolves"."""
    band, figure = _band(text, known), raw(secret)
    if band.hit_dice is None and _grammar().only_strength.fullmatch(figure):
        return _band(f"{text} {figure}", known)
    if _grammar().only_number.fullmatch(figure) and _counted(text, None).name == text:
        return _band(f"{figure} {text}", known)
    return band._replace(secret=secret)


def _first_band(pieces: list[str], known: Container[str]) -> int:
    """How many pieces belong together: a known name such as "Ant, Giant", then any hit dice."""
    if not pieces[0].strip():
        return 1
    longer = range(min(2 * _PARTS_OF_A_NAME - 1, len(pieces)), 1, -2)
    runs = ((n, "".join(pieces[:n]).strip(" .")) for n in longer)
    length = next((n for n, text in runs if _is_known(_parts(text, known).name, known)), 1)
    following = "".join(pieces[length + 1 : length + 2]).strip(" .")
    return length + 2 if _grammar().only_strength.fullmatch(following) else length


def _band(text: str, known: Container[str]) -> Band:
    band = _parts(text, known)
    unread = _grammar().unread.search(band.name) and not _is_known(band.name, known)
    ends = _grammar().range.fullmatch(band.number)
    backwards = ends and not 0 < int(ends[1]) <= int(ends[2])
    if not band.name or unread or backwards or re.match("-|0+$", band.number):
        raise Refusal(
            tr(
                "I cannot read the foes “{text}”; write them like “3 redcaps, ogre 4hd”.",
                text=shorten(text),
            )
        )
    if not ends:
        notation.read(band.number)
    limits.up_to(
        len(band.name), limits.NAME, "The limit is {limit} characters in a name; shorten the foe's."
    )
    return band


def _parts(text: str, known: Container[str]) -> Band:
    if fold(text) in known:
        return Band("1", text, None)
    if (counted := _counted(text, None)).name != text and _is_known(counted.name, known):
        return counted
    if not (found := _grammar().hit_dice.search(text)):
        return counted
    rest = re.sub(r" ?(\(\)|\[\])", "", text[: found.start()] + text[found.end() :]).strip()
    strength = hit_dice.read(found[1] or found[2])
    return Band("1", rest, strength) if fold(rest) in known else _counted(rest, strength)


def _counted(text: str, strength: int | None) -> Band:
    if found := _grammar().before.match(text):
        number = found[1] or str(_grammar().words.get(found[2].lower(), 1))
        return Band(in_english_dice(number), text[found.end() :].strip(), strength)
    if found := _grammar().after.search(text):
        name = text[: found.start()] + text[found.end() :]
        return Band(in_english_dice(next(filter(None, found.groups()))), name.strip(), strength)
    return Band("1", text, strength)


def _how_many(dice: Dice, number: str) -> int:
    """Old modules write 2-8 for 2d4. A range that no common dice give is rolled evenly."""
    if not (ends := _grammar().range.fullmatch(number)):
        return notation.roll(dice, notation.read(number))[0].total
    low, high = int(ends[1]), int(ends[2])
    limits.up_to(low, limits.FOES, "The limit is {limit} foes in an encounter; bring fewer.")
    if high / low in _COMMON_DICE:
        return sum(dice(high // low) for _ in range(low))
    return low if low == high else low - 1 + dice(high - low + 1)


def _by_name(monsters: Sequence[Monster]) -> dict[str, Monster]:
    """The last of a name wins. "Ant, Giant*" is also known as "Ant, Giant" and "giant ant"."""
    known: dict[str, Monster] = {}
    for monster in monsters:
        bare = public(monster.name).partition(" (")[0].replace("*", "")
        kind, _, sort = bare.partition(", ")
        for name in bare, f"{sort} {kind}" if sort else bare:
            known.setdefault(fold(name), monster)
    return known | {fold(name): e for e in monsters for name in (public(e.name), e.name)}


def _spellings(name: str) -> list[str]:
    return [name, *foe_names.possible(name)]


def _is_known(name: str, known: Container[str]) -> bool:
    return len(name) <= limits.NAME + 2 and any(fold(each) in known for each in _spellings(name))


def _identify(band: Band, known: dict[str, Monster], others: dict[str, Monster]) -> Monster:
    for spelling in raw(barred(band.name, band.secret)), *_spellings(band.name):
        if monster := known.get(fold(spelling)):
            return monster
    start = fold(band.name)
    near = [monster for name, monster in others.items() if name.startswith(start)]
    if band.hit_dice is None and matches(band.name, near, _name):
        return find(band.name, near, "", _name)
    name = band.name if band.number == "1" else foe_names.single(band.name)
    return Monster((name[0].upper() + name[1:])[: limits.NAME])


def _name(monster: Monster) -> str:
    return monster.name
