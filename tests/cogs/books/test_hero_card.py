"""The hero of a story, from the page that is being read."""


async def test_anyone_sees_the_hero_in_private_and_the_page_stays(game, ann, bob):
    game.rolls(1, 2)
    page = await ann.press(await ann.run("/book play"), "Soldier")
    before = page.text
    for member in ann, bob:
        card = await member.press(page, "Hero")
        assert card.private
        assert card.text.startswith("Soldier, in ")
        assert "Vigor 9" in card.text
    assert page.text == before


async def test_a_described_tag_is_named_once_with_its_meaning(ann, shelve, begin):
    await shelve(
        ":: StoryGlossary\nTag OATH: You swore.\n"
        ":: Start\n[Gain Tag OATH] [Gain Tag MUD]\n[[End]]\n:: End [victory]"
    )
    page = await begin(ann, "Oaf")
    assert "New tag: OATH\nYou swore.\nNew tag: MUD" in page.text
    sheet = (await ann.press(page, "Hero")).text
    assert "Tags: MUD\n" in sheet and "OATH: You swore." in sheet
