"""The procedures for play with no referee."""

import random

import msgspec
import pytest
from msgspec.structs import replace

from data import content
from data.repositories import solo, tables
from rules.dungeon.key import Trap, read_trap
from rules.dungeon.plan import Exit, Plan, Room
from rules.ozr import gear, lists, monsters
from rules.ozr.adventurer import Adventurer, Item, Trait
from rules.ozr.foes_line import muster
from rules.solo import edges, play
from rules.solo.game import CURIOUS, Band, Game, Hoard, Level, Nature, Site, Snare
from rules.solo.scene import Scene
from rules.tables.table import parts
from tests import delvers
from tests.dice import Scripted, seeded

PLAN = Plan((Room(1), Room(2), Room(3)), (Exit(1, 1, 0), Exit(2, 1, 2), Exit(3, 2, 3)))
BANDIT = monsters.as_foe(monsters.Monster("Bandit", ("Daring",)))
BAND = Band((BANDIT,), "", "", Nature(("flatter", "food"), ("command",), "", joins=True))
LAIR = Site(band=BAND, hoard=Hoard(100))
UNSEEN, WARY, HOSTILE = (1, 6), (1, 1, 4, 4), (1, 1, 1, 1)  # the check, notice and reaction


def entered(site, faces, *items, trait="Clever", luck=1):
    sheet = Adventurer("Maud", luck=luck, traits=(Trait(trait),))
    for name in "Torches", "Rations", *items:
        sheet = gear.gain(sheet, gear.new_item(name))
    return do(play.begin(sheet, Level("Pit", "", PLAN, (Site(), site, Site()))), "go-0", *faces)


def keys(game):
    return [move.key for move in play.moves(game, 0)]


def offer(game, key):
    return play.moves(game, 0)[keys(game).index(key)]


def played(game, key, *faces):
    offer(game, key).do(scene := Scene(dice := Scripted(*faces), game, 0, delvers.NAMES))
    assert not dice.faces
    return scene


def do(game, key, *faces):
    return played(game, key, *faces).game


def test_wit_wins_the_treasure_and_a_hireling_with_no_save():
    game = do(entered(LAIR, WARY), "talk-flatter")
    assert game.band.mood == CURIOUS and "talk-flatter" not in keys(game)
    game = do(do(do(game, "talk-food"), "take"), "leave")
    (maud,) = game.party
    assert (game.cleared, maud.coins, maud.xp, game.hirelings) == (True, 100, 1, (BANDIT,))
    assert gear.days_of_food(maud) == 0
    assert play.descend(game, game.level).goal == 200


def test_the_town_names_a_trait_mends_hires_and_sells_one_of_each():
    game = do(entered(Site(hoard=Hoard(100)), [1], "Sword"), "take")
    maud = gear.break_item(game.party[0], gear.usable(game.party[0], "Sword"))
    game = do(game.with_sheet(0, replace(maud, xp=1)), "leave")
    game = do(do(do(do(game, "trait-Quick"), "mend"), "hire", 1, 1, 1), "buy-13")
    (maud,) = game.party
    assert ([each.name for each in maud.traits], maud.luck) == (["Clever", "Quick"], 2)
    assert (maud.coins, len(game.hirelings)) == (100 - 3 - 25 - 3, 1)
    assert game.carried("Sword") and game.carried("Book") and "buy-13" not in keys(game)


def test_too_small_a_haul_is_kept_and_earns_no_xp():
    game = do(do(entered(Site(hoard=Hoard(99)), [1]), "take"), "leave")
    assert (game.party[0].coins, game.party[0].xp, play.next_depth(game)) == (99, 0, 1)


def test_what_they_hate_starts_a_fight_that_cannot_be_walked_out_of():
    game = do(entered(LAIR, WARY), "talk-command")
    assert game.band.fighting and not {"back", "leave", "go-0"} & set(keys(game))


def test_watched_foes_are_passed_with_no_save():
    game = do(do(entered(LAIR, UNSEEN), "watch"), "sneak")
    assert {"go-1", "steal"} <= set(keys(game)) and "take" not in keys(game)


def test_only_the_master_misses_what_is_stolen():
    for master in False, True:
        game = do(entered(replace(LAIR, band=replace(BAND, master=master)), UNSEEN), "steal", 1)
        assert (game.haul.worth, game.band.fighting) == (100, master)


def test_foes_chase_unless_the_way_is_spiked():
    hurt = do(do(entered(LAIR, HOSTILE), "run", 6), "lose-0", 6, 1)
    assert hurt.progress.here == 1 and hurt.met.fighting and not hurt.site_of(2).band
    spiked = do(do(entered(LAIR, HOSTILE, "Iron spikes"), "run", 6), "lose-0")
    assert spiked.progress.here == 1 and not spiked.met and not spiked.carried("Iron spikes")


def test_gear_spares_the_save():
    assert do(entered(LAIR, HOSTILE, "Caltrops"), "caltrops").progress.here == 1
    assert "take" in keys(do(entered(LAIR, HOSTILE, "Oil flask"), "fire", 2))


def test_a_trap_read_rightly_needs_no_save_and_luck_turns_a_wrong_guess():
    game = entered(Site(snare=Snare(Trap("A pit"), ("edge",))), [1])
    assert not do(game, "cross-edge").site.snare
    bought = do(do(game, "cross-crawl", 6), "luck")
    assert (bought.party[0].luck, bought.site.snare, bought.peril) == (0, None, None)


def test_a_hireling_helps_takes_a_blow_and_may_then_go_home():
    game = do(replace(entered(LAIR, HOSTILE), hirelings=(BANDIT,)), "attack", 6, 6)
    after = do(game, "shield-0", 2)
    assert (after.party, after.hirelings) == (game.party, ())


def test_the_dead_leave_their_haul_for_whoever_comes_next():
    game = replace(entered(LAIR, HOSTILE, luck=0), haul=Hoard(7))
    game = do(do(do(game, "attack", 6), "lose-0"), "attack", 6)
    assert keys(game) == ["die"]
    scene = Scene(seeded(1), game := do(game, "die"), 0, delvers.NAMES)
    play.moves(game, 0)[0].do(scene)
    game = scene.game
    assert (game.progress.here, len(game.living), game.site_of(2).hoard.coins) == (1, 1, 107)


def test_wanderers_are_named_even_if_they_go_straight_on():
    game = entered(Site(), [1])
    scene = played(replace(game, level=replace(game.level, wanderers=(BAND,))), "go-1", 6, 6, 6)
    assert "You have company: Bandit." in scene.news and not scene.game.band


def test_a_search_costs_a_turn_anywhere_or_is_free_and_never_in_vain():
    cache = Site(hoard=Hoard(5), cache="A flagstone rocks.")
    assert offer(entered(Site(), [1]), "search").label == "Search (1 turn)"
    assert "search" not in keys(entered(Site(), [1], "Shovel"))
    assert offer(game := entered(cache, [1], "Shovel"), "search").label == "Search"
    assert do(game, "search").haul.worth == 5


def test_the_party_is_told_what_is_left_to_go_back_for():
    game = do(do(entered(LAIR, WARY), "talk-flatter"), "go-1", 1)
    assert offer(game, "leave").note == ""
    emptied = game.with_site(2, Site())
    assert offer(emptied, "leave").note == "every open way has been tried"
    assert offer(emptied.with_site(1, Site(hoard=Hoard(5))), "return-0").note == "Treasure"
    hidden = emptied.with_site(1, Site(hoard=Hoard(5), cache="A flagstone rocks."))
    assert "return-0" not in keys(hidden)


def test_nothing_gives_advantage_in_the_dark():
    game = entered(LAIR, HOSTILE, trait="Fierce")
    assert edges.advantage(game, 0, "attack") == "Fierce"
    dark = game.with_sheet(0, replace(game.party[0], items=(Item("Bow"),)))
    assert edges.advantage(dark, 0, "attack") == ""


def test_every_listed_trait_is_good_for_something():
    assert all(map(edges.good_for, lists.TRAITS))


@pytest.mark.parametrize("depth", [1, 3])
def test_the_master_always_has_enough_to_meet_the_goal(depth):
    for seed in range(1, 21):
        (lair,) = [e for e in solo.level(seed, depth).sites if e.band and e.band.master]
        assert lair.hoard.worth >= 100 * depth


def test_all_that_can_be_stocked_can_be_played():
    lore, shipped = content.solo(), content.dungeons()
    for theme in shipped.themes:
        for band in *theme.near, *theme.far, theme.master:
            assert muster(seeded(1), band.foes, (), content.monsters())[0].name in lore.natures
    rows = tables.shipped()["traps"].table.rows
    assert {read_trap(parts(row.entry).text).stakes for row in rows} == set(lore.traps)
    assert len(lore.caches) == len(shipped.caches)


@pytest.mark.parametrize("seed", range(4))
def test_any_moves_leave_a_game_that_goes_on_and_can_be_stored(seed):
    dice, source = seeded(seed), random.Random(seed)
    game = play.begin(play.rolled(dice, delvers.NAMES), solo.level(seed, 1 + seed * 30))
    for step in range(150):
        if game.in_town:
            game = play.descend(game, solo.level(step, 1))
        moves = [each for each in play.moves(game, 0) if each.key != "leave" or step % 5 == 0]
        source.choice(moves).do(scene := Scene(dice, game, 0, delvers.NAMES))
        game = scene.game
        assert msgspec.json.decode(msgspec.json.encode(game), type=Game) == game


def test_care_gets_out_with_treasure_about_half_the_time_and_recklessness_seldom():
    careful, reckless = (delvers.sample(100, each) for each in (delvers.careful, delvers.reckless))
    assert 100 / 3 <= careful["enough"] <= careful["enough"] + careful["some"] <= 200 / 3
    assert reckless["enough"] + reckless["some"] < careful["enough"] / 2


def test_thousands_are_written_as_on_the_card():
    taken = played(entered(Site(hoard=Hoard(1834)), [1]), "take")
    for scene in taken, played(taken.game, "leave"):
        assert "1,834c" in scene.news[0]
