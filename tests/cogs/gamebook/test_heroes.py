import asyncio

import pytest

from rules.gamebook.classes import CLASSES

FIRST, SECOND = CLASSES[0].name, CLASSES[1].name


async def fall(member):
    return await member.run("/hero lose what:Vigor amount:99")


async def test_the_class_roll_offers_two_and_cannot_be_rolled_afresh(game, ann, bob):
    game.rolls(1, 1, 2)
    card = await ann.run("/hero new name:Ash")
    assert card.buttons == [FIRST, SECOND] and "rerolling 1 double" in card.text
    await game.restart()
    assert (await ann.run("/hero new")).buttons == [FIRST, SECOND]
    assert "Ann" in (await bob.press(card, FIRST)).text
    screen = card.copy()
    await ann.press(card, SECOND)
    await ann.press(screen, FIRST)
    sheet = await game.sheet(ann)
    assert (sheet["name"], sheet["class"], sheet["vigor"]) == ("Ash", SECOND, CLASSES[1].vigor)


@pytest.mark.parametrize(("name", "tags"), [("Wizard", ["WCF1"]), ("Thief", []), ("Knight", [])])
async def test_a_class_from_ones_own_book(game, ann, name, tags):
    await ann.run(f"/hero new class:{name} hit:4 dex:0 wit:1 vigor:12")
    sheet = await game.sheet(ann)
    assert [sheet[key] for key in ("hit", "dex", "wit", "vigor")] == [4, 0, 1, 12]
    assert (sheet["name"], sheet["items"], sheet["tags"]) == (f"Ann's {name}", [], tags)


async def test_one_of_our_classes_needs_no_stats_and_another_needs_all(game, ann):
    refused = await ann.run("/hero new class:Knight hit:3 vigor:9")
    assert refused.private and "“dex” and “wit”" in refused.text
    await ann.run("/hero new class:dru vigor:20")
    sheet = await game.sheet(ann)
    assert (sheet["class"], sheet["vigor"], sheet["tags"]) == ("Druid", 20, ["WCF1"])


async def test_gains_and_losses_are_shown_and_can_be_undone(game, ann):
    await game.give(ann, "hero", name="Ash")
    assert "KARMA 0 → 2" in (await ann.run("/hero gain what:karma amount:2")).text
    assert "Vigor 8 → 5" in (await ann.run("/hero lose", what="3 vigor")).text
    assert "XP 0 → 2" in (await ann.run("/hero gain", what="XP 2")).text
    assert "adds 1 to a die" in (await ann.run("/hero gain what:wpn")).text
    await ann.run("/hero gain", what="[Tag OATH]")
    await ann.run("/hero gain what:Arrow amount:3")
    assert "Arrow 3 → 2" in (await ann.run("/hero use item:arr")).text
    assert "Arrow ×2" in (await ann.run("/sheet")).text
    assert {"Vigor", "OATH", "Arrow"} <= set(await ann.complete("/hero lose", "what"))
    assert await ann.complete("/hero use", "item", "oa") == ["OATH"]
    await ann.run("/hero lose what:oath")
    assert (await game.sheet(ann))["tags"] == []
    await ann.run("/undo")
    sheet = await game.sheet(ann)
    assert (sheet["items"], sheet["tags"]) == (["WPN", "Arrow", "Arrow"], ["OATH"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lose what:WARD", "no WARD"),
        ("lose what:Rope", "holds no “Rope”"),
        ("gain what:WCF1", "gained twice"),
        ("gain what:Vigor amount:999", "limit is 999"),
        ("gain what:Rope amount:999", "limit is 200"),
        ("use item:PFS", "pfs:true"),
        ("use item:WCF1", "without being used"),
        ("gain what:2XP amount:3", "unclear"),
        ("restart", "just died"),
    ],
)
async def test_bad_input_is_refused_and_changes_nothing(game, ann, line, cause):
    await game.give(ann, "hero", items=["PFS"], tags=["WCF1"])
    before = await game.sheet(ann)
    card = await ann.run(f"/hero {line}")
    assert card.private and cause in card.text
    assert await game.sheet(ann) == before


async def test_only_the_player_or_a_referee_changes_a_hero(game, ann, bob, ref):
    assert (await bob.run("/hero gain what:XP")).buttons == ["Roll me a hero"]
    await game.give(ann, "hero", name="Ash")
    assert (await bob.run("/hero gain what:XP character:Ash")).private
    assert "XP 0 → 1" in (await ref.run("/hero gain what:XP character:Ash")).text


@pytest.mark.parametrize("word", ["und", "e", "et", "y"])
async def test_gains_are_joined_in_any_language(game, ann, word):
    await game.give(ann, "hero", items=[])
    await ann.run("/hero gain", what=f"2 XP {word} KEY, Rune y of doom")
    sheet = await game.sheet(ann)
    assert (sheet["xp"], sheet["items"]) == (2, ["KEY", "Rune y of doom"])


async def test_sfkc_at_any_time(game, ann):
    await game.give(ann, "hero", vigor=4, karma=1, items=["SFKC"])
    card = await ann.run("/hero use item:sfkc")
    assert "Vigor 4 → 5" in card.text and "KARMA 1 → 0" in card.text


async def test_shd_then_sfkc_saves_a_hero_once(game, ann, bob):
    await game.give(ann, "hero", vigor=3, items=["SHD", "SFKC"])
    card = await ann.run("/hero lose what:Vigor amount:4 living:true")
    await game.restart()
    for line in "/sheet", "/hero gain what:Vigor", "/hit difficulty:3":
        assert (await ann.run(line)).buttons == ["Use SFKC", "Die"]
    assert (await bob.press(card, "Die")).private
    screen = card.copy()
    await ann.press(card, "Use SFKC")
    assert "Vigor 4 → 1 (SHD saved 1)" in card.text
    await ann.press(screen, "Die")
    sheet = await game.sheet(ann)
    assert (sheet["alive"], sheet["vigor"], sheet["items"]) == (True, 1, ["SHD"])


async def test_several_gains_are_one_change(game, ann):
    await game.give(ann, "hero", name="Ash")
    card = await ann.run("/hero gain", what="1 WARD, 2 Dexterity and KEY")
    assert "Ash gains WARD, Dex and KEY" in card.text
    assert "WARD 0 → 1" in card.text and "Dex 2 → 4" in card.text and "New item: KEY" in card.text
    card = await ann.run("/hero lose", what="1 XP, 1 WARD and key")
    assert "Ash loses WARD and KEY" in card.text and "No XP to lose" in card.text
    assert "/hero lose" in (await ann.run("/hero gain", what="2 XP, -1 Vigor")).text
    await ann.run("/undo")
    sheet = await game.sheet(ann)
    assert (sheet["ward"], sheet["dex"], sheet["xp"], sheet["items"]) == (1, 4, 0, ["KEY"])


async def test_other_losses_stand_while_sfkc_is_offered(game, ann):
    await game.give(ann, "hero", vigor=3, items=["SHD", "SFKC"])
    card = await ann.run("/hero lose", what="4 Vigor living and SHD")
    assert "Item gone: SHD" in card.text and "Losing 3 Vigor" in card.text
    await ann.press(card, "Use SFKC")
    sheet = await game.sheet(ann)
    assert (sheet["vigor"], sheet["items"]) == (1, [])


async def test_sfkc_may_be_refused(game, ann):
    await game.give(ann, "hero", vigor=1, items=["SFKC"])
    card = await ann.press(await ann.run("/hero lose what:Vigor"), "Die")
    assert "dies" in card.text and card.buttons == ["New hero"]
    assert (await ann.run("/hit difficulty:3")).buttons == ["New hero"]
    assert "no photocopy" in (await ann.run("/hero restart")).text


async def test_xp_passes_on_once_and_buys_each_upgrade_once(game, ann, ref):
    await game.give(ann, "hero", name="Ash", xp=4)
    death = await fall(ann)
    assert "inherits 4 XP" in death.text
    assert (await ref.press(death, "New hero")).private
    game.rolls(1, 2)
    card = await ann.press(await ann.press(death, "New hero"), FIRST)
    screen = card.copy()
    await asyncio.gather(*(ann.press(screen, "+1 Hit") for _ in range(5)))
    sheet = await game.sheet(ann)
    assert (sheet["hit"], sheet["xp"]) == (CLASSES[0].hit + 1, 2)
    assert not any(label.startswith(("+1 Hit", "SFKC")) for label in card.buttons)
    await ann.run("/hero new class:Druid")
    assert (await game.sheet(ann))["xp"] == 0


async def test_upgrades_close_once_the_story_has_touched_the_sheet(game, ann):
    await game.give(ann, "hero", xp=1)
    await fall(ann)
    card = await ann.run("/hero new class:Druid")
    await ann.run("/hero gain what:XP amount:5")
    assert (await ann.press(card, "PFS")).buttons == []
    assert (await game.sheet(ann))["xp"] == 6


async def test_the_photocopy_restarts_exactly_and_any_number_of_times(game, ann):
    await game.give(ann, "hero", name="Ash", vigor=6, xp=1, items=["KEY"])
    assert "Photocopied" in (await ann.run("/hero checkpoint")).text
    copy = await game.sheet(ann)
    await ann.run("/hero gain what:XP amount:3")
    assert "Turn to E101" in (await ann.press(await fall(ann), "Restart")).text
    assert await game.sheet(ann) == copy
    await fall(ann)
    await ann.run("/hero restart")
    assert await game.sheet(ann) == copy


async def test_the_copy_or_the_inheritance_never_both(game, ann):
    await game.give(ann, "hero", name="Ash", xp=6)
    await ann.run("/hero checkpoint")
    death = await fall(ann)
    await ann.run("/hero new name:Bo class:Druid")
    await ann.press(death, "Restart")
    assert not (await game.sheet(ann, "Ash"))["alive"]
    await ann.press(await fall(ann), "Restart")
    assert (await game.sheet(ann))["name"] == "Ash"
    assert (await game.sheet(ann, "Bo"))["xp"] == 0


async def test_a_weak_hero_is_not_copied(game, ann):
    await game.give(ann, "hero", vigor=5, xp=5)
    assert "No photocopy" in (await ann.run("/hero checkpoint")).text
    assert (await fall(ann)).buttons == ["New hero"]


async def test_bookmarks_show_latest_first_and_e100_is_the_checkpoint(game, ann):
    await game.give(ann, "hero")
    for section in "E4", "E9", "E4":
        assert "Photocop" not in (await ann.run(f"/hero bookmark section:{section}")).text
    assert "Photocopied" in (await ann.run("/hero bookmark section:e100")).text
    assert "Bookmarks: e100, E4, E9" in (await ann.run("/sheet")).text


async def test_a_printed_books_class_keeps_its_numbers_for_the_next_hero(game, ann, bob):
    async def stats(member):
        sheet = await game.sheet(member)
        return [sheet[stat] for stat in ("hit", "dex", "wit", "vigor")]

    await ann.run("/hero new class:Wizard hit:2 dex:1 wit:5 vigor:4")
    await ann.run("/hero new class:Tinker hit:1 dex:1 wit:1 vigor:9")
    await fall(ann)
    assert "stats are ours" not in (await ann.run("/hero new class:wizard")).text
    assert await stats(ann) == [2, 1, 5, 4]
    assert await ann.complete("/hero new", "class", "tin") == ["Tinker"]
    await ann.run("/hero new class:Tinker dex:3")
    await ann.run("/hero new class:Tinker")
    assert await stats(ann) == [1, 3, 1, 9]
    assert "your book's Wizard or Tinker" in (await ann.run("/hero new")).text
    assert "stats are ours" in (await bob.run("/hero new class:Wizard")).text
    assert await stats(bob) == [1, 2, 4, 6]


async def test_xp_goes_to_the_character_in_play(game, ann):
    await game.give(ann, traits=["Big", "Quick", "Sly"])
    await game.give(ann, "hero", name="Ash")
    await ann.run("/coins add amount:1")
    assert "Maud gains 1 xp" in (await ann.run("/xp")).text
    await ann.run("/hit difficulty:4")
    assert "Ash gains 2 XP" in (await ann.run("/xp amount:2")).text
    assert [(await game.sheet(ann, name))["xp"] for name in ("Maud", "Ash")] == [1, 2]
    await fall(ann)
    assert "Maud gains 1 xp" in (await ann.run("/xp")).text


async def test_heroes_do_not_rest(game, ann, bob):
    await game.give(ann, "hero", name="Ash")
    assert "heroes do not rest" in (await ann.run("/rest")).text
    assert "Ash is a gamebook hero" in (await ann.run("/item add name:Rope")).text
    await game.give(ann)
    assert "heroes do not rest" in (await ann.run("/rest character:Ash")).text
    assert "Maud rests" in (await ann.run("/rest")).text
    await bob.run("/book play")
    assert "heroes do not rest" in (await bob.run("/rest")).text
