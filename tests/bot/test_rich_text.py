"""Clickable commands, dice faces and the menu on a member."""

import io

from PIL import Image

from scripts.dice_faces import drawn


async def test_commands_that_we_name_are_clickable(ann):
    assert (await ann.run("/sheet character:Nobody")).clickable == ["/character list"]
    assert (await ann.run("/save")).clickable == ["/save"]
    card = await ann.run("/help topic:commands")
    while "Next page" in card.buttons:
        assert len(card.clickable) > 20
        await ann.press(card, "Next page")


async def test_a_command_in_users_text_is_not(game, ann):
    text = "\v/privacy erase </save:1> /save \f3"
    await game.give(ann, name=text, look=text, items=[text])
    await ann.run("/roll", dice=f"d4 # {text}", name=text)
    await ann.run("/note", text=text)
    await ann.run("/journal show")
    await ann.run("/sheet", character="Zed, \v/undo")
    assert {name for card in ann.seen for name in card.clickable} == {"/roll", "/character list"}
    assert not any(card.faces for card in ann.seen)


async def test_faces_are_uploaded_once_and_stand_beside_their_numbers(game, ann):
    game.discord.emojis.clear()
    await game.restart()
    await game.restart()
    posts = [path for method, path in game.discord.requests if method == "POST"]
    assert sum(path.endswith("/emojis") for path in posts) == 6
    for face in range(1, 7):
        uploaded = Image.open(io.BytesIO(game.discord.emoji_images[f"d6_{face}"]))
        assert uploaded.tobytes() == drawn(face).tobytes()
    game.rolls(2, 5, 6, 3)
    card = await ann.run("/save luck:3 advantage:true")
    assert card.faces == [2, 5] and "Rolled 2 and 5" in card.text
    assert (await ann.run("/roll dice:d6+d8")).faces == [6]
    many = await ann.run("/roll dice:200d6")
    assert (many.faces, many.files) == ([], {})
    assert "d6_" not in (await ann.run("/journal show")).raw


async def test_dice_are_digits_until_an_upload_succeeds(game, ann):
    del game.discord.emojis["d6_4"]
    game.discord.fail("upload", 400, 30008)
    await game.restart()
    game.rolls(2, 2)
    assert "Rolled **2**;" in (await ann.run("/save luck:3")).raw
    game.discord.emojis.clear()
    game.discord.fail("upload", 400, 50035, applied=True)  # as if another process were first
    await game.restart()
    assert (await ann.run("/save luck:3")).faces == [2]


async def test_right_clicking_a_member_shows_whom_they_play(game, ann, bob):
    assert "no character" in (await bob.right_click(ann, "Character sheet")).text
    assert "Make my own" in (await ann.right_click(ann, "Character sheet")).buttons
    await game.give(ann)
    card = await bob.right_click(ann, "Character sheet")
    assert card.private and card.text.startswith("Maud")
    assert not (await bob.press(card, "Post it here")).private
    await game.give(ann, "hero", name="Ash")
    assert (await bob.right_click(ann, "Character sheet")).text.startswith("Ash")


async def test_a_calls_card_shows_faces_and_nothing_stored_holds_a_mark(game, ann, ref):
    await game.give(ann)
    await ref.run("/party hire name:Dob")
    call = await ref.run("/call")
    game.rolls(1)
    await ann.run("/save")
    assert call.faces == [1]
    await ref.run("/time pass days:2")
    await ref.run("/encounter start foes:ogre")
    await ann.run("/roll dice:2d6 name:Axe")
    stored = str(game.query("SELECT body FROM records") + game.query("SELECT * FROM journal"))
    assert not [mark for mark in (r"\x0b", r"\x0c", r"\u000b", r"\f") if mark in stored]
