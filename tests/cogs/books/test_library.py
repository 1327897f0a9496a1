from data.repositories.books import adventure
from rules import limits
from tests.books import CELLAR, source
from tests.rules.book.test_twine import published
from tests.standin import File

FIRST = """
    :: Start
    One. [Gain 2 XP]
    [[On->Middle]]
    :: Middle
    Two.
    [Wit @ 2] [[Think->End]] else [[End]]
    [[Leave->End]]
    :: End [survival]
    Three.
"""
SECOND = """
    :: Start
    New. [Gain 2 XP]
    [[Out->Door]]
    :: Door [survival]
    Out.
"""


def twee(text):
    return File("book.twee", text.encode())


async def test_a_referee_adds_a_book_for_this_server_alone(game, ann, ref):
    assert "Only a referee" in (await ann.run("/book add", file=twee(CELLAR))).text
    added = await ref.run("/book add", file=twee(CELLAR))
    assert "The Short Cellar is added" in added.text and "% survival" in added.text
    assert await ann.complete("/book play", "title", "cel") == ["The Short Cellar"]
    shelf = await ann.run("/book play")
    assert shelf.options == [adventure().title, "The Short Cellar"]
    assert "Cellar: choose a class" in (await ann.pick(shelf, "The Short Cellar")).text
    assert "Cellar: choose a class" in (await ann.run("/book play title:short")).text
    assert "making a hero" in (await ann.run("/book list")).text
    assert "Cellar: choose a class" in (await ref.press(added, "Play")).text
    stranger = game.discord.server().member("Cy")
    assert "No book here" in (await stranger.run("/book play", title="The Short Cellar")).text


async def test_a_faulty_book_is_refused_with_its_faults_and_replaces_nothing(
    ann, ref, shelve, begin
):
    await shelve(FIRST)
    card = await ref.run("/book add", file=twee(source(SECOND.replace("->Door", "->Dour"))))
    assert card.private and "Line 3" in card.text and "Dour" in card.text
    assert "One." in (await begin(ann)).text


async def test_what_is_no_book_is_refused(ref):
    for file, cause in [
        (File("a.png", b"\x89PNG\r\n\x1a\n\0\0"), ""),
        (File("a.twee", b"", size=limits.BOOK_FILE + 1), "limit"),
        (twee(CELLAR.replace("The Short Cellar", adventure().title)), "built-in adventure"),
    ]:
        card = await ref.run("/book add", file=file)
        assert card.private and cause in card.text and "went wrong" not in card.text
    assert (await ref.run("/book list")).options == [adventure().title]


async def test_a_new_edition_strands_no_reader(game, ann, bob, ref, shelve, begin):
    await shelve(FIRST)
    on_a_page = await ann.press(await begin(ann), "On")
    in_a_test = await bob.press(await begin(bob), "On")
    game.rolls(1, 1)
    await bob.press(in_a_test, "Think")
    added = await ref.run("/book add", file=twee(source(SECOND)), replace=True)
    assert "is replaced" in added.text
    await ann.press(on_a_page, "Leave")
    assert "new edition" in on_a_page.text and "XP 2" in on_a_page.text
    assert "Survival: Door" in (await ann.press(on_a_page, "Out")).text
    for _ in range(2):  # the first press only brings the card up to date
        await bob.press(in_a_test, "Auto")
    assert "Survival: Door" in (await bob.press(in_a_test, "Out")).text


async def test_a_removed_book_keeps_its_readers_places(ann, ref, shelve, begin):
    await shelve(FIRST)
    listed = await ann.run("/book list")
    card = await begin(ann)
    assert "cannot be removed" in (await ref.run("/book remove", title=adventure().title)).text
    assert await ref.complete("/book remove", "title") == ["A Test"]
    asked = await ref.run("/book remove", title="A Test")
    screen = asked.copy()
    assert "Only a referee" in (await ann.forge(asked.custom_ids[0])).text
    assert "is removed" in (await ref.press(asked, "Remove")).text
    assert "already removed" in (await ref.press(screen, "Remove")).text
    assert "place is kept" in (await ann.press(card, "On")).text
    assert "removed" in (await ann.pick(listed, "A Test")).text
    assert (await ann.run("/book play")).options == [adventure().title]
    await shelve(FIRST)
    assert "Two." in (await ann.press(card, "On")).text


async def test_a_story_published_from_twine_is_added_and_read_with_no_hero(ann, ref):
    page = published(("Gate", "''Fog'' //falls//.<img>\n[[Walk on]]"), ("Walk on", "Home."))
    added = await ref.run("/book add", file=File("fog.html", page.encode()))
    assert "no hero" in added.text and "Pictures" in added.text
    card = await ann.run("/book play title:Fog")
    assert "falls" in card.text and "Vigor" not in card.text and card.buttons == ["Walk on"]
    await ann.press(card, "Walk on")
    assert "The end" in card.text and "Survival" not in card.text
    assert "falls" in (await ann.press(card, "Read again")).text


async def test_a_referee_picks_a_story_from_an_archive(ref):
    archive = twee(published(("A", "Wet.")) + published(("A", "Dry."), name="Sun"))
    refusal = await ref.run("/book add", file=archive)
    assert "“Fog & Rain” and “Sun”; pick one with the “title” option" in refusal.text
    added = await ref.run("/book add", file=archive, title="sun")
    assert "Dry." in (await ref.press(added, "Play")).text


def untitled(words):
    return twee(f":: StoryTitle\nUntitled Story\n:: Start\n{words}\n[[End]]\n:: End\nDone.")


async def test_a_namesake_is_kept_beside_the_first_until_a_referee_replaces_it(game, ann, ref):
    await ref.run("/book add", file=untitled("Wet."))
    second = await ref.run("/book add", file=untitled("Dry."))
    assert "Untitled Story (2) is added" in second.text and "both are kept" in second.text
    assert "Wet." in (await ann.run("/book play title:Untitled Story")).text
    assert "Dry." in (await ann.run("/book play title:Untitled Story (2)")).text
    third = await ref.run("/book add", file=untitled("Damp."))
    assert third.buttons == ["Play", "Replace Untitled Story", "Replace Untitled Story (2)"]
    assert "referee" in (await ann.press(third, "Replace Untitled Story (2)")).text
    await ref.press(third, "Replace Untitled Story (2)")
    assert "Untitled Story (2) is replaced" in third.text
    assert "since been replaced" in (await ref.press(second, "Replace")).text
    await game.restart()
    assert (await ann.run("/book list")).options[1:] == ["Untitled Story", "Untitled Story (2)"]
    assert "Wet." in (await ann.run("/book play title:Untitled Story")).text
    assert "Damp." in (await ann.run("/book play title:Untitled Story (2)")).text
    assert len(game.query("SELECT id FROM records WHERE kind IN ('edition', 'leaf')")) == 2 * 3
