"""What play leaves can be stored and read back. What it could not leave is refused by name."""

import json
import random

import msgspec
import pytest
from msgspec import inspect

from data.formats.sheets import read_sheet
from data.records.base import KINDS
from data.repositories import books
from rules import limits
from rules.book import engine
from rules.book.book import Book, Effect, Gate, Trial
from rules.book.engine import Photocopy, Reading
from rules.gamebook import effects, solver, tests
from rules.gamebook.creation import ClassRoll, new_hero, roll_class
from rules.gamebook.effects import Change
from rules.gamebook.hero import Hero, holds
from rules.gamebook.tests import AUTO, STOP, AnyTest, Move
from rules.gamebook.wit import WitTest
from rules.ozr import clock, monsters
from rules.ozr.clock import Check
from rules.ozr.house import HouseRules
from rules.ozr.locations import TableEntry
from rules.ozr.monsters import Foe, Monster
from rules.refusal import Refusal
from tests.books import sound
from tests.dice import seeded


def faults(value):
    if isinstance(value, msgspec.Struct):
        yield from filter(None, [value.fault()] if hasattr(value, "fault") else [])
        value = msgspec.structs.astuple(value)
    if isinstance(value, tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from faults(each)


def storable(value):
    assert msgspec.json.decode(msgspec.json.encode(value), type=type(value)) == value
    assert list(faults(value)) == [], value
    return value


def unbounded(kind, where=""):
    """The fields, anywhere inside this type, that have no bound."""
    match kind:
        case inspect.StructType():
            for field in kind.fields:
                place = f"{kind.cls.__name__}.{field.name}"
                yield from unbounded(field.type, place)
            return
        case inspect.UnionType(types=inside) | inspect.TupleType(item_types=inside):
            bounded = True
        case inspect.CollectionType():
            inside, bounded = [kind.item_type], kind.max_length is not None
        case inspect.DictType():
            inside, bounded = [kind.key_type, kind.value_type], kind.max_length is not None
        case inspect.IntType():
            inside, bounded = [], kind.ge is not None and (kind.le, kind.lt) != (None, None)
        case inspect.StrType() | inspect.BytesType():
            inside, bounded = [], kind.max_length is not None
        case _:
            inside = []
            bounded = isinstance(kind, inspect.BoolType | inspect.NoneType | inspect.LiteralType)
    if not bounded:
        yield where
    for each in inside:
        yield from unbounded(each, where)


@pytest.mark.parametrize("kind", [*KINDS.values(), Book])
def test_every_stored_field_is_bounded(kind):
    assert list(unbounded(inspect.type_info(kind))) == []


def a_wit(**fields):
    return {"type": "wit", "wit": 2, "rolled": [1, 1, 3]} | fields


def a_hit(**fields):
    return {"type": "hit", "difficulty": 5, "rolled": [1, 2]} | fields


def a_step(verb, before, after):
    return {"verb": verb, "before": before, "after": after}


def a_reading(**fields):
    return {"hero": ASH, "passage": "Start"} | fields


def a_choice(stat, difficulty):
    trial = {"stat": stat, "difficulty": difficulty, "otherwise": "B"}
    return {"label": "On", "target": "A", "trial": trial}


ASH = {"name": "Ash"}
DEAD = ASH | {"alive": False, "vigor": 0}
WOUND = {"verb": "Lose", "kind": "Vigor", "amount": 8}


@pytest.mark.parametrize(
    ("kind", "given", "field"),
    [
        (AnyTest, a_wit(rolled=[1] * 12), "rolled"),
        (AnyTest, a_wit(rolled=[]), "rolled"),
        (AnyTest, a_wit(rolled=[1, -1]), "rolled"),
        (AnyTest, a_wit(wit=10**9), "wit"),
        (AnyTest, a_wit(wit=31), "wit"),
        (AnyTest, a_wit(wit=1, pfs=True), "wit"),
        (AnyTest, a_wit(steps=[a_step("flip", 2, 5)]), "steps"),
        (AnyTest, a_wit(steps=[a_step("flip", 1, 5)]), "after"),
        (AnyTest, a_wit(rolled=[6, 6], steps=[a_step("raise", 6, 6)]), "after"),
        (AnyTest, a_wit(steps=[a_step("reroll", 1, 1)] * 3), "steps"),
        (AnyTest, a_wit(steps=[a_step("raise", 1, 2), a_step("flip", 1, 6)]), "steps"),
        (AnyTest, a_wit(rolled=[1, 2], given_up=True), "given_up"),
        (AnyTest, a_hit(rolled=[7]), "rolled"),
        (AnyTest, a_hit(rolled=[2] * 31), "rolled"),
        (AnyTest, a_hit(rolled=[2], pfs=True), "rolled"),
        (AnyTest, a_hit(difficulty=-1), "difficulty"),
        (AnyTest, a_hit(reroll=6), "reroll"),
        (AnyTest, a_hit(rolled=[2], wcf1=True, reroll=6), "reroll"),
        (AnyTest, a_hit(wcf1=True, reroll=6, accepted=True), "reroll"),
        (AnyTest, a_hit(accepted=True), "accepted"),
        (AnyTest, {"type": "dex", "difficulty": 3, "dex": 2, "karma": -1}, "karma"),
        (AnyTest, {"type": "dex", "difficulty": 3, "dex": 32}, "dex"),
        (ClassRoll, {"faces": [1, 30]}, "faces"),
        (ClassRoll, {"faces": [2, 2]}, "faces"),
        (ClassRoll, {"faces": [1, 2], "doubles": -1}, "doubles"),
        (Hero, ASH | {"vigor": 0}, "vigor"),
        (Hero, ASH | {"alive": False}, "vigor"),
        (Change, {"what": "Luck", "before": 1, "after": 2}, "what"),
        (Change, {"what": "XP", "before": 1, "after": 0, "shielded": True}, "shielded"),
        (Effect, {"verb": "Gain", "kind": "Item"}, "name"),
        (Effect, {"verb": "Gain", "kind": "XP", "living": True}, "living"),
        (Effect, WOUND | {"amount": -1}, "amount"),
        (Gate, {"kind": "XP", "name": "KEY"}, "name"),
        (Trial, a_choice("Wit", 12)["trial"], "difficulty"),
        (Photocopy, {"hero": DEAD, "checkpoint": "A"}, "hero"),
        (Photocopy, {"hero": ASH | {"vigor": 5}, "checkpoint": "A"}, "hero"),
        (Reading, a_reading(test=a_wit()), "test"),
        (Reading, a_reading(test=a_wit(), choice=a_choice("Hit", 3)), "test"),
        (Reading, a_reading(test=a_wit(), choice=a_choice("Wit", 3), ending="victory"), "test"),
        (Reading, a_reading(owed=[WOUND]), "owed"),
        (Reading, a_reading(hero=DEAD), "ending"),
        (Reading, a_reading(ending="death"), "ending"),
        (Reading, a_reading(photocopied=True), "photocopied"),
        (Reading, a_reading(trail=["A"] * 11), "trail"),
        (Reading, a_reading(passage=""), "passage"),
        (Check, {"at": 0, "face": 6}, "entry"),
        (Check, {"at": 0, "face": 1, "entry": 2}, "entry"),
        (
            HouseRules,
            {"terrains": [{"name": n, "distance": 1} for n in "Ff"]},
            "terrains",
        ),
        (TableEntry, {"text": ""}, "text"),
        (Foe, {"name": "Rat", "traits": [{"name": ""}] * 7}, "traits"),
        (Foe, {"name": "Rat", "traits": [], "twin": -1}, "twin"),
        (Foe, {"name": "Rat", "traits": [{"name": ""}], "harms": 1}, "harms"),
    ],
)
def test_what_play_cannot_leave_is_refused_by_name(kind, given, field):
    try:
        value = msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        assert f"$.{field}" in str(error)
    else:
        assert f"“{field}”" in next(faults(value))


def any_move(chance, test):
    if isinstance(test, WitTest):
        return chance.choice([STOP, AUTO, *(Move(*a) for a in solver.legal_actions(test.faces))])
    return chance.choice([STOP, AUTO])


@pytest.mark.parametrize("stat", ["Hit", "Dex", "Wit"])
@pytest.mark.parametrize("score", [0, 1, 3, limits.TEST_STAT])
def test_any_test_can_be_stored_at_every_move(stat, score):
    chance, dice = random.Random(score), seeded(score)
    ready = Hero("Ash", "", True, score, score, score, ward=999, items=("PFS",), tags=("WCF1",))
    for _ in range(60):
        difficulty = chance.choice([*range(1, 7), *([0, 999] if stat != "Wit" else [])])
        hero, test = tests.begin(ready, stat, difficulty, dice, chance.random() < 0.5)
        while storable(test).open:
            hero, test = tests.play(hero, test, any_move(chance, test), dice)


def test_any_reading_of_the_adventure_can_be_stored_at_every_step():
    book, chance, dice = storable(books.adventure()), random.Random(1), seeded(1)
    met = set()
    for _ in range(80):
        hero = new_hero("Ash", storable(roll_class(dice)).offered(book.classes)[0])
        reading = engine.begin(book, msgspec.structs.replace(hero, items=("SFKC", "PFS"), ward=1))
        while waiting := storable(reading).waiting:
            met |= {waiting, reading.photocopied}
            if waiting == "test":
                reading = engine.play(book, reading, any_move(chance, reading.test), dice)
            elif waiting == "sfkc":
                reading = chance.choice([engine.use_sfkc, engine.refuse_sfkc])(book, reading)
            else:
                key = chance.choice(engine.open_choices(book, reading)).key
                pfs = effects.can_use_pfs(reading.hero) and chance.random() < 0.2
                reading = engine.take(book, reading, key, dice, pfs)
        if reading.copy:
            storable(engine.restart(book, reading.copy))
    assert met == {"choice", "test", "sfkc", True, False}


def test_the_busiest_page_can_be_stored():
    gains = "[Gain 1 XP] " * limits.EFFECTS
    book = storable(sound(f":: Start\n{gains}\n[[End]]\n:: End [victory]\nDone."))
    full = ("SFKC",) * limits.ITEMS
    reading = engine.begin(book, Hero("Ash", karma=999, items=full, tags=("SFKC",)))
    while holds(reading.hero, "SFKC"):
        reading = engine.use_sfkc(book, reading)
    assert len(storable(reading).changes) == limits.EFFECTS + 3 * (limits.ITEMS + 1)


def test_the_largest_fight_can_be_stored_at_every_harm():
    shields = tuple(f"No. {n} shield" for n in range(limits.GEAR))
    foe = monsters.join((), [Monster("Ogre", ("",) * 6, gear=shields)] * limits.FOES)[-1]
    while storable(foe).fate == "standing":
        foe = monsters.harm_foe(foe)
    assert (foe.twin, foe.harms) == (limits.FOES, 6 + limits.GEAR)


def test_any_encounter_check_can_be_stored():
    dice = seeded(1)
    assert {storable(clock.check(dice, 0)).face for _ in range(40)} == set(range(1, 7))


def test_a_typed_sheet_may_list_karma_and_ward_as_tags():
    typed = {"kind": "hero", "name": "Ash", "karma": 1, "tags": ["KARMA", "Oath", "ward", "karma"]}
    hero, _ = read_sheet(json.dumps(typed).encode())
    assert hero == Hero("Ash", ward=1, karma=3, tags=("Oath",))


@pytest.mark.parametrize(("field", "value"), [("wit", 31), ("karma", -1), ("tags", [""])])
def test_a_sheet_past_a_bound_is_refused_by_name(field, value):
    with pytest.raises(Refusal, match=f"“{field}"):
        read_sheet(json.dumps({"kind": "hero", "name": "Ash", field: value}).encode())
