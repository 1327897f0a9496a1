"""The procedures for play with no referee."""

import random
from itertools import combinations
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from rules.dungeon import delve
from rules.dungeon.key import Trap
from rules.dungeon.plan import Exit, Plan, Room
from rules.ozr import gear, lists
from rules.ozr.adventurer import Adventurer, Item, Trait
from rules.ozr.monsters import Foe
from rules.solo import edges, play, risks, stocking
from rules.solo.game import UNFRIENDLY, Band, Game, Hoard, Level, Nature, Site, Snare
from rules.solo.lore import Crossing, Ordeal, Ploy, Power, Tale, Touch
from rules.solo.scene import Scene
from tests import delvers
from tests.delvers import FITS, LORE
from tests.dice import seeded

PLAN = Plan((Room(1), Room(2), Room(3)), (Exit(1, 1, 0), Exit(2, 1, 2), Exit(3, 2, 3)))
BANDIT = Foe("Bandit", (Trait(""),))
WANTS = Nature(("flatter", "food"), (("a", "b"), ("c", "d")), joins=True)
BAND = Band((BANDIT,), "", WANTS, aware=True, met=True)
GUARDS = Site(band=BAND, hoard=Hoard(100))
LAIR = Site(band=replace(BAND, master=True, mood=UNFRIENDLY), hoard=Hoard(100, token=True))
BRAWL = replace(GUARDS, band=replace(BAND, mood=0))
PIT = Site(snare=Snare(Trap("A pit", sign="a"), ("edge",), clue="b"))
ROPE = Touch("Haul", "Up it comes.", "injury", "Ow.", "luck")


def at(site, *items, beyond=None, luck=1, calling="tinker", finds=(), **fields):
    """Maud stands in the second of three rooms."""
    sheet = Adventurer("Maud", luck=luck, traits=(Trait("Clever"),))
    for item in Item("Torches", 6), Item("Rations", 7), *map(gear.new_item, items):
        sheet = gear.gain(sheet, item)
    return Game(
        (sheet,),
        Level("the Pit", "", PLAN, (Site(), site, beyond or Site())),
        progress=delve.Progress(2, (1, 2), (1, 2), came_by=2),
        drawn_quest=LORE.quests[0],
        callings=(calling,),
        wonders=tuple(each for each in LORE.wonders if each.power in finds),
        **fields,
    )


def offers(game):
    return {move.key: move for move in play.moves(game, 0)}


def played(game, key, face=1):
    """Every die shows `face`, or as near as it can."""
    offers(game)[key].do(scene := Scene(lambda sides: min(face, sides), game, 0, LORE))
    return scene


def do(game, *keys, face=1):
    for key in keys:
        game = played(game, key, face).game
    return game


def follow(game, key):
    offers(game)[key].do(scene := Scene(seeded(1), game, 0, LORE))
    return scene.game


def test_one_want_opens_the_way_and_all_win_a_gift_that_is_no_theft():
    game = do(at(GUARDS), "talk-flatter", face=6)
    assert "go-1" in offers(game) and not game.haul
    scene = played(game, "talk-food", 6)
    assert (scene.game.haul.worth, scene.game.thieves, len(scene.game.hirelings)) == (100, False, 1)
    assert gear.days_of_food(scene.game.party[0]) == 5
    assert "They make you a gift of what they guard." in scene.news


def test_watching_shows_a_second_sign_once_and_never_of_a_master():
    game = do(at(GUARDS), "watch")
    assert game.band.signs == ("a", "b")
    game = do(game, "talk-flatter")
    assert game.band.signs == ("c",) and "watch" not in offers(game) | offers(at(LAIR))


def test_guards_who_are_won_over_give_away_a_want_of_their_master():
    game = do(at(GUARDS, beyond=LAIR), "talk-flatter", "talk-food")
    assert game.lair[1].known == ("food",)


def test_a_band_is_bluffed_once_and_a_fight_ends_all_talk():
    game = do(at(LAIR), "talk-gossip")
    assert game.band.pleased == 1
    game = do(game, "talk-gossip")
    assert game.band.fighting and set(offers(game)) == {"attack", "run"}


def test_those_who_guard_more_ask_more():
    def price(asks, depth):
        wants = Nature(get_args(Ploy)[:asks], (("a", "b"),) * asks)
        game = at(Site(band=replace(BAND, nature=wants)), depth=depth, haul=Hoard(500))
        return offers(game)["talk-coins"].label

    assert (price(1, 1), price(2, 1), price(5, 5)) == ("Money (5c)", "Money (10c)", "Money (125c)")


def test_only_a_master_misses_what_is_stolen_and_a_deep_one_cannot_be_robbed():
    for site in GUARDS, LAIR:
        game = do(at(site), "talk-flatter", "steal")
        assert (game.haul.worth, game.thieves, game.band.fighting) == (100, True, site is LAIR)
    assert "steal" not in offers(do(at(LAIR, depth=3), "talk-flatter"))


def test_a_deep_master_strikes_twice_and_bars_the_door():
    game = do(at(replace(LAIR, band=replace(LAIR.band, mood=0)), "Sword", depth=3), "run", face=6)
    game = do(game, "lose-1")
    assert list(offers(game)) == ["lose-0"]
    assert do(game, "lose-0").progress.here == 2


def test_foes_chase_unless_the_way_is_spiked():
    hurt = do(do(at(BRAWL), "run", face=6), "lose-0")
    assert hurt.progress.here == 1 and hurt.met.fighting and not hurt.site_of(2).band
    spiked = do(do(at(BRAWL, "Iron spikes"), "run", face=6), "lose-0")
    assert spiked.progress.here == 1 and not spiked.met


def test_gear_spares_the_save():
    assert do(at(BRAWL, "Caltrops"), "caltrops", face=6).progress.here == 1
    assert do(at(BRAWL, "Oil flask"), "fire", face=6).haul.worth == 100


def test_a_trap_read_rightly_needs_no_save_and_luck_turns_a_wrong_guess():
    assert do(at(PIT), "study").site.snare.signs == ("a", "b")
    assert not do(at(PIT), "cross-edge", face=6).site.snare
    bought = do(at(PIT), "cross-crawl", "luck", face=6)
    assert (bought.party[0].luck, bought.site.snare, bought.peril) == (0, None, None)


def test_a_curio_gives_its_prize_once_and_then_calls_for_a_save():
    assert "touch" not in offers(at(replace(GUARDS, curio=ROPE)))
    game = do(at(Site(curio=ROPE)), "touch", face=6)
    assert (game.party[0].luck, game.peril.harm) == (2, "injury")
    assert "touch" not in offers(do(game, "lose-0"))


def test_an_ordeal_bars_the_lair_and_takes_no_price_from_one_who_cannot_pay():
    ways = Touch("Swim", "", "exhaustion", "Glug."), Touch("Cut the cards", "", "luck")
    game = at(Site(), beyond=LAIR)
    game = do(replace(game, level=replace(game.level, ordeal=Ordeal("Water", "", ways))), "go-1")
    assert game.progress.here == 2
    paid = do(game, "ordeal-1", "go-1")
    assert (paid.party[0].luck, paid.progress.here) == (0, 3)
    assert list(offers(game.with_sheet(0, paid.party[0]))) == ["ordeal-0", "back"]


def test_a_token_leads_deeper_and_leaving_without_one_costs_a_week():
    won = do(at(LAIR), "talk-flatter", "talk-food", "leave")
    assert (won.depth, won.spare, won.party[0].coins, won.party[0].xp) == (2, 2, 100, 1)
    assert len({lead.name for lead in won.leads}) == 2 and "lead-back" not in offers(won)
    left = do(at(Site(), haul=Hoard(9)), "leave")
    assert (left.depth, left.spare, left.party[0].coins, left.party[0].xp) == (1, 1, 9, 0)
    lost = do(at(Site(), spare=0), "leave")
    assert (lost.ending, lost.story[-1], offers(lost)) == ("lost", lost.quest.lost, {})


def test_luck_beyond_ones_traits_does_not_keep_in_town():
    assert do(at(Site(), luck=3), "leave").party[0].luck == 1


def test_three_lights_are_just_enough_to_risk_three():
    for torches, enough in (2, False), (3, True):
        game = at(Site()).with_sheet(0, Adventurer("Maud", items=(Item("Torches", torches),)))
        assert risks.can_pay(game, 0, "light") == enough


def test_the_villain_is_won_over_or_beaten_and_each_has_its_ending():
    lair = replace(LAIR, band=replace(LAIR.band, parting="They part."))
    assert do(at(lair, depth=5), "talk-flatter", "talk-food").story[-1] == "They part."
    assert do(at(lair, depth=5), "attack", "attack").story[-1] == LORE.quests[0].beaten


def test_the_dead_leave_their_haul_and_their_purse_to_an_heir_who_costs_a_week():
    game = at(BRAWL, luck=0, haul=Hoard(7, token=True))
    game = game.with_sheet(0, replace(game.party[0], coins=30))
    game = do(game, "attack", "lose-0", "attack", "die", face=6)
    assert "Maud" in game.story[-1] and "Bandit" in game.story[-1]
    game = follow(follow(game, "again"), "lead-back")
    assert (game.spare, game.party[0].coins, game.site_of(2).hoard) == (
        1,
        30,
        Hoard(107, token=True),
    )
    assert not game.site_of(2).band.fighting


def test_the_shop_sells_one_of_each_and_no_two_things_that_do_the_same():
    game = do(at(Site(), "Sword", haul=Hoard(900, token=True), last_check=True), "leave")
    game = replace(game, stall=tuple(edges.TOOLS))
    game = game.with_sheet(0, replace(game.party[0], luck=0, items=(Item("Sword", broken=True),)))
    wares = [move for move in offers(game).values() if move.own]
    assert len({move.note for move in wares}) == len(wares) > 15
    for ware in wares:
        bought = do(game, ware.key)
        price = int(ware.label.rpartition(" ")[2][:-1])
        assert bought.party[0].coins == 900 - price and ware.key not in offers(bought)


def test_training_trades_a_spare_week_for_a_trait():
    game = do(at(Site(), haul=Hoard(token=True)), "leave", "train", "trait-Quick")
    assert ([e.name for e in game.party[0].traits], game.spare) == (["Clever", "Quick"], 1)


@pytest.mark.parametrize(
    ("calling", "site", "done"),
    [
        ("confessor", LAIR, lambda game: game.band.signs == ("a", "b")),
        ("sapper", PIT, lambda game: not game.site.snare),
        ("bonesetter", Site(), lambda game: not game.party[0].traits[0].lost),
        ("mummer", BRAWL, lambda game: not game.band.fighting),
        ("wrestler", BRAWL, lambda game: not game.band),
        ("tinker", Site(curio=ROPE), lambda game: game.party[0].luck == 2 and not game.peril),
    ],
)
def test_each_calling_has_its_feat_once_a_delve(calling, site, done):
    game = at(site, calling=calling)
    game = game.with_sheet(0, replace(game.party[0], traits=(Trait("Big", True),) * 2))
    assert not done(game) and done(after := do(game, "feat-0", face=6))
    assert "feat-0" not in offers(after.with_site(2, site))


FINDS = {
    "rewind": (BRAWL, "attack rewind", lambda game: "rewind" not in offers(game)),
    "candle": (LAIR, "candle", lambda game: game.band.signs[1:] and gear.lights(*game.party) == 2),
    "boots": (BRAWL, "run lose-0", lambda game: not game.met),
    "daylight": (BRAWL, "daylight", lambda game: game.haul.worth == 100 and not game.wonders),
    "needle": (BRAWL, "needle", lambda game: game.in_town),
    "bell": (BRAWL, "bell", lambda game: game.hirelings),
    "spoon": (PIT, "", lambda game: list(offers(game)) == ["cross-edge", "back"]),
    "die": (
        PIT,
        "cross-leap",
        lambda game: game.peril.roll.advantage and not offers(game).get("luck"),
    ),
    "warrant": (BRAWL, "attack lose-0 attack cheat", lambda game: game.living and not game.wonders),
    "sword": (BRAWL, "attack luck", lambda game: not game.band),
    "crown": (LAIR, "crown", lambda game: game.band.pleased and "crown" not in offers(game)),
    "glove": (LAIR, "talk-flatter steal luck", lambda game: game.haul and not game.band.fighting),
    "purse": (GUARDS, "talk-flatter talk-food leave", lambda game: game.party[0].coins == 200),
}


@pytest.mark.parametrize("power", get_args(Power))
def test_each_strange_find_changes_play(power):
    site, keys, done = FINDS[power]
    game = at(site, finds=[power])
    assert game.has(power) and done(do(game, *keys.split(), face=6))


def test_a_place_is_here_when_one_stands_in_it():
    plan = Plan(PLAN.rooms, (*PLAN.exits[:2], Exit(3, 2, 3, secret=True)))
    game = do(at(GUARDS), "talk-flatter")
    scene = played(replace(game, level=replace(game.level, plan=plan)), "talk-food")
    assert "You learn of a secret door, here." in scene.news


def test_nothing_gives_advantage_in_the_dark():
    game = at(BRAWL, "Bow")
    assert edges.advantage(game, 0, "attack") == "Bow"
    dark = game.with_sheet(0, replace(game.party[0], items=(Item("Bow"),)))
    assert edges.advantage(dark, 0, "attack") == ""


def test_one_sign_leaves_two_answers_and_a_second_leaves_the_true_one():
    scene = Scene(seeded(1), at(Site()), 0, LORE)
    wants = [stocking.nature(scene, 3) for _ in range(60)]
    snares = [stocking.snare(scene) for _ in range(60)]
    read = [pair for each in wants for pair in zip(each.likes, each.signs, strict=True)]
    read += [(each.safe[0], (each.trap.sign, each.clue)) for each in snares]
    assert {answer for answer, _ in read} == {*get_args(Ploy), *get_args(Crossing)} - {"wine"}
    for answer, (first, second) in read:
        assert len(set(FITS[first])) == 2 and set(FITS[first]) & set(FITS[second]) == {answer}


def test_the_content_is_whole():
    assert all(map(edges.good_for, lists.TRAITS)) and set(LORE.tales) == set(get_args(Tale))
    for one, other in combinations((*LORE.wants, *LORE.traps), 2):
        assert set(one.fits) != set(other.fits)
    assert len(LORE.themes) >= 9  # seven dungeons in a quest at most, and a choice to the last
    for theme in LORE.themes:
        assert len([each for each in theme.chambers if each.prize != "trait"]) >= 5
        for each in theme.chambers:
            assert each.prize and set(each.fits) <= set(lists.TRAITS)
            assert bool(each.gives) == (each.prize in ("trait", "gear", "ally"))
            assert each.prize != "gear" or lists.ware(each.gives)
            assert each.lost or each.risk in ("light", "coins")
    for each in LORE.ordeals:
        assert any(way.lost for way in each.ways)  # so that one with nothing can still pass


def test_no_opening_or_master_comes_twice_in_a_run_or_in_the_run_after_a_win():
    dice, drawn, openings, masters = seeded(2), (), [], []
    for _ in range(2):
        game = play.begin(dice, LORE, play.rolled(dice, "Maud"), drawn).game
        while True:
            openings.append(game.level.aloud)
            masters.append(game.lair[1].sign)
            if game.last_depth:
                break
            game = follow(
                follow(replace(game, haul=Hoard(token=True), last_check=True), "leave"), "lead-0"
            )
        drawn = game.drawn
    assert len(set(openings)) == len(set(masters)) == 10


@pytest.mark.parametrize("seed", range(4))
def test_any_moves_leave_a_game_that_goes_on_and_can_be_stored(seed):
    dice, source = seeded(seed), random.Random(seed)
    game = replace(play.begin(dice, LORE, play.rolled(dice, "Maud")).game, depth=1 + seed)
    for step in range(150):
        moves = [each for each in play.moves(game, 0) if each.key != "leave" or step % 5 == 0]
        source.choice(moves).do(scene := Scene(dice, game, 0, LORE))
        game = scene.game
        assert msgspec.json.decode(msgspec.json.encode(game), type=Game) == game
        if game.ending:
            break


def test_a_veteran_wins_about_half_and_often_loses_an_adventurer():
    tally = delvers.quests(40, delvers.Veteran)
    assert 40 / 3 <= tally["won"] <= 80 / 3 and tally["with a death"] >= 40 / 5


def test_care_wins_the_first_delve_about_half_the_time_and_recklessness_seldom():
    careful, reckless = (delvers.first_delves(60, e) for e in (delvers.Newcomer, delvers.Reckless))
    assert 24 <= careful["token"] <= 36 and reckless["token"] < careful["token"] / 2
