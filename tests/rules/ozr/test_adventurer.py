import pytest
from msgspec.structs import replace

from rules import limits
from rules.ozr import creation, gear, growth, harm, lists, rest
from rules.ozr.adventurer import Adventurer, Harm, Item, Trait, advantages, spend_luck
from rules.ozr.house import HouseRules
from rules.refusal import Refusal
from tests.dice import seeded

BIG, QUICK, TOUGH = Trait("Big"), Trait("Quick"), Trait("Tough")
SHIELD, ROPE = Item("Shield", protects=True), Item("Rope")
INJURY, EXHAUSTION = Harm(1, "injury"), Harm(2, "exhaustion")
USUAL, STRICT = HouseRules(), HouseRules(only_useful_traits=True)


def maud(**fields):
    return Adventurer("Maud", **fields)


def lost(trait):
    return replace(trait, lost=True)


class TestCreation:
    def test_the_starting_sheet(self):
        new = creation.new_adventurer("Maud")
        assert (len(new.traits), new.luck, new.xp, new.coins) == (1, 1, 0, 0)
        assert new.items == (Item("Torches", 6), Item("Rations", 7))
        assert (new.weapons_due, new.equipment_due) == (1, 3)

    @pytest.mark.parametrize("seed", range(20))
    def test_the_dice_fill_every_choice(self, seed):
        new = creation.roll_the_rest(seeded(seed), creation.new_adventurer("Maud"))
        assert new.traits[0].name in lists.TRAITS
        assert (len(new.items), new.luck, new.weapons_due, new.equipment_due) == (6, 1, 0, 0)
        assert new.items[2].name in [ware.name for ware in lists.WEAPONS]

    def test_any_weapon_protects(self):
        new = creation.take_weapon(creation.new_adventurer("Maud"), "Frying pan")
        assert new.items[-1] == Item("Frying pan", protects=True)

    def test_listed_equipment_comes_in_its_lot(self):
        new = creation.take_equipment(creation.new_adventurer("Maud"), "iron spike")
        assert (new.items[-1], new.equipment_due) == (Item("Iron spikes", 12), 2)


def test_the_price_list():
    weapons = "Battle axe 7, Bow 25, Crossbow 30, Dagger 3, Mace 5, Polearm 7, Spear 4, Staff 2, "
    assert (
        ", ".join(f"{w.name} {w.price}" for w in lists.WEAPONS) == f"{weapons}Sword 7, War hammer 5"
    )
    prices = "5 5 2 3 1 4 1 1 40 1 10 25 10 5 3 10 20 2 10 5 2 60 1 5 1 1 10 5 7 25 1 1 1 1 5 1"
    assert " ".join(str(ware.price) for ware in lists.EQUIPMENT) == prices
    lots = {ware.name: ware.quantity for ware in lists.WARES if ware.quantity > 1}
    assert list(lots.values()) == [20, 4, 12, 12, 7, 6, 12]
    armour = [ware.name for ware in lists.EQUIPMENT if ware.protects]
    assert armour == ["Chainmail", "Helmet", "Leather armour", "Plate mail", "Shield"]
    assert all(ware.protects for ware in lists.WEAPONS)
    assert len(set(lists.TRAITS)) == 20


@pytest.mark.parametrize(
    ("name", "protects"),
    [
        ("leather armor", True),
        ("Rusty swords", True),
        ("Shield of dawn", True),
        ("Sword oil", False),
        ("Rainbow", False),
        ("Rope", False),
    ],
)
def test_what_protects_by_its_name(name, protects):
    assert gear.new_item(name).protects is protects


class TestHarm:
    def test_useful_traits_and_whole_protecting_items_can_be_lost(self):
        items = SHIELD, ROPE, Item("Helmet", protects=True, broken=True)
        assert harm.can_lose(maud(traits=(BIG, lost(QUICK)), items=items)) == [BIG, SHIELD]

    def test_crossed_out_and_broken_things_give_no_advantage(self):
        sheet = maud(traits=(lost(BIG), QUICK), items=(replace(SHIELD, broken=True), ROPE))
        assert advantages(sheet) == [QUICK, ROPE]

    def test_crossing_out_the_last_thing_does_not_kill(self):
        after = harm.settle(maud(traits=(BIG,), harms=(INJURY,)), BIG)
        assert (after.traits, after.alive, after.harms, after.luck) == ((lost(BIG),), True, (), 1)

    def test_one_of_a_stack_breaks(self):
        daggers = Item("Dagger", 3, protects=True)
        after = harm.settle(maud(items=(daggers,), harms=(INJURY,)), daggers)
        assert after.items == (Item("Dagger", 2, True), Item("Dagger", 1, True, broken=True))

    def test_luck_avoids_the_oldest_harm(self):
        after = harm.avoid(harm.suffer(harm.suffer(maud(luck=2), INJURY), EXHAUSTION))
        assert (after.luck, after.harms) == (1, (EXHAUSTION,))

    def test_luck_never_goes_below_zero(self):
        with pytest.raises(Refusal, match="no luck"):
            spend_luck(maud(luck=0))

    def test_death_needs_no_useful_trait_but_allows_an_item_that_does_not_fit(self):
        dead = harm.die(maud(traits=(lost(BIG),), items=(SHIELD,), harms=(INJURY, EXHAUSTION)))
        assert (dead.alive, dead.harms) == (False, ())
        with pytest.raises(Refusal, match="still has a trait"):
            harm.die(maud(traits=(BIG,), harms=(INJURY,)))

    def test_debts_have_a_limit(self):
        full = maud(harms=(INJURY,) * (limits.HARMS - 1))
        with pytest.raises(Refusal, match="limit"):
            harm.suffer(harm.suffer(full, INJURY), INJURY)


class TestRest:
    @pytest.mark.parametrize(
        ("luck", "house", "after"),
        [
            (0, USUAL, 1),
            (1, USUAL, 2),
            (2, USUAL, 2),
            (5, USUAL, 5),
            (0, STRICT, 1),
            (1, STRICT, 1),
        ],
    )
    def test_a_night(self, luck, house, after):
        rested = rest.rest(maud(luck=luck, traits=(BIG, lost(QUICK))), "night", True, house)
        assert (rested.luck, rested.traits) == (after, (BIG, lost(QUICK)))

    def test_a_week_is_seven_nights(self):
        sheet = maud(luck=0, traits=tuple(Trait(str(n)) for n in range(9)))
        assert rest.rest(sheet, "week", False, USUAL).luck == 7

    @pytest.mark.parametrize("care", [True, False])
    def test_a_week_restores_a_trait_only_with_care_and_brings_no_extra_luck(self, care):
        rested = rest.rest(maud(luck=2, traits=(BIG, lost(QUICK))), "week", care, USUAL)
        assert (rested.traits[1].lost, rested.luck, rest.recoveries(rested)) == (not care, 2, 0)

    def test_of_several_traits_the_player_picks_one(self):
        rested = rest.rest(maud(traits=(lost(BIG), lost(QUICK))), "week", True, USUAL)
        assert rest.recoveries(rested) == 1
        healed = rest.recover(rested, lost(QUICK))
        assert (healed.traits, rest.recoveries(healed)) == ((lost(BIG), QUICK), 0)

    def test_a_week_unhurt_is_not_saved_for_later(self):
        rested = rest.rest(maud(traits=(BIG,)), "week", True, USUAL)
        assert rest.recoveries(replace(rested, traits=(lost(BIG),))) == 0

    def test_under_the_house_rule_the_trait_that_comes_back_counts(self):
        sheet = maud(luck=0, traits=(BIG, lost(QUICK), lost(TOUGH)))
        assert rest.rest(sheet, "week", True, STRICT).luck == 2

    def test_rest_waits_behind_harm(self):
        with pytest.raises(Refusal, match="harm to settle"):
            rest.rest(maud(harms=(INJURY,)), "night", True, USUAL)


class TestXp:
    @pytest.mark.parametrize(
        ("given", "traits", "luck", "xp"),
        [(1, 1, 1, 1), (2, 2, 2, 0), (4, 2, 2, 2), (5, 3, 3, 0), (9, 4, 4, 0)],
    )
    def test_it_arrives_a_point_at_a_time(self, given, traits, luck, xp):
        after = growth.gain_xp(creation.new_adventurer("Maud"), given)
        assert (len(after.traits), after.luck, after.xp) == (traits, luck, xp)

    def test_crossed_out_traits_count(self):
        assert growth.gain_xp(maud(traits=(BIG, lost(QUICK))), 2).xp == 2

    def test_any_new_trait_brings_luck_and_naming_it_no_more(self):
        grown = growth.gain_trait(maud(traits=(BIG,)))
        named = growth.name_trait(grown, "Quick")
        assert (grown.luck, named.luck, named.traits) == (2, 2, (BIG, QUICK))

    def test_no_trait_twice(self):
        with pytest.raises(Refusal, match="already"):
            growth.gain_trait(maud(traits=(BIG,)), "BIG")

    def test_at_the_limit_of_traits_xp_only_piles_up(self):
        full = maud(traits=(Trait(""),) * limits.TRAITS)
        after = growth.gain_xp(growth.gain_xp(full, limits.STAT), 5)
        assert (after.traits, after.xp) == (full.traits, limits.STAT)


class TestGear:
    def test_singular_and_plural_stack(self):
        after = gear.gain(maud(items=(Item("Torches", 6),)), gear.new_item("torch", 2))
        assert after.items == (Item("Torches", 8),)

    def test_a_broken_item_is_useless_until_repaired(self):
        broken = gear.break_item(maud(items=(Item("Rope", 2),)), Item("Rope", 2))
        assert gear.usable(broken, "rope") == Item("Rope", 1)
        with pytest.raises(Refusal, match="useless"):
            gear.use_up(broken, broken.items[1])
        assert gear.repair(broken, broken.items[1]).items == (Item("Rope", 2),)

    def test_buying_takes_exactly_the_price(self):
        torches = lists.ware("torches")
        assert gear.buy(maud(coins=2), torches, 2) == maud(items=(Item("Torches", 12),))
        with pytest.raises(Refusal, match="takes 3 coins"):
            gear.buy(maud(coins=2), torches, 3)

    def test_nobody_drops_more_than_they_have(self):
        with pytest.raises(Refusal, match="only 1"):
            gear.drop(maud(items=(ROPE,)), ROPE, 2)

    def test_odd_coins_go_to_the_poorest(self):
        assert gear.shares(11, [5, 0, 3]) == [3, 4, 4]

    def test_a_full_pack_can_still_take_harm(self):
        daggers = Item("Dagger", 2, protects=True)
        full = maud(items=(daggers, *(Item(f"Thing {n}") for n in range(limits.ITEMS - 1))))
        with pytest.raises(Refusal, match="limit"):
            gear.gain(full, ROPE)
        assert harm.lose(full, daggers).items[-1].broken
