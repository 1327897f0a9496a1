import json

import pytest

from rules import limits
from tests.standin import File


async def test_a_new_adventurer_by_form_and_menus(game, ann):
    form = await ann.run("/character new pronouns:she/her trait:Left-handed")
    card = await ann.submit(form, name="Maud", look="tall", kit="Spear")
    assert "already been created" in (await ann.submit(form, name="Maud")).text
    await ann.pick(card, "Crowbar", "Candles")
    await ann.submit(await ann.pick(card, "Something else"), equipment="Goat")
    sheet = await game.sheet(ann)
    assert card.options == []
    assert (sheet["pronouns"], sheet["look"], sheet["luck"], sheet["coins"]) == (
        "she/her",
        "tall",
        1,
        0,
    )
    assert sheet["traits"] == [{"name": "Left-handed", "lost": False}]
    items = {item["name"]: item["quantity"] for item in sheet["items"]}
    assert items == {"Torches": 6, "Rations": 7, "Spear": 1, "Crowbar": 1, "Candles": 4, "Goat": 1}


async def test_the_dice_choose_what_is_left(game, ann):
    card = await ann.run("/character new name:Maud weapon:sword")
    await ann.press(card, "Choose for me")
    sheet = await game.sheet(ann)
    assert (card.options, len(sheet["items"]), sheet["items"][2]["name"]) == ([], 6, "Sword")


async def test_sheets_survive_a_restart(game, ann):
    await ann.run("/character new random:true")
    before = await game.sheet(ann)
    await game.restart()
    assert await game.sheet(ann) == before


async def test_two_servers_never_see_each_others_sheets(game, ann):
    await game.give(ann)
    abroad = game.discord.server().member(ann, manager=True)
    for line in "/sheet", "/sheet character:Maud", "/character list":
        assert (await abroad.run(line)).private
    assert await abroad.complete("/sheet", "character") == []


async def test_threads_share_a_campaign_and_private_places_have_their_own(game, server, ann, bob):
    await game.give(ann)
    for channel in server.general.thread(), server.forum_post():
        assert "Maud" in (await ann.at(channel).run("/sheet")).text
    assert "no adventurer" in (await ann.dm().run("/sheet")).text
    assert "Luck 2" in (await ann.dm().run("/save luck:2")).text
    await game.give(ann.dm(), name="Solo")
    assert not (await ann.dm().run("/session start")).private
    botless = game.discord.server(bot=False)
    card = await botless.member(ann).run("/sheet")
    assert "Solo" in card.text
    assert "Ann's own game" in (await botless.member(bob).press(card, "Roll a save")).text


async def test_names_match_loosely_and_namesakes_are_numbered(game, ann, bob, ref):
    await game.give(ann, name="D'Arcy", luck=4)
    assert "Luck 4" in (await bob.run("/sheet character:d’arcy")).text
    await game.give(bob, name="D'Arcy", luck=5)
    assert "Luck 5" in (await bob.run("/sheet character:darcy")).text
    assert "D'Arcy #1 or D'Arcy #2" in (await ref.run("/sheet character:darcy")).text
    assert "Luck 4" in (await ref.run("/sheet", character="d'arcy #1")).text
    assert await bob.complete("/sheet", "character", "da") == ["D'Arcy #2", "D'Arcy #1"]


@pytest.mark.parametrize("count", [60, limits.ITEMS])
async def test_a_long_sheet_is_shown_whole(game, ann, count):
    names = [f"{n:03}".ljust(limits.NAME, "*") for n in range(count)]
    card = await game.give(ann, items=[{"name": name, "protects": True} for name in names])
    text = card.text
    while "Next page" in card.buttons:
        text += (await ann.press(card, "Next page")).text
    assert all(name in text for name in names)
    harm = await ann.run("/harm")
    assert len(harm.options) == count
    assert "is broken" in (await ann.pick(harm, names[-1])).text


async def test_switching_and_the_one_played_last(game, ann, bob):
    await game.give(ann)
    await game.give(ann, name="Osk")
    await game.give(ann, "hero", name="Ash")
    assert (await game.sheet(ann))["name"] == "Ash"
    await ann.run("/coins add amount:1")
    assert (await game.sheet(ann))["name"] == "Osk"
    await ann.pick(await ann.run("/character switch"), "Maud")
    assert (await game.sheet(ann))["name"] == "Maud"
    await ann.run("/character switch character:Ash")
    assert (await game.sheet(ann))["name"] == "Ash"
    assert "Maud" in (await ann.run("/party show")).text
    assert (await bob.run("/character switch character:Osk")).private
    assert "use /hero" in (await ann.run("/save character:Ash")).text


async def test_a_loan_lasts_until_the_session_ends(game, ann, bob, ref):
    await game.give(ann)
    await ann.run("/character lend", to=bob)
    assert "Coins 0 → 1" in (await bob.run("/coins add amount:1")).text
    assert "lent to Bob" in (await ann.run("/sheet")).text
    for line in "/character delete character:Maud", "/character retire character:Maud":
        assert "Ann or a referee" in (await bob.run(line)).text
    await ref.run("/session end")
    assert (await bob.run("/coins add amount:1 character:Maud")).private
    await ann.run("/character lend", to=bob)
    await ann.run("/character lend", to=ann)
    assert (await bob.run("/coins add amount:1 character:Maud")).private


async def test_the_retired_and_the_fallen_stay_listed(game, ann):
    await game.give(ann, name="Old", alive=False)
    await game.give(ann)
    await ann.run("/character retire")
    listing = (await ann.run("/character list")).text
    assert "Old (dead)" in listing
    assert "Maud (retired)" in listing
    assert "has retired" in (await ann.run("/save character:Maud")).text
    await ann.run("/character switch character:Maud")
    assert "Maud" in (await ann.run("/party show")).text


async def test_deleting_is_confirmed_and_hands_back_the_sheet(game, ann):
    await game.give(ann, coins=9)
    before = await game.sheet(ann)
    card = await ann.run("/character delete")
    assert await game.sheet(ann) == before
    stale = card.copy()
    await ann.press(card, "Delete")
    await ann.press(stale, "Delete")
    assert json.loads(card.files["maud-sheet.json"]) == before
    assert (await ann.run("/sheet")).private
    await ann.run("/undo")
    assert await game.sheet(ann) == before


async def test_any_field_can_be_corrected(game, ann):
    await game.give(ann, traits=["Big"])
    card = await ann.run("/character edit", luck=0, name="Maude", traits="Big (lost), Quick")
    assert "Luck 1 → 0" in card.text
    assert (await game.sheet(ann))["traits"] == [
        {"name": "Big", "lost": True},
        {"name": "Quick", "lost": False},
    ]
    assert "has no vigor" in (await ann.run("/character edit vigor:3")).text
    await game.give(ann, "hero", name="Ash")
    assert "Alive yes → no" in (await ann.run("/character edit vigor:0")).text
    assert "give “vigor”" in (await ann.run("/character edit alive:true")).text
    await ann.submit(await ann.run("/character edit"), class_="Bard")
    assert (await game.sheet(ann))["class"] == "Bard"


async def test_a_form_does_not_write_over_play_that_went_on_meanwhile(game, ann):
    await game.give(ann, traits=["Big"])
    form = await ann.run("/character edit")
    await ann.pick(await ann.run("/harm"), "Big")
    assert "changed while" in (await ann.submit(form, traits="Huge")).text
    await ann.submit(form, look="tired")
    sheet = await game.sheet(ann)
    assert (sheet["look"], sheet["traits"]) == ("tired", [{"name": "Big", "lost": True}])


async def test_a_file_that_is_no_sheet_or_too_large_is_refused(game, ann):
    assert "a picture" in (await ann.run("/character import", file=File("a", b"\x89PNG"))).text
    game.discord.fail("download", 404)
    big = File("big.json", b"{}", size=limits.SHEET_FILE + 1)
    assert "over the limit" in (await ann.run("/character import", file=big)).text
    # The fault is still waiting, so the large file was never fetched.
    assert "attach it again" in (await ann.run("/character import", file=File("a", b"{}"))).text
    assert "“hp”" in (await game.give(ann, hp=3)).text


async def test_sitting_out(game, ann, bob, ref):
    await game.give(ann)
    await game.give(bob, name="Osk")
    await ann.run("/party leave")
    await ref.run("/coins split amount:4")
    assert "Sitting out: Maud" in (await bob.run("/party show")).text
    await ann.run("/party join")
    assert (await ann.run("/party join")).private
    await ref.run("/coins split amount:4")
    assert [(await game.sheet(each))["coins"] for each in (ann, bob)] == [2, 6]


async def test_a_books_hero_can_be_the_one_played_last(game, ann):
    await game.give(ann)
    card = await ann.run("/book play")
    await ann.press(card, card.buttons[0])
    assert "Vigor" in (await ann.run("/sheet")).text
    await ann.run("/rest")
    assert "Maud" in (await ann.run("/sheet")).text


async def test_a_heros_marks_may_be_typed_as_they_are_printed(game, ann):
    await game.give(ann, "hero", items=["SHD"])
    assert "XP 0 → 2" in (await ann.run("/hero gain", what="[Gain 2 XP]")).text
    assert "Vigor 8 → 6" in (await ann.run("/hero lose", what="3 Vigor living")).text


@pytest.mark.parametrize(
    ("kit", "items"),
    [
        (None, ["Sword", "Rope (50 ft)", "Tinderbox", "Backpack"]),
        ("chalk; bow, shield and goat.", ["Bow", "Chalk", "Shield", "goat"]),
        ("Pan, Flint and steel, ink, and tent", ["Pan", "Flint and steel", "Ink", "Tent"]),
    ],
)
async def test_one_form_makes_a_whole_adventurer(game, ann, kit, items):
    form = await ann.press(await ann.run("/save"), "Make my own")
    card = await ann.submit(form, name="Maud", trait="Big", **({"kit": kit} if kit else {}))
    assert (card.options, card.buttons) == ([], ["Roll a save", "With advantage"])
    assert [each["name"] for each in (await game.sheet(ann))["items"][2:]] == items


async def test_too_much_gear_brings_the_form_back(ann):
    card = await ann.submit(await ann.run("/character new"), name="Maud", kit="ink,tent,sack,wine")
    assert "4 pieces of gear" in card.text and card.buttons == ["Edit and try again"]


@pytest.mark.parametrize(
    ("kit", "due"), [("Lina, Miecz, Tarcza", 1), ("Lina, Miecz, Tarcza, Pochodnia", 0)]
)
async def test_a_kit_of_unknown_names_is_asked_about(game, ann, kit, due):
    await ann.submit(await ann.run("/character new"), name="Maud", kit=kit)
    question = ann.seen[-1]
    assert not any(item["protects"] for item in (await game.sheet(ann))["items"])
    await ann.pick(question, "Miecz")
    await ann.pick(question, "Tarcza", menu=1)
    await ann.press(question, "The rest is plain gear")
    sheet = await game.sheet(ann)
    assert [item["name"] for item in sheet["items"] if item["protects"]] == ["Miecz", "Tarcza"]
    assert (sheet["weapons_due"], sheet["equipment_due"]) == (0, due)
    assert "kit is sorted" in question.text
