"""When Discord refuses a message, whoever asked is told, and the log says what to mend."""

import pytest

from bot.discord import render

TOO_LONG = "Must be between 1 and 80 in length."


@pytest.fixture
async def sheet(game, ann):
    """A card whose menu redraws it in place."""
    return await ann.submit(await ann.run("/character new"), name="Maud")


async def test_without_uploads_a_map_is_in_words_and_play_goes_on(game, server, ref, ann):
    openings = await ann.run("/solo"), await ref.run("/solo")  # which have no map
    server.uploads_limited = True
    card = await ann.run("/solo")
    assert (card.private, card.pictures, ann.seen) == (False, [], [*openings, card])
    server.uploads_limited = False
    usual = await ref.run("/solo")
    (picture,) = usual.pictures
    server.uploads_limited = True
    before = usual.text
    assert await ref.press(usual, usual.buttons[0]) is usual
    assert usual.text != before and usual.pictures == []
    assert picture.alt not in before and picture.alt.split()[0] in card.text


@pytest.mark.parametrize("line", ["/character export", "/campaign export"])
@pytest.mark.parametrize("open_dms", [True, False])
async def test_without_uploads_a_file_comes_by_direct_message(game, server, ref, line, open_dms):
    await game.give(ref)
    server.uploads_limited, ref.dm().channel.bot_may_post = True, open_dms
    told = await ref.run(line)
    assert told.private and "limited uploads" in told.text
    assert ("allow direct messages" in told.text) != open_dms
    assert [len(each.files) for each in ref.dm().seen] == [1] * open_dms


async def test_a_press_whose_update_is_refused_is_told(game, ann, sheet, caplog):
    game.discord.fail("update", 400, 50035)
    await ann.pick(sheet, sheet.options[0], menu=0)
    assert ann.seen[-1].private and "may be out of date" in ann.seen[-1].text
    action = game.discord.last.data["custom_id"].partition(":")[0]
    assert f"the action {action} in server {ann.channel.server.id}" in caplog.text


async def test_a_press_that_is_answered_too_late_still_redraws_its_card(game, ann, sheet):
    before = sheet.text
    game.discord.fail("update", 404, 10062)
    await ann.pick(sheet, sheet.options[0], menu=0)
    assert sheet.text != before and ann.seen[-1] is sheet


async def test_a_private_reply_that_is_too_late_comes_by_direct_message(game, ann):
    game.discord.fail("callback", 404, 10062)
    await ann.run("/roll", dice="d6 my own affair", private=True)
    assert "my own affair" in ann.dm().channel.last.text


@pytest.mark.parametrize("refusals", [1, 2])
async def test_a_first_response_that_is_refused_is_told(game, ann, refusals):
    game.discord.fail("callback", 400, 50035, times=refusals)
    await ann.run("/roll", dice="d6", private=True)
    (told,) = [*ann.seen, *ann.dm().seen]
    assert "would not take my reply" in told.text
    assert told.private if refusals == 1 else told.channel is ann.dm().channel


async def test_a_form_that_is_refused_is_told(game, ann):
    game.discord.fail("callback", 400, 50035)
    assert "would not open the form" in (await ann.run("/character new")).text


async def test_the_log_names_the_command_and_fields_and_quotes_no_player(game, ann, caplog):
    fields = {"data.components.0.label": TOO_LONG, "data.content": 'Value "Hushed" is not valid.'}
    game.discord.fail("callback", 400, 50035, fields=fields)
    await ann.run("/roll", dice="d6 Hushed", private=True)
    assert caplog.messages == [
        f"A message for /roll in server {ann.channel.server.id} was not delivered: status 400, "
        f"code 50035; faulty fields: data.components.0.label {TOO_LONG[:-1]}, data.content"
    ]


async def test_a_reply_that_cannot_be_built_is_told_and_logged(game, ann, monkeypatch, caplog):
    def broken(form):
        raise ValueError(form.title)

    monkeypatch.setattr(render, "modal", broken)
    assert "Something went wrong" in (await ann.run("/character new")).text
    (record,) = caplog.records
    assert "/character new" in record.message and "failed with ValueError:\n" in record.message
    caplog.clear()
