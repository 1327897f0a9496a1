"""What an item is, going by its name. English puts the thing itself last: "Sword oil" is oil."""

import re
import unicodedata

from rules import vocabulary
from rules.ozr import foreign_items
from rules.ozr.foreign_items import Sort
from rules.text import fold, numbers_to, singulars
from rules.vocabulary import either, for_each_table, known_as

PROTECTING = ("weapon", "armour", "shield")

# A name of two words is written as one, and matches with or without its space or hyphen.
_NOUNS: dict[Sort, str] = {
    "weapon": """
        weapon sword blade rapier sabre saber scimitar cutlass falchion claymore katana gladius
        wakizashi estoc epee zweihander flamberge khopesh machete dagger dirk stiletto poniard
        knife kukri kris seax tanto maingauche cleaver sickle scythe axe ax handax battleax
        greatax hatchet tomahawk adze club greatclub warclub cudgel bludgeon truncheon blackjack
        cosh shillelagh mace morningstar flail maul hammer warpick nunchaku knuckleduster
        brassknuckles cestus staff quarterstaff longstaff stave spear javelin lance pike trident
        harpoon pitchfork polearm halberd glaive guisarme bardiche voulge partisan ranseur
        billhook naginata bow longbow shortbow greatbow warbow crossbow arbalest sling slingshot
        blowgun blowpipe dart shuriken throwingstar boomerang bolas whip bullwhip pistol musket
        rifle arquebus blunderbuss flintlock revolver shotgun
    """,
    "armour": """
        armour armor mail maille chainmail platemail scalemail ringmail splintmail hauberk
        haubergeon byrnie chainshirt mailshirt mailcoat breastplate chestplate cuirass corselet
        halfplate fullplate fieldplate brigandine gambeson aketon lamellar jerkin buffcoat
        paddedjack studdedleather boiledleather leathers gorget pauldron vambrace bracer greave
        gauntlet helm helmet greathelm bascinet sallet barbute armet morion burgonet kettlehat
        coif steelcap ironcap steelplate dwarvenplate elvenchain
    """,
    "shield": "shield buckler targe pavise scutum aspis",
    "food": """
        ration food foodstuff provision victual vittles meal hardtack pemmican jerky waybread
        bread flatbread loaf biscuit oatcake bannock cheese meat sausage salami bacon ham pork
        beef mutton venison driedfish saltfish saltedfish smokedfish fruit apple nuts
        porridge stew pie pasty trailmix
    """,
    "light": "torch lantern lamp candle rushlight taper glowstick sunrod lanthorn",
}
_SORTS = {noun: sort for sort, nouns in _NOUNS.items() for noun in nouns.split()}
# These also count at the end of a word, as in "broadsword". "Bow" does not: see "rainbow".
_ENDINGS = ("sword", "blade", "knife", "axe", "hammer", "spear", "shield", "lantern")
# Armour only as a whole name: "Plate" is, but "Silver plate" is not.
_ARMOUR_ALONE = frozenset(["plate", "leather", "padded", "splint", "banded"])
# After one of these, the thing itself follows "of", as in "Suit of mail".
_MEASURES = """
    suit coat shirt set pair brace bundle pack packet parcel bag sack pouch box basket tin
    day week worth piece chunk hunk slab strip wheel wedge loaf haunch leg string
"""
_NOT_REAL = "toy model miniature paper fake ship's"
# Food is eaten unasked, a day at a time, so any doubt or bulk leaves it in the pack.
_NOT_FOR_SUPPER = """
    poison poisoned poisonous rotten rotting spoiled spoilt mouldy moldy rancid cursed magic
    magical enchanted gold golden silver wax wooden stone bone animal dog cat horse mule pet
    whole side lbs pounds
"""
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?<!\S)(?:[-+−x×] ?\d+|\d*d\d+)\b")
_CLAUSE = re.compile(r"[,;:(/&]| [-–—] | (?:with|and|or|from|in|on|named|called) ")
_WORD = re.compile(r"[^\W\d_]+(?:'s)?")

_TIMES = re.compile(r"(?: x| ?×) ?([1-9]\d{0,5})$")
_BRACKETED = re.compile(r" ?\([x×]?([1-9]\d{0,2})\)$")
_IN_WORDS = {"a": 1} | numbers_to(10)


@for_each_table
def sort_of(name: str) -> Sort:
    name = unicodedata.normalize("NFC", name)
    bare = _ASIDE.sub(" ", name.lower().replace("’", "'"))
    thing, *owners = re.split(" of | for ", _CLAUSE.split(bare)[0])
    sort = _in_english(thing, [*owners])
    if sort == "gear" or foreign_items.misleads(thing):
        sort = foreign_items.sort_of(
            thing, name.lower(), lambda word: _in_english(word, []) != "gear"
        )
        sort = "gear" if sort == "food" and owners else sort
    if sort == "food" and (
        _among(_WORD.findall(name.lower()), _NOT_FOR_SUPPER)
        or foreign_items.is_inedible(name.lower())
    ):
        return "gear"
    return sort


def _in_english(thing: str, owners: list[str]) -> Sort:
    words = _WORD.findall(thing)
    while owners and words and _among(_forms(words[-1]), _MEASURES):
        words = _WORD.findall(owners.pop(0))
    if not words or _among(words, _NOT_REAL):
        return "gear"
    if len(words) == 1 and words[0] in _ARMOUR_ALONE and not owners:
        return "armour"
    nouns = [*_forms("".join(words[-2:])), *_forms(words[-1])]
    endings = [ending for ending in _ENDINGS for noun in _forms(words[-1]) if noun.endswith(ending)]
    sort: Sort = next((_SORTS[noun] for noun in (*nouns, *endings) if noun in _SORTS), "gear")
    return "gear" if sort == "food" and owners else sort


def counted(name: str) -> tuple[str, int]:
    """Take the number out of "Arrows ×20", "Torches (6)" or "Iron rations (7 days)"."""
    sort = sort_of(name)
    if found := _TIMES.search(name) or (sort != "gear" and _BRACKETED.search(name)):
        rest, number = name[: found.start()], int(found[1])
    elif sort == "food" and (found := _days().search(name)):
        rest = name[: found.start()] + name[found.end() :]
        rest = re.sub(r",? *(?=\))", "", rest).replace("(, ", "(").replace("()", "")
        number = int(found[1]) if found[1].isdecimal() else _in_words().get(found[1].casefold(), 1)
        number *= 7 if found["week"] else 1
    else:
        return name, 1
    rest = " ".join(rest.strip(" ,:-").split())
    return (rest, number) if rest else (name, 1)


def starts_with_days(name: str) -> bool:
    """As in "3 days of rations"."""
    return bool((found := _days().match(name)) and not found["use"])


@for_each_table
def _in_words() -> dict[str, int]:
    return {word.casefold(): n for word, n in {**vocabulary.numbers(True), **_IN_WORDS}.items()}


@for_each_table
def _days() -> re.Pattern[str]:
    days, uses = either(known_as("day, days")), either(known_as("use, uses"))
    weeks, of = either(known_as("week, weeks")), either(known_as("of"))
    return re.compile(
        rf"\b([1-9]\d{{0,2}}|{either([*vocabulary.numbers(True), *_IN_WORDS])})[ -]?"
        rf"(?:{days}|(?P<use>{uses})|(?P<week>{weeks}))\b(?:['’]s?)?"
        rf"(?: worth)?(?: {of}(?:\b|(?<=['’])))?",
        re.IGNORECASE,
    )


def _among(words: list[str], known: str) -> bool:
    return not set(words).isdisjoint(known.split())


def _forms(word: str) -> list[str]:
    return [fold(form) for form in (word, *singulars(word), word.replace("oaves", "oaf"))]
