"""What Discord's own apps do with forms, menus, pings and emoji."""

import asyncio

import pytest

from bot.discord import render
from cogs.core.cards import Card, Field, Form
from cogs.core.markup import mention
from cogs.core.outcome import Outcome


async def test_a_form_opened_again_shows_todays_contents(game, ann):
    await game.give(ann)
    await ann.submit(await ann.run("/character edit"), look="A red hat")
    await ann.submit(await ann.run("/character edit"), pronouns="she")
    assert (await game.sheet(ann))["look"] == "A red hat"


async def test_a_refused_form_comes_back_as_it_was_typed(game, ann):
    await game.give(ann)
    refused = await ann.submit(await ann.run("/character edit"), traits="Big\nBig")
    form = await ann.press(refused, "Edit and try again")
    assert form.fields["traits"]["value"] == "Big\nBig"


async def test_a_space_for_the_foes_of_a_check_is_refused(game, ref, ann):
    await game.give(ann)
    game.rolls(6)
    await ref.run("/explore")
    (check,) = [each for each in ref.seen if "Start the encounter" in each.buttons]
    refused = await ref.submit(await ref.press(check, "Start the encounter"), foes=" ")
    assert refused.private and "empty" in refused.text
    await ref.submit(await ref.press(refused, "Edit and try again"), foes="ogre")
    assert "Ogre" in ref.channel.last.text


async def test_a_form_that_answers_a_form_waits_behind_a_button(game, ann, monkeypatch):
    async def another(caller, click):
        return Outcome(Form("More", "safety", [Field("more", "More")]))

    await game.give(ann)
    form = await ann.run("/character edit")
    with monkeypatch.context() as patch:
        patch.setattr(game.client.path, "click", another)
        waiting = await ann.submit(form)
    assert (await ann.press(waiting, "Open the form")).title == "More"


@pytest.mark.parametrize("sees", [True, False])
async def test_something_else_can_be_picked_again_after_its_form_is_cancelled(game, ann, sees):
    ann.channel.bot_may_see = sees
    sheet = await ann.submit(await ann.run("/character new"), name="Maud")
    before = sheet.text, sheet.custom_ids, sheet.options
    for _ in range(2):
        form = await ann.pick(sheet, "Something else", menu=0)
        assert (sheet.text, sheet.custom_ids, sheet.options) == before
    form = form if sees else await ann.press(form, "Open the form")
    await ann.submit(form, trait="Stubborn")
    assert "Stubborn" in (await ann.run("/sheet")).text


async def test_a_refused_pick_can_be_made_again(game, ann, bob):
    sheet = await ann.submit(await ann.run("/character new"), name="Maud")
    for _ in range(2):
        assert (await bob.pick(sheet, sheet.options[0], menu=0)).private


async def test_resetting_a_menu_never_brings_back_an_older_card(game, ann, bob):
    sheet = await ann.submit(await ann.run("/character new"), name="Maud")
    old, trait = sheet.copy(), sheet.options[0]
    held = game.discord.hold("edit")
    refused = asyncio.create_task(bob.pick(old, trait, menu=0))
    await held.arrived.wait()
    game.discord.settled = lambda: asyncio.sleep(0)
    await ann.pick(sheet, trait, menu=0)
    newer = sheet.text
    game.discord.settled = game.client.idle
    held.release()
    await refused
    assert sheet.text == newer != old.text
    await bob.pick(old, trait, menu=0)
    assert sheet.text == newer


@pytest.mark.parametrize("trouble", [None, "slow", "lost"])
async def test_a_ping_says_what_it_is_about(game, ref, ann, monkeypatch, trouble):
    await game.give(ann)
    if trouble == "slow":
        monkeypatch.setattr("bot.discord.replies.PATIENCE", 0)
    elif trouble == "lost":
        game.discord.fail("callback", 404, 10062)
    await ref.run("/call stakes:The bridge gives way")
    _, call = ref.channel.messages
    assert call.push == f"Roll a save · The bridge gives way {ann.mention}"
    assert (call.pinged, call.payload["content"]) == ({ann}, None)
    nudge = await ref.press(await ref.run("/waiting"), "Nudge them")
    assert nudge.push.startswith("Ref is waiting on you · Maud: 1 save to roll")
    game.rolls(1)
    await ann.press(call, "Roll")
    assert "Success" in call.text


async def test_a_ping_that_cannot_become_its_card_is_followed_by_it(game, ref, ann):
    await game.give(ann)
    game.discord.fail("edit", 400, 50035)
    await ref.run("/call")
    _, ping, call = ref.channel.messages
    assert (ping.pinged, call.pinged, call.buttons[0]) == ({ann}, set(), "Roll")


def test_the_longest_ping_fits_a_plain_message():
    users = range(2**63 - 200, 2**63)
    card = Card("*" * 250, [mention(each, "A") for each in users], pings=users)
    assert len(render.ping(card)["content"]) <= 2000


@pytest.mark.parametrize("name", [":100:", "Lucky :8ball:", ":-1: :+1:", "a:100:8ball:", ":smile:"])
async def test_an_emojis_name_stays_as_typed(game, ann, name):
    assert name in (await game.give(ann, name=name)).text
