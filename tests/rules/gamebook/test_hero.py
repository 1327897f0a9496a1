import msgspec
import pytest

from rules import limits
from rules.gamebook import effects, legacy
from rules.gamebook.classes import CLASSES
from rules.gamebook.creation import new_hero, roll_class
from rules.gamebook.effects import Change
from rules.gamebook.hero import Hero, has_item, has_tag
from rules.refusal import Refusal
from tests.dice import Scripted


def test_the_exported_sheet_reads_back_field_for_field():
    sheet = msgspec.json.decode(
        """{"kind": "hero", "name": "Ash", "class": "Druid", "alive": true, "hit": 2, "dex": 3,
        "wit": 2, "vigor": 8, "xp": 0, "ward": 0, "karma": 0, "items": ["WPN"], "tags": ["WCF1"]}"""
    )
    written = msgspec.json.decode(msgspec.json.encode(msgspec.convert(sheet, Hero)))
    assert sheet.items() <= written.items()


def test_the_class_roll_rerolls_one_die_until_they_differ():
    roll = roll_class(Scripted(3, 3, 3, 5))
    assert (roll.faces, roll.doubles) == ((3, 5), 2)
    assert roll.offered(CLASSES) == (CLASSES[2], CLASSES[4])


def test_a_class_gives_the_stats_and_only_druid_and_wizard_hold_wcf1():
    heroes = [new_hero("Ash", each) for each in CLASSES]
    assert len({hero.hero_class for hero in heroes}) == 6
    assert {hero.hero_class for hero in heroes if has_tag(hero, "WCF1")} == {"Druid", "Wizard"}
    for hero, each in zip(heroes, CLASSES, strict=True):
        assert (hero.hit, hero.dex, hero.wit) == (each.hit, each.dex, each.wit)
        assert hero.vigor == each.vigor


def test_a_gate_tells_items_from_tags_except_for_wpn_and_shd():
    hero = Hero("Ash", items=("KEY", "WPN"), tags=("OATH", "SHD"))
    names = ("key", "OATH", "WPN", "SHD", "MDI")
    assert [has_item(hero, name) for name in names] == [True, False, True, True, False]
    assert [has_tag(hero, name) for name in names] == [False, True, True, True, False]


@pytest.mark.parametrize("lose", [effects.lose_item, effects.lose_tag])
@pytest.mark.parametrize("held_as", ["items", "tags"])
def test_wpn_is_lost_whichever_way_it_was_held(lose, held_as):
    assert lose(Hero("Ash", **{held_as: ("WPN",)}), "WPN")[0] == Hero("Ash")


@pytest.mark.parametrize("tag", ["KARMA", "WARD"])
def test_karma_and_ward_stack_and_stop_at_0(tag):
    hero, _ = effects.gain_tag(effects.gain_tag(Hero("Ash"), tag)[0], tag)
    assert has_tag(hero, tag)
    assert effects.lose_tag(hero, tag)[1] == (Change(tag, 2, 1),)
    hero, changes = effects.lose(hero, tag, 5)
    assert changes == (Change(tag, 2, 0),)
    assert not has_tag(hero, tag)


def test_other_tags_and_items_are_found_once_but_single_use_items_add_up():
    hero = Hero("Ash", items=("KEY", "PFS"), tags=("OATH",))
    assert effects.gain_tag(hero, "oath")[0] == effects.gain_item(hero, "KEY")[0] == hero
    assert effects.gain_item(hero, "PFS")[0].items == ("KEY", "PFS", "PFS")


def test_gains_stop_at_the_limits():
    full = tuple(map(str, range(limits.ITEMS)))
    hero = Hero("Ash", xp=limits.STAT, hit=limits.TEST_STAT, items=full, tags=full)
    assert effects.gain(hero, "XP")[0] == effects.gain(hero, "Hit")[0] == hero
    assert effects.gain_item(hero, "KEY")[0] == effects.gain_tag(hero, "OATH")[0] == hero


@pytest.mark.parametrize("held_as", ["items", "tags"])
@pytest.mark.parametrize(
    ("amount", "living", "lost"), [(3, True, 2), (5, True, 4), (2, True, 2), (3, False, 3)]
)
def test_shd_softens_a_living_creatures_blow_of_3_or_more(held_as, amount, living, lost):
    _, changes = effects.lose_vigor(Hero("Ash", vigor=8, **{held_as: ("SHD",)}), amount, living)
    assert changes == (Change("Vigor", 8, 8 - lost, shielded=lost < amount),)


def test_sfkc_is_used_once_and_vigor_has_no_ceiling():
    hero, _ = effects.use_sfkc(Hero("Ash", vigor=20, karma=2, items=("SFKC",)))
    assert (hero.vigor, hero.karma, hero.items) == (21, 1, ())
    with pytest.raises(Refusal, match="no SFKC"):
        effects.use_sfkc(hero)


@pytest.mark.parametrize(("amount", "offered"), [(2, False), (3, True), (4, False)])
def test_sfkc_is_offered_only_before_a_loss_that_it_makes_survivable(amount, offered):
    hero = Hero("Ash", vigor=3, items=("SFKC",))
    assert effects.sfkc_would_save(hero, amount) == offered
    assert (effects.lose_vigor(hero, amount, sfkc=True)[0].items == ()) == offered
    assert not effects.sfkc_would_save(Hero("Ash", vigor=3), amount)


def test_shd_comes_first_then_sfkc_then_death():
    hero = Hero("Ash", vigor=3, items=("SHD", "SFKC"))
    assert not effects.sfkc_would_save(hero, 3, living=True)
    saved, changes = effects.lose_vigor(hero, 4, living=True, sfkc=True)
    assert (saved.alive, saved.vigor, saved.karma) == (True, 1, 0)
    assert [change.what for change in changes] == ["SFKC", "Vigor", "KARMA", "Vigor"]
    assert not effects.lose_vigor(hero, 4, living=True)[0].alive
    assert not effects.lose_vigor(hero, 5, living=True, sfkc=True)[0].alive


def test_vigor_0_is_death_and_only_death_passes_xp_on():
    hero = Hero("Ash", vigor=2, xp=5)
    assert legacy.inheritance(effects.lose_vigor(hero, 1)[0]) == legacy.inheritance(None) == 0
    fallen, _ = effects.lose_vigor(hero, 9)
    assert (fallen.alive, fallen.vigor, legacy.inheritance(fallen)) == (False, 0, 5)


@pytest.mark.parametrize(
    ("name", "cost", "field", "value"),
    [
        ("+2 Vigor", 1, "vigor", 10),
        ("+1 WARD", 1, "ward", 1),
        ("PFS", 1, "items", ("PFS",)),
        ("+1 Hit", 2, "hit", 3),
        ("+1 Dex", 2, "dex", 3),
        ("+1 Wit", 2, "wit", 3),
        ("SFKC", 4, "items", ("SFKC",)),
        ("MDI", 4, "items", ("MDI",)),
    ],
)
def test_each_upgrade_is_bought_once_and_the_rest_stays_on_the_hero(name, cost, field, value):
    hero, _ = legacy.buy(Hero("Ash", xp=9), name)
    assert (getattr(hero, field), hero.xp) == (value, 9 - cost)
    for buyer in (hero, Hero("Ash", xp=cost - 1)):
        with pytest.raises(Refusal):
            legacy.buy(buyer, name)


@pytest.mark.parametrize(("xp", "vigor", "copied"), [(6, 1, True), (0, 6, True), (5, 5, False)])
def test_the_checkpoint_copies_a_hero_with_6_xp_or_6_vigor_exactly(xp, vigor, copied):
    hero = Hero("Ash", xp=xp, vigor=vigor, karma=2, items=("KEY",))
    assert legacy.photocopy(hero) == (hero if copied else None)
