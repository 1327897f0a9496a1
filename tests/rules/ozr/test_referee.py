import pytest

from data import content
from rules.ozr import clock, fatigue, journey, monsters
from rules.ozr.adventurer import Adventurer, Item
from rules.ozr.foes_line import muster, reads_as_foes
from rules.ozr.house import TERRAINS, HouseRules, Terrain, with_terrain
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from tests.dice import Scripted, seeded

SHIPPED = [Monster("Redcap", ("Sneaky", "Fierce")), Monster("Wolf", ("Quick",) * 3)]
OWN = [Monster("Salt and Pepper"), Monster("Grimald the Bold", ("Big", "Scary"))]


def mustered(line, *faces, own=OWN):
    foes = monsters.join((), muster(Scripted(*faces), line, own, SHIPPED))
    return ", ".join(f"{foe.label}:{len(foe.traits)}" for foe in foes)


@pytest.mark.parametrize(
    ("line", "foes"),
    [
        ("2 redcaps, ogre 4hd", "Redcap 1:2, Redcap 2:2, Ogre:4"),
        ("two WOLVES and a witch.", "Wolf 1:3, Wolf 2:3, Witch:1"),
        ("2x ghoul (3 HD); bat x2", "Ghoul 1:3, Ghoul 2:3, Bat 1:1, Bat 2:1"),
        ("2 zombies, 2 harpies", "Zombie 1:1, Zombie 2:1, Harpy 1:1, Harpy 2:1"),
        ("dragon 12hd, 5hd redcap", "Dragon:6, Redcap:5"),
        ("Red, Redcap", "Red:1, Redcap:2"),
        ("grim, salt and pepper", "Grimald the Bold:2, Salt and Pepper:1"),
        ("Grim, Grimald the Bold", "Grim:1, Grimald the Bold:2"),
        ("ogre + 2 redcaps", "Ogre:1, Redcap 1:2, Redcap 2:2"),
        ("ogre, and a wolf,", "Ogre:1, Wolf:3"),
    ],
)
def test_foes_as_typed(line, foes):
    assert mustered(line) == foes


def test_a_number_of_foes_may_be_dice():
    assert mustered("1d4 + 1 wolves", 1) == "Wolf 1:3, Wolf 2:3"


def test_the_referees_own_monster_covers_a_shipped_one():
    assert mustered("redcap", own=[Monster("Redcap")]) == "Redcap:1"


@pytest.mark.parametrize(
    "line", [",", "3", "0 rats", "-2 rats", "4hd", "101 rats", "9" * 99 + " rats"]
)
def test_foes_that_cannot_be_read(line):
    with pytest.raises(Refusal):
        mustered(line)


@pytest.mark.parametrize(
    ("text", "foes"),
    [
        ("2 ghouls", True),
        ("A wolf", True),
        ("A cold wind", False),
        ("3 monks ask you to supper", False),
    ],
)
def test_a_table_entry_may_be_its_own_foes(text, foes):
    assert reads_as_foes(text, SHIPPED) is foes


def test_a_latecomer_is_numbered_and_so_is_its_twin():
    foes = monsters.join(monsters.join((), [Monster("Ogre"), Monster("Rat")]), [Monster("Ogre")])
    assert [foe.label for foe in foes] == ["Ogre 1", "Rat", "Ogre 2"]


def test_a_monster_saves_against_its_useful_traits_and_falls_when_nothing_is_left():
    foe = monsters.as_foe(Monster("Redcap", ("Sneaky", "Fierce"), gear=("Dagger", "Key")))
    seen = []
    for _ in range(4):
        seen.append((monsters.foe_saves(Scripted(2), foe).success, foe.fate))
        foe = monsters.harm_foe(foe)
    assert seen == [(True, "standing"), *[(False, "standing")] * 3]
    assert (foe.fate, foe.harms) == ("defeated", 3)


def test_the_shipped_tables_name_only_shipped_monsters():
    assert len(content.monsters()) >= 20
    assert len(content.locations()) == 6
    lines = [entry.foes for place in content.locations() for entry in place.table if entry.foes]
    met = {foe for line in lines for foe in muster(seeded(0), line, [], content.monsters())}
    assert met
    assert met <= set(content.monsters())


def test_each_face_of_a_check():
    checks = [clock.check(Scripted(face, 2), 0) for face in range(1, 7)]
    omens = ["nothing"] * 3 + ["supplies", "foreshadowing", "encounter"]
    assert [check.omen for check in checks] == omens
    assert [check.entry for check in checks] == [None] * 4 + [2, 2]


@pytest.mark.parametrize(
    ("faces", "times"), [((1, 4, 5, 3), [110, 120, 130]), ((1, 2, 3, 4), [110, 120, 130, 140])]
)
def test_exploring_stops_at_the_first_five_or_six(faces, times):
    assert [check.at for check in clock.explore(Scripted(*faces), 100, 4)] == times


def test_distance_doubles_once_for_any_reason():
    assert [terrain.distance for terrain in TERRAINS] == [24, 18, 12, 12, 12, 6, 6]
    paces = "normal", "unencumbered", "known land", "forced march"
    assert [clock.distance(Terrain("road", 24), pace) for pace in paces] == [24, 48, 48, 48]


@pytest.mark.parametrize(
    ("pace", "rested_at", "set_out", "save"),
    [
        ("normal", 0, -1, False),
        ("forced march", 0, -1, True),
        ("known land", 0, 0, True),
        ("normal", 480, 0, False),
    ],
)
def test_when_travel_calls_for_a_save(pace, rested_at, set_out, save):
    assert journey.strains(pace, (journey.Leg(set_out, 480),), rested_at, 480, whole=True) is save


def test_the_day_runs_from_dawn_to_dawn():
    moments = [tuple(clock.moment(now)) for now in (0, 490, 1439, 1440)]
    assert moments == [(1, 6, 0), (1, 14, 10), (1, 5, 59), (2, 6, 0)]
    assert (list(clock.dawns(0, 1439)), list(clock.dawns(1440, 4320))) == ([], [2880, 4320])
    assert (fatigue.sleeps_in(479), fatigue.sleeps_in(480)) == (False, True)


@pytest.mark.parametrize(
    ("items", "rested_at", "left", "hungry", "sleepless"),
    [
        ((Item("ration", 2),), 1, 1, False, False),
        ((Item("Rations"),), 0, 0, False, True),
        ((), 1, 0, True, False),
        ((Item("Rations", broken=True),), 0, 1, True, True),
    ],
)
def test_dawn(items, rested_at, left, hungry, sleepless):
    sheet = Adventurer("Maud", items=items)
    dawn = fatigue.upkeep(sheet, clock.dawns(0, clock.DAY), rested_at, sleeping=False, fed=False)
    assert sum(item.quantity for item in dawn.adventurer.items) == left
    assert (dawn.hungry, dawn.sleepless, dawn.saves) == (hungry, sleepless, hungry or sleepless)


@pytest.mark.parametrize(
    ("sleeping", "fed", "lacks"),
    [
        (False, False, (3, 4, 4)),
        (True, False, (3, 0, 3)),
        (False, True, (0, 4, 4)),
        (True, True, (0, 0, 0)),
    ],
)
def test_food_does_not_stand_in_for_rest_nor_rest_for_food(sleeping, fed, lacks):
    sheet = Adventurer("Maud", items=(Item("Rations", 2),))
    days = fatigue.upkeep(sheet, clock.dawns(0, 5 * clock.DAY), 60, sleeping=sleeping, fed=fed)
    assert (days.hungry, days.sleepless, days.saves) == lacks
    assert days.adventurer.items == (sheet.items if fed else ())


def test_terrains_can_be_changed_added_and_removed():
    house = with_terrain(with_terrain(with_terrain(HouseRules(), "Road", 30), "ice", 4), "swamp", 0)
    assert (house.terrains[0], house.terrains[-2:]) == (
        Terrain("Road", 30),
        (TERRAINS[-2], Terrain("ice", 4)),
    )
