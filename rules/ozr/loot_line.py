"""Loot as a referee types it: "2d6x10c, Silver mitre (200c; dented) ||cursed||, 2 torches"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules import limits, notation, vocabulary
from rules.dice import Dice
from rules.language import later, spoken, tr
from rules.ozr import gear, item_names, lists, money
from rules.ozr.adventurer import Item, Items
from rules.ozr.foes_line import NUMBER_WORDS
from rules.ozr.monsters import Foe, number_of
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, barred, hidden, public, split_outside
from rules.tables.throws import throw
from rules.text import clean, shorten
from rules.vocabulary import and_pattern, either, for_each_table, in_english_dice, known_as

_FLAGS = re.IGNORECASE | re.ASCII
_METALS = {
    "cp": later("Copper pieces"),
    "sp": later("Silver pieces"),
    "ep": later("Electrum pieces"),
    "pp": later("Platinum pieces"),
}
_EMPTY_BRACKETS = re.compile(r" ?\( ?\)| ?\[ ?\]")  # whose contents were secret


class _Grammar:
    """Its patterns, with every language's words."""

    def __init__(self) -> None:
        self.words = {**vocabulary.numbers(False), **NUMBER_WORDS}
        del self.words["a pair of"]
        # Silver comes last, as that is what "pp" means at a Portuguese table.
        metals = known_as("cp"), known_as("ep"), known_as("pp"), known_as("sp")
        self.metals = {word: each[0] for each in metals for word in each}
        self.total = known_as("total, in all, in total", sure=True)
        # "1.000" is a thousand only at a table that writes it so.
        self.thousands = rf"[,{re.escape(clean(spoken().table.number(10_000))[2])}]"

        d, coin = vocabulary.die_pattern(), money.pattern()
        whole = rf"\d{{1,3}}(?:{self.thousands}\d{{3}})+|\d+"
        amount = rf"(?:\d*{d}(?:\d+|%)(?: ?[+-] ?\d+)?(?: ?[x×*] ?(?:{whole}))?|{whole})"
        how = either(known_as("each, apiece", sure=True) + self.total)
        price = rf"({amount}) ?{coin}(?: ({how}))?"
        worth = either(known_as("worth", sure=True))
        count = rf"{amount}|{either(self.words)}"
        purse = rf"(?:{either(word for word, n in self.words.items() if n == 1)} )?"
        purse += either(known_as("purse, pouch, bag, sack"))
        holding = either(known_as("of, with, holding", sure=True))
        # In "10 ft pole" the number counts nothing.
        units = known_as(
            "ft, foot, feet, inch, inches, yard, yards, m, metre, metres, meter, meters, lb, lbs, "
            "pound, pounds, handed, sided"
        )
        unit = rf"{either(units)}(?u:\b)"
        joined = rf"(?:{and_pattern(sure=True)}|plus)"
        counted = rf"(?:{count}|{either(vocabulary.numbers(True))})(?:\b|{coin})"

        self.coins = re.compile(rf"({amount}) ?{coin}|{coin}:? ({amount})|({amount})", _FLAGS)
        self.bracketed = re.compile(
            rf" ?[(\[](?:{worth} )?{price}(?:[,;:] ?([^()\[\]]*))?[)\]]", _FLAGS
        )
        self.worth = re.compile(rf"(?: {worth}| ?[:=–—]| -) {price}()$", _FLAGS)
        self.purse = re.compile(rf"{purse} (?:{holding} |\()({amount}) ?{coin}\)?", _FLAGS)
        self.metal = re.compile(rf"({amount}) ?({either(self.metals)})\.?", _FLAGS)
        self.counted = re.compile(rf"({count})(?: ?[x×])? (?!{unit})(.+)", _FLAGS)
        self.unread = re.compile(
            rf"(?<![\w(\[])\d*{d}\d|\d ?{coin}(?u:(?!\w))|^[-+]?[\d.,/–-]+(?: (?!{unit})|$)", _FLAGS
        )
        # Things are not parted at the comma of 1,000, nor inside brackets.
        self.between = re.compile(
            rf"(?!(?<=\d),\d{{3}}(?!\d))(?:[,;\n] *(?:{and_pattern()} )?| {joined} (?={counted}))"
            r"(?![^(\[]*[)\]])",
            _FLAGS,
        )


_grammar = for_each_table(_Grammar)


class Haul(NamedTuple):
    coins: int
    items: Items
    secrets: Sequence[Secret] = ()  # of its items, whose `secret` counts these from 1
    rolls: Sequence[str] = ()
    asides: Sequence[Secret] = ()  # what was in bars after coins, or by itself


def read(dice: Dice, line: Barred) -> Haul:
    limits.up_to(
        len(line), limits.TEXT, "The limit is {limit} characters of loot; post it in two parts."
    )
    rolls: list[str] = []
    coins, items, secrets, asides = 0, [], list[Secret](), list[Secret]()
    for text, secret in _parts(line):
        if found := _grammar().coins.fullmatch(text) or _grammar().purse.fullmatch(text):
            coins += _amount(dice, next(filter(None, found.groups())), rolls)
            asides += [f"{text}: {secret}"] if secret else []
        elif not text:
            asides.append(secret)
        elif item := _item(dice, text, rolls):
            require_short(secret)
            items.append(replace(item, secret=number_of(secret, secrets)))
    limits.up_to(coins, limits.NUMBER, "The limit is {limit} coins; give fewer.")
    return Haul(coins, gear.restacked(items), secrets, rolls, asides)


def check(line: Barred) -> None:
    """Refuse a line that could not be read, however its dice fell."""
    for dice in (lambda sides: 1), (lambda sides: sides):
        read(dice, line)


def reads_as_loot(text: Barred) -> bool:
    """Whether an entry of a table is itself a line of loot: it has coins, a worth or only wares."""
    try:
        haul = read(lambda sides: sides, text)
    except Refusal:
        return False
    valued = haul.coins or gear.worth_of(haul.items)
    prose = any(re.search(r"[.!?] ", item.name) for item in haul.items) or public(text).isdecimal()
    wares = haul.items and all(lists.ware(item.name) for item in haul.items)
    return bool(valued or wares) and not prose


def from_gear(dice: Dice, foes: Sequence[Foe]) -> Haul:
    """Foes' gear may be loot as it is typed, such as "2d6c" or "Signet ring (40c)"."""
    coins, items, rolls = 0, [], list[str]()
    secrets, asides = list[Secret](), list[Secret]()
    for stack, kept in ((item, foe.secret_of(item)) for foe in foes for item in foe.items):
        haul = _as_loot(dice, barred(stack.name, kept), stack.protects)
        coins += haul.coins * stack.quantity
        for item in haul.items:
            number, odd_coins = (
                min(each * stack.quantity, limits.NUMBER)
                for each in (item.quantity, item.odd_coins)
            )
            secret = number_of(haul.secrets[item.secret - 1], secrets) if item.secret else 0
            item = replace(item, quantity=number, odd_coins=odd_coins, secret=secret)
            items.append(replace(item, broken=stack.broken))
        rolls += haul.rolls
        asides += haul.asides
    return Haul(min(coins, limits.NUMBER), gear.restacked(items), secrets, rolls, asides)


def _as_loot(dice: Dice, written: Barred, protects: bool) -> Haul:
    """A piece of gear that is no line of loot is one thing of that name."""
    try:
        return read(dice, written)
    except Refusal:
        name = public(written)
        one = (Item(name, protects=protects, secret=1),) if name else ()
        return Haul(0, one, [hidden(written)])


def require_short(secret: Secret) -> None:
    limits.up_to(
        len(secret), limits.LINE, "The limit is {limit} characters in a secret; shorten it."
    )


def _parts(line: Barred) -> list[tuple[str, Secret]]:
    """Each thing as players read it, and its secret."""
    parts = [
        (_EMPTY_BRACKETS.sub("", clean(public(part))).strip(" ."), clean(hidden(part)))
        for part in split_outside(line, _grammar().between)
    ]
    if any(text for text, _ in parts):
        return [(text, secret) for text, secret in parts if text or secret]
    if hidden(line):
        raise Refusal(tr("All of that loot is between || marks; leave outside them what is found."))
    raise Refusal(tr("No loot was given; write it like “30c, Silver mitre (200c), 2 torches”."))


def _item(dice: Dice, text: str, rolls: list[str]) -> Item | None:
    """None, if the dice for its number came to nothing."""
    name, number, grammar = text, 1, _grammar()
    if price := grammar.bracketed.search(text) or grammar.worth.search(text):
        name = clean(text[: price.start()] + text[price.end() :])
    if metal := grammar.metal.fullmatch(name):
        name = spoken().table.sentence(_METALS[grammar.metals.get(metal[2].lower(), "sp")])
        number = _amount(dice, metal[1], rolls)
    elif (counted := grammar.counted.fullmatch(name)) and not _is_days_of_food(name):
        name = counted[2]
        number = grammar.words.get(counted[1].lower()) or _amount(dice, counted[1], rolls)
    if not name or grammar.unread.search(item_names.counted(name)[0]):
        raise Refusal(
            tr(
                "I cannot read the loot “{text}”; "
                "write it like “30c, Silver mitre (200c), 2 torches”.",
                text=shorten(text),
            )
        )
    limits.up_to(
        len(name), limits.NAME, "The limit is {limit} characters in a name; shorten the item's."
    )
    if not number:
        return None
    item = gear.new_item(name[0].upper()[0] + name[1:], number)
    item = replace(item, name=lists.as_listed(item.name))
    if not price:
        return item
    worth, note = _amount(dice, price[1], rolls), (price[3] or "").strip()
    odd_coins = 0
    if (price[2] or "").lower() in grammar.total:
        worth, odd_coins = divmod(worth, item.quantity)
    limits.up_to(worth, limits.NUMBER, "The limit is {limit} coins of worth; give less.")
    limits.up_to(len(note), limits.LINE, "The limit is {limit} characters in a note; shorten it.")
    return replace(item, worth=worth, odd_coins=odd_coins, note=note)


def _is_days_of_food(name: str) -> bool:
    """As in "3 days of rations", which an item's name already counts."""
    return item_names.starts_with_days(name) and item_names.counted(name)[0] != name


def _amount(dice: Dice, typed: str, rolls: list[str]) -> int:
    if (bare := re.sub(rf"(?<=\d){_grammar().thousands}(?=\d)", "", typed)).isdecimal():
        return int(bare)
    # Old modules mean the whole of "1d4+1x10" to be multiplied.
    thrown, *times = re.split(" ?[xX×*] ?", bare)
    _, faces, total = throw(dice, notation.read(in_english_dice(thrown)))
    total = max(total, 0) * (int(times[0]) if times else 1)
    shown = ", ".join(map(str, faces))
    rolls.append(tr("{dice}: rolled {faces} → {total}", dice=typed, faces=shown, total=total))
    return total
