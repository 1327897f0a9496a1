"""Loot as a referee types it: "2d6x10c, Silver mitre (200c; dented) ||cursed||, 2 torches"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules import limits, notation
from rules.dice import Dice
from rules.language import later, tr
from rules.ozr import gear, item_names, lists
from rules.ozr.adventurer import Item, Items
from rules.ozr.foes_line import NUMBER_WORDS
from rules.ozr.monsters import Foe, number_of
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, barred, hidden, public, split_outside
from rules.tables.throws import throw
from rules.text import clean, shorten

_FLAGS = re.IGNORECASE | re.ASCII
_WHOLE = r"\d{1,3}(?:,\d{3})+|\d+"
_AMOUNT = rf"(?:\d*d(?:\d+|%)(?: ?[+-] ?\d+)?(?: ?[x×*] ?(?:{_WHOLE}))?|{_WHOLE})"
_COIN = r"(?:c|coins?|gp|gold(?: pieces?| coins?)?)\.?"
_PRICE = rf"({_AMOUNT}) ?{_COIN}(?: (each|apiece|total|in all|in total))?"
_WORDS = {word: number for word, number in NUMBER_WORDS.items() if word != "a pair of"}
_COUNT = rf"{_AMOUNT}|{'|'.join(_WORDS)}"

_COINS = re.compile(rf"({_AMOUNT}) ?{_COIN}|{_COIN}:? ({_AMOUNT})|({_AMOUNT})", _FLAGS)
_BRACKETED = re.compile(rf" ?[(\[](?:worth )?{_PRICE}(?:[,;:] ?([^()\[\]]*))?[)\]]", _FLAGS)
_WORTH = re.compile(rf"(?: worth| ?[:=–—]| -) {_PRICE}()$", _FLAGS)
_PURSE = re.compile(
    rf"(?:an? )?(?:purse|pouch|bag|sack) (?:of |with |holding |\()({_AMOUNT}) ?{_COIN}\)?", _FLAGS
)
_METAL = re.compile(rf"({_AMOUNT}) ?([csep])p\.?", _FLAGS)
_METALS = {
    "c": later("Copper pieces"),
    "s": later("Silver pieces"),
    "e": later("Electrum pieces"),
    "p": later("Platinum pieces"),
}
# In "10 ft pole" the number counts nothing.
_UNIT = r"(?:ft|foot|feet|inch(?:es)?|yards?|m|metres?|meters?|lbs?|pounds?|handed|sided)\b"
_COUNTED = re.compile(rf"({_COUNT})(?: ?[x×])? (?!{_UNIT})(.+)", _FLAGS)
_UNREAD = re.compile(
    rf"(?<![\w(\[])\d*d\d|\d ?{_COIN}(?!\w)|^[-+]?[\d.,/–-]+(?: (?!{_UNIT})|$)", _FLAGS
)
_JOINED = rf" (?:and|&|plus) (?=(?:{_COUNT})(?:\b|{_COIN}))"
# Things are not parted at the comma of 1,000, nor inside brackets.
_BETWEEN = re.compile(
    rf"(?!(?<=\d),\d{{3}}(?!\d))(?:[,;\n] *(?:and |& )?|{_JOINED})(?![^(\[]*[)\]])", _FLAGS
)
_EMPTY_BRACKETS = re.compile(r" ?\( ?\)| ?\[ ?\]")  # whose contents were secret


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
        if found := _COINS.fullmatch(text) or _PURSE.fullmatch(text):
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
        for part in split_outside(line, _BETWEEN)
    ]
    if any(text for text, _ in parts):
        return [(text, secret) for text, secret in parts if text or secret]
    if hidden(line):
        raise Refusal(tr("All of that loot is between || marks; leave outside them what is found."))
    raise Refusal(tr("No loot was given; write it like “30c, Silver mitre (200c), 2 torches”."))


def _item(dice: Dice, text: str, rolls: list[str]) -> Item | None:
    """None, if the dice for its number came to nothing."""
    name, number = text, 1
    if price := _BRACKETED.search(text) or _WORTH.search(text):
        name = clean(text[: price.start()] + text[price.end() :])
    if metal := _METAL.fullmatch(name):
        name, number = tr(_METALS[metal[2].lower()]), _amount(dice, metal[1], rolls)
    elif (counted := _COUNTED.fullmatch(name)) and not _is_days_of_food(name):
        name = counted[2]
        number = _WORDS.get(counted[1].lower()) or _amount(dice, counted[1], rolls)
    if not name or _UNREAD.search(item_names.counted(name)[0]):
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
    if listed := lists.ware(item.name):
        item = replace(item, name=listed.name)
    if not price:
        return item
    worth, note = _amount(dice, price[1], rolls), (price[3] or "").strip()
    odd_coins = 0
    if "total" in (price[2] or "").lower() or (price[2] or "").lower() == "in all":
        worth, odd_coins = divmod(worth, item.quantity)
    limits.up_to(worth, limits.NUMBER, "The limit is {limit} coins of worth; give less.")
    limits.up_to(len(note), limits.LINE, "The limit is {limit} characters in a note; shorten it.")
    return replace(item, worth=worth, odd_coins=odd_coins, note=note)


def _is_days_of_food(name: str) -> bool:
    """As in "3 days of rations", which an item's name already counts."""
    return bool(re.match(r"\w+ (?:day|week)", name, _FLAGS)) and item_names.counted(name)[0] != name


def _amount(dice: Dice, typed: str, rolls: list[str]) -> int:
    if (bare := typed.replace(",", "")).isdecimal():
        return int(bare)
    # Old modules mean the whole of "1d4+1x10" to be multiplied.
    thrown, *times = re.split(" ?[xX×*] ?", bare)
    _, faces, total = throw(dice, notation.read(thrown))
    total = max(total, 0) * (int(times[0]) if times else 1)
    shown = ", ".join(map(str, faces))
    rolls.append(tr("{dice}: rolled {faces} → {total}", dice=typed, faces=shown, total=total))
    return total
