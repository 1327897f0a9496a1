"""/show."""

import io
from pathlib import Path

import pytest
from rich.console import Console

from bot.terminal.play import from_script
from bot.terminal.screen import Screen
from tests.images import plain, shows
from tests.standin import File
from tests.stored import contents

LETTER = File("the-duke-did-it.png", plain("red"))


def pictures(member):
    return [each for message in member.seen for each in message.pictures]


async def test_the_party_sees_a_handout_and_not_the_name_of_its_file(ref, ann):
    assert (await ref.run("/show", picture=LETTER, caption="A *torn* letter")).private
    (message,) = [each for each in ann.seen if each.pictures]
    assert "duke" not in str(message.payload) + str(list(message.files))
    assert message.pictures[0].alt == "A *torn* letter"
    assert shows(message.pictures[0].png, "red")
    assert "A handout: A *torn* letter" in (await ann.run("/journal show")).text


@pytest.mark.usefixtures("no_workers")
async def test_a_handout_for_one_player_reaches_only_them(ref, ann, bob):
    await ref.run("/show", picture=LETTER, caption="Your father's seal", to=ann)
    (envelope,) = bob.seen
    assert envelope.pinged == {ann}
    assert "sealed for Ann" in (await bob.press(envelope, "Open")).text
    await bob.run("/journal show")
    await bob.run("/privacy export")
    opened = await ann.press(envelope, "Open")
    assert opened.private and shows(opened.pictures[0].png, "red")
    assert not pictures(bob) and not any("father" in each.text for each in bob.seen)
    await ref.run("/undo")
    assert "taken back" in (await ann.press(envelope, "Open")).text


@pytest.mark.usefixtures("no_workers")
@pytest.mark.parametrize(
    ("file", "cause"),
    [(File("a.png", plain()[:60]), "damaged"), (File("a.png", plain(), 2**26), "over the limit")],
)
async def test_a_bad_picture_changes_nothing(ref, database, file, cause):
    before = await contents(database)
    assert cause in (await ref.run("/show", picture=file)).text
    assert await contents(database) == before


@pytest.mark.usefixtures("no_workers")
async def test_the_terminal_says_where_it_saved_a_picture(direct, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("letter.png").write_bytes(LETTER.content)
    screen = Screen(Console(file=io.StringIO()))
    await from_script(direct.path, screen, ["/show picture:letter.png caption:A letter"])
    assert "Saved as handout.webp" in screen.console.file.getvalue()
    assert shows(Path("handout.webp").read_bytes(), "red")


@pytest.mark.usefixtures("no_workers")
async def test_a_handout_is_in_the_lore_of_whoever_saw_it(ref, ann, bob):
    await ref.run("/show", picture=LETTER, caption="A map")
    await ref.run("/show", picture=LETTER, caption="A seal", to=ann)
    assert (await bob.run("/lore show")).options == ["A map"]
    card = await ann.pick(await ann.run("/lore show"), "A seal")
    assert card.private and "Session 1, day 1" in card.text and shows(card.pictures[0].png, "red")


async def test_a_sealed_handout_is_found_by_its_player_alone(ref, ann, bob):
    await ref.run("/show", picture=LETTER, caption="A quillon", to=ann)
    assert (await ann.pick(await ann.run("/find words:quillon"), "A quillon")).pictures
    assert "Nothing that you may read" in (await bob.run("/find words:quillon")).text
