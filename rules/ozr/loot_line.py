"""Loot as a referee types it: "2d6x10c, Silver mitre (200c; dented) ||cursed||, 2 torches"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules import limits, notation
from rules.dice import Dice
from rules.ozr import gear, item_names, lists
from rules.ozr.adventurer import Item, Items
from rules.ozr.foes_line import NUMBER_WORDS
from rules.refusal import Refusal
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
_METALS = {"c": "Copper", "s": "Silver", "e": "Electrum", "p": "Platinum"}
# In "10 ft pole" the number counts nothing.
_UNIT = r"(?:ft|foot|feet|inch(?:es)?|yards?|m|metres?|meters?|lbs?|pounds?|handed|sided)\b"
_COUNTED = re.compile(rf"({_COUNT})(?: ?[x×])? (?!{_UNIT})(.+)", _FLAGS)
_UNREAD = re.compile(
    rf"(?<![\w(\[])\d*d\d|\d ?{_COIN}(?!\w)|^[-+]?[\d.,/–-]+(?: (?!{_UNIT})|$)|\|\|", _FLAGS
)
_SECRET = re.compile(r"\|\|(.*?)\|\|", re.DOTALL)
_JOINED = rf" (?:and|&|plus) (?=(?:{_COUNT})(?:\b|{_COIN}))"
# What is never parted comes first: a secret, brackets, and the comma of 1,000.
_PIECES = re.compile(
    rf"\|\|.*?\|\||\([^()]*\)|\[[^\[\]]*\]|\d,(?=\d{{3}}(?!\d))|([,;\n] *(?:and |& )?|{_JOINED})",
    _FLAGS | re.DOTALL,
)
_EXAMPLE = "write it like “30c, Silver mitre (200c), 2 torches”"


class Haul(NamedTuple):
    coins: int
    items: Items
    secrets: dict[str, str]  # the referee's, by the item's name
    rolls: list[str]


def read(dice: Dice, line: str) -> Haul:
    limits.at_most(len(line), limits.TEXT, "characters of loot", "post it in two parts")
    rolls: list[str] = []
    coins, items, secrets = 0, [], dict[str, str]()
    for part in _parts(line):
        text, secret = split_secret(part)
        found = _COINS.fullmatch(text) or _PURSE.fullmatch(text)
        if found and not secret:
            coins += _amount(dice, next(filter(None, found.groups())), rolls)
        elif found:
            raise Refusal("Coins cannot have a secret; put it after an item.")
        elif item := _item(dice, text, rolls):
            items.append(item)
            secrets |= {item.name: secret} if secret else {}
    limits.at_most(coins, limits.NUMBER, "coins", "give fewer")
    return Haul(coins, gear.restacked(items), secrets, rolls)


def check(line: str) -> None:
    """Refuse a line that could not be read, however its dice fell."""
    for dice in (lambda sides: 1), (lambda sides: sides):
        read(dice, line)


def reads_as_loot(text: str) -> bool:
    """Whether an entry of a table is itself a line of loot: it has coins, a worth or only wares."""
    try:
        haul = read(lambda sides: sides, text)
    except Refusal:
        return False
    valued = haul.coins or any(item.worth for item in haul.items)
    prose = any(re.search(r"[.!?] ", item.name) for item in haul.items) or text.isdecimal()
    wares = haul.items and all(lists.ware(item.name) for item in haul.items)
    return bool(valued or wares) and not prose


def from_gear(dice: Dice, carried: Sequence[Item]) -> Haul:
    """Foes' gear may be loot as it is typed, such as "2d6c" or "Signet ring (40c)"."""
    coins, items, secrets, rolls = 0, [], dict[str, str](), []
    for stack in carried:
        try:
            haul = read(dice, stack.name)
        except Refusal:
            name = stack.name.partition("||")[0].strip()
            haul = Haul(0, (replace(stack, name=name, quantity=1),) if name else (), {}, [])
        coins += haul.coins * stack.quantity
        for item in haul.items:
            number = min(item.quantity * stack.quantity, limits.NUMBER)
            items.append(replace(item, quantity=number, broken=stack.broken))
        secrets |= haul.secrets
        rolls += haul.rolls
    return Haul(min(coins, limits.NUMBER), gear.restacked(items), secrets, rolls)


def split_secret(text: str) -> tuple[str, str]:
    """What anyone may read, and the referee's part, which is marked as Discord marks spoilers."""
    told, secret = clean(_SECRET.sub(" ", text)), clean(" ".join(_SECRET.findall(text)))
    if "||" in told:
        raise Refusal("A secret is not closed; put || both before and after it.")
    limits.at_most(len(secret), limits.LINE, "characters in a secret", "shorten it")
    return told, secret


def _parts(line: str) -> list[str]:
    cuts = [each.span() for each in _PIECES.finditer(line) if each[1]]
    edges = [0, *(edge for cut in cuts for edge in cut), len(line)]
    parts = (line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if not (found := [text for part in parts if (text := clean(part).strip(" ."))]):
        raise Refusal(f"No loot was given; {_EXAMPLE}.")
    return found


def _item(dice: Dice, text: str, rolls: list[str]) -> Item | None:
    """Nothing, if its dice came to none."""
    name, number = text, 1
    if price := _BRACKETED.search(text) or _WORTH.search(text):
        name = clean(text[: price.start()] + text[price.end() :])
    if metal := _METAL.fullmatch(name):
        name, number = f"{_METALS[metal[2].lower()]} pieces", _amount(dice, metal[1], rolls)
    elif (counted := _COUNTED.fullmatch(name)) and not _is_days_of_food(name):
        name = counted[2]
        number = _WORDS.get(counted[1].lower()) or _amount(dice, counted[1], rolls)
    if not name or _UNREAD.search(item_names.counted(name)[0]):
        raise Refusal(f"I cannot read the loot “{shorten(text)}”; {_EXAMPLE}.")
    limits.at_most(len(name), limits.NAME, "characters in a name", "shorten the item's")
    if not number:
        return None
    item = gear.new_item(name[0].upper()[0] + name[1:], number)
    if listed := lists.ware(item.name):
        item = replace(item, name=listed.name)
    if not price:
        return item
    worth, note = _amount(dice, price[1], rolls), (price[3] or "").strip()
    if "total" in (price[2] or "").lower() or (price[2] or "").lower() == "in all":
        worth //= item.quantity
    limits.at_most(worth, limits.NUMBER, "coins of worth", "give less")
    limits.at_most(len(note), limits.LINE, "characters in a note", "shorten it")
    return replace(item, worth=worth, note=note)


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
    rolls.append(f"{typed}: rolled {', '.join(map(str, faces))} → {total:,}")
    return total
