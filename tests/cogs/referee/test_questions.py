"""/ask, proposals at an exit, and reminders that notify."""

import pytest

from rules import limits
from tests.cogs.test_deadlines import clock, later  # noqa: F401


async def test_answers_are_owed_and_gather_on_one_card(game, ref, party):
    ann, bob, cy, di = party
    card = await ref.run("/ask", question="Which way?", choices="The ford; Up, and over")
    assert card.pinged == set(party) and "Up, and over" in card.buttons
    for line in "/waiting", "/catchup":
        assert "a question to answer (Which way?)" in (await ann.run(line)).text
    await ann.press(card, "The ford")
    await ann.press(card, "Up, and over")
    await game.restart()
    await bob.submit(await bob.press(card, "Something else"), answer="I *swim*")
    assert "Maud: Up, and over\nOsk: I *swim*\nPell: to answer" in card.text
    assert "You owe nothing" in (await ann.run("/catchup")).text
    await bob.run("/undo")
    assert "Osk: to answer" in card.text
    await bob.press(card, "The ford")
    panel = await ref.press(card, "Referee")
    await ref.pick(panel, "Pell")
    await ref.press(panel, "The ford")
    stale = card.copy()
    await di.press(card, "The ford")
    assert "The answers are in" in card.text and card.buttons == []
    assert ref.channel.last.pinged == {ref}
    assert "closed" in (await cy.press(stale, "Up, and over")).text
    assert "Nobody is waiting" in (await ref.run("/waiting")).text


async def test_only_those_asked_answer_and_only_for_themselves(ref, ann, bob, party):
    card = await ref.run("/ask", question="Do you drink?", choices="Yes, No", character="Maud")
    assert "not asked" in (await bob.press(card, "Yes")).text
    panel = await ref.press(card, "Referee")
    await ref.pick(panel, "Maud")
    assert (await bob.forge(panel.custom_ids[0])).private and "Maud: to answer" in card.text
    await ref.press(await ref.press(card, "Referee"), "Close the question")
    assert "Maud: did not answer" in card.text
    await ref.run("/undo")
    assert "a question to answer" in (await ann.run("/waiting")).text


async def test_the_form_repeats_a_question_only_to_those_who_could_read_it(server, ref, ann, party):
    back = server.channel("back-room")
    card = await ref.at(back).run("/ask", question="Who is the spy?")
    assert "spy" not in str((await ann.forge(card.custom_ids[0])).payload)
    assert "spy" in str((await ann.at(back).press(card, "Answer")).payload)


async def test_a_secret_and_another_channels_question_stay_unread(server, ref, ann, party):
    await ref.run("/ask", question="Do you drink? ||It is poison||")
    await ref.at(server.channel("back-room")).run("/ask", question="Who is the spy?")
    for line in "/waiting", "/catchup", "/journal show":
        await ann.run(line)
    read = "\n".join(each.text for each in ann.seen if each.channel == ann.channel)
    assert "drink" in read and "poison" not in read and "spy" not in read


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"question": "||All secret||"}, "leave some words"),
        ({"choices": ";".join(map(str, range(limits.ASKED_CHOICES + 1)))}, "offer fewer"),
        ({"choices": "x" * (limits.ASKED_CHOICE + 1)}, "shorten it"),
        ({"character": "Nobody"}, "Nobody"),
        ({"due": "soon"}, "soon"),
    ],
)
async def test_a_bad_question_asks_nothing(game, ref, ann, given, cause):
    await game.give(ann)
    assert cause in (await ref.run("/ask", **{"question": "Well?"} | given)).text
    assert "Nobody is waiting" in (await ref.run("/waiting")).text


async def test_an_answered_question_is_not_undone_and_erasure_takes_its_answer(
    game, ref, ann, party
):
    card = await ref.run("/ask question:Well?")
    await ann.submit(await ann.press(card, "Answer"), answer="My own words")
    assert "undo that first" in (await ref.run("/undo")).text
    await ann.press(await ann.run("/privacy erase"), "Erase")
    assert game.query("SELECT id FROM records WHERE kind = 'answer'") == []


async def test_a_deadline_closes_it(ref, ann, bob, party, later):  # noqa: F811
    card = await ref.run("/ask", question="Well?", choices="Yes", character="Maud, Osk", due="2h")
    await ann.press(card, "Yes")
    (reminder,) = await later(1)
    assert (reminder.mentioned, reminder.pinged) == ({bob}, set())
    (notice,) = await later(1)
    assert "no answer from Osk" in notice.text and "Osk: did not answer" in card.text
    await ref.run("/undo deadline:true")
    assert "a question to answer" in (await bob.run("/waiting")).text


async def test_a_reminder_notifies_those_who_allow_it(ref, ann, bob, party, later):  # noqa: F811
    async def reminder():
        await ref.run("/ask", question="Well?", character="Maud, Osk")
        (posted,) = await later(1)
        await later(1)
        return posted

    await ref.run("/campaign rules due:2h notify:true")
    first = await reminder()
    assert first.pinged == {ann, bob} and "Still waiting" in first.text
    assert (await ann.press(first, "Don't notify me")).private
    assert (await reminder()).pinged == {bob}
    await ann.press(await ann.run("/catchup"), "Notify me")
    assert (await reminder()).pinged == {ann, bob}


async def test_proposals_at_an_exit_are_waited_on(game, ref, ann, bob):
    await game.give(ann)
    await game.give(bob, name="Osk")
    await ref.press(await ref.run("/dungeon list"), "Run the starter")
    game.rolls(1)
    await ref.run("/dungeon enter")
    room = next(each for each in ann.seen if each.pictures)
    await ann.press(room, "North")
    for line in "/waiting", "/catchup":
        card = await bob.run(line)
        assert "Maud would go: North" in card.text and "Osk: a way to choose" in card.text
    await bob.press(await bob.press(card, "Show the room"), "West")
    assert "the referee moves the party" in (await ref.run("/waiting")).text
    game.rolls(1)
    await ref.press(room, "North")
    assert "Nobody is waiting" in (await ref.run("/waiting")).text


@pytest.mark.parametrize("answers", [True, False])
async def test_proposals_by_post_are_timed_and_the_referee_is_told(
    game,
    ref,
    ann,
    bob,
    later,  # noqa: F811
    answers,
):
    await game.give(ann)
    await game.give(bob, name="Osk")
    await ref.run("/campaign rules due:24h notify:true")
    await ref.press(await ref.run("/dungeon list"), "Run the starter")
    game.rolls(1)
    await ref.run("/dungeon enter")
    await ann.press(next(each for each in ann.seen if each.pictures), "North")
    (reminder,) = await later(12)
    assert reminder.pinged == {bob} and "Yet to say which way: Osk" in reminder.text
    if answers:
        await bob.press(await bob.press(reminder, "Answer mine"), "West")
    assert len(await later(12)) == (not answers)
    told = ref.channel.last
    assert told.pinged == {ref} and "Maud would go: North" in told.text
    assert ("Osk would go: West" in told.text) == answers
