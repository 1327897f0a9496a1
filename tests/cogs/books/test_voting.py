import pytest

from data.records import away
from tests.books import source
from tests.standin import File

FORK = """
    :: Start
    A fork.
    [[Left->West]]
    [[Right->East]]
    [[Down->Pit]]
    :: West
    Westward.
    [[On->Home]]
    :: East
    Eastward.
    [[On->Home]]
    :: Pit [death]
    Deep.
    :: Home [survival]
    Safe.
"""


@pytest.fixture
async def card(ann, shelve, begin):
    await shelve(FORK)
    return await begin(ann, together=True)


@pytest.fixture
def cy(server):
    return server.member("Cy")


async def test_the_most_votes_win_when_the_starter_closes(game, ann, bob, cy, card):
    assert "Nobody has voted" in (await ann.press(card, "Close the vote")).text
    screen = card.copy()
    for member, label in (ann, "Left"), (bob, "Left"), (bob, "Right"), (cy, "Right"), (cy, "Right"):
        await member.press(screen, label)
    assert card.buttons[:3] == ["1 vote: Left", "2 votes: Right", "Down"]
    assert "Voted: Ann, Bob and Cy" in card.text
    await game.restart()
    assert (await bob.run("/book play together:true")).text == card.text
    assert (await bob.press(card, "Close the vote")).private
    assert "Eastward." in (await ann.press(card, "Close the vote")).text
    await bob.press(screen, "Left")
    assert "Eastward." in card.text and card.buttons == ["On", "Hero", "Reread"]


async def test_the_starters_vote_breaks_a_tie(ann, bob, card):
    await bob.press(card, "Left")
    await ann.press(card, "Right")
    assert "Eastward." in (await ann.press(card, "Close the vote")).text


async def test_a_starter_who_did_not_vote_chooses_among_the_tied(ann, bob, cy, card):
    await bob.press(card, "Left")
    await cy.press(card, "Right")
    await ann.press(card, "Close the vote")
    assert "tied" in card.text and card.buttons == ["1 vote: Left", "1 vote: Right", "Hero"]
    assert (await bob.press(card, "1 vote: Left")).private
    assert "Westward." in (await ann.press(card, "1 vote: Left")).text


async def test_a_referee_stands_in_for_the_starter_and_anyone_goes_on(game, bob, ref, card):
    await bob.press(card, "Down")
    assert "Death: Pit" in (await ref.press(card, "Close the vote")).text
    assert "Pit (together)" in (await bob.run("/book endings", title="A Test")).text
    game.rolls(1, 2)
    await bob.press(await bob.press(card, "New hero"), "Oaf")
    assert "Bob closes the vote" in card.text


async def test_a_shared_story_is_apart_from_ones_own(ann, bob, card, begin):
    assert "Close the vote" not in (await begin(ann, "Oaf")).buttons
    assert (await bob.run("/book restart together:true")).private
    assert "Druid" in (await ann.run("/book play together:true")).text
    assert "needs a server" in (await ann.dm().run("/book play together:true")).text


@pytest.fixture
def overdue(game, monkeypatch):
    async def wait():
        hour_on = away.now() + 3600
        monkeypatch.setattr(away, "now", lambda: hour_on)
        await game.client.timers.catch_up()

    return wait


async def test_a_deadline_closes_the_vote_and_a_referee_goes_back(ref, bob, card, overdue):
    assert (await bob.run("/book play together:true due:2h")).private
    assert (await ref.run("/book play due:2h")).private
    card = await ref.run("/book play together:true due:2h")
    await overdue()
    await overdue()
    assert ref.channel.last is card
    assert "Due" in (await bob.press(card, "Right")).text
    await overdue()
    assert "Still waiting" in ref.channel.last.text
    await overdue()
    page = ref.channel.last
    assert ("I closed the vote" in page.text, "Eastward." in page.text) == (True, True)
    stale = page.copy()
    assert (await bob.press(page, "Undo")).private
    assert "A fork." in (await ref.press(page, "Undo")).text
    assert "moved on" in (await ref.press(stale, "Undo")).text


async def test_a_reminder_leads_those_who_have_not_voted_to_the_page(
    ref, ann, bob, shelve, begin, overdue
):
    await shelve(FORK.replace("On->Home", "On->Start", 1))
    card = await begin(ann, together=True)
    await ref.run("/campaign rules due:2h")
    await bob.press(card, "Left")
    await ann.press(card, "Close the vote")
    await ann.press(card, "On")
    await ann.press(card, "Left")
    for command in "/waiting", "/catchup":
        theirs, hers = await bob.run(command), await ann.run(command)
        assert all("is open, due" in each.text for each in (theirs, hers))
        assert ["Answer mine" in each.buttons for each in (theirs, hers)] == [True, False]
    await overdue()
    reminder = ref.channel.last
    assert (reminder.mentioned, reminder.pinged) == ({bob}, set())
    page = await bob.press(reminder, "Answer mine")
    assert "Westward." in (await bob.press(page, "1 vote: Left")).text
    assert "Nobody is waiting" in (await ref.run("/waiting")).text


async def test_the_next_vote_leaves_a_referee_the_way_back(ref, ann, shelve, begin, overdue):
    await shelve(FORK.replace("[[On->Home]]", "[[On->Home]]\n    [[Right->East]]", 1))
    await ref.run("/campaign rules due:1h")
    await ann.press(await begin(ann, together=True), "Left")
    await overdue()
    page = await ann.press(ref.channel.last, "Right")
    assert "1 vote: Right" in page.buttons
    assert "Undo (referee)" not in (await ref.press(page, "Undo")).buttons


async def test_with_a_deadline_nothing_waits_on_the_starter(ref, bob, cy, card, overdue):
    await ref.run("/campaign rules due:1h")
    await bob.press(card, "Left")
    await cy.press(card, "Down")
    await overdue()
    page = ref.channel.last
    assert "tied: anyone chooses" in page.text
    await bob.press(page, "1 vote: Left")
    assert "Safe." in (await cy.press(page, "On")).text


async def test_anyone_turns_a_page_and_later_votes_close_themselves(ann, bob, cy, shelve, begin):
    await shelve(FORK.replace("On->Home", "On->Start", 1))
    card = await begin(ann, together=True)
    for member in ann, bob:
        await member.press(card, "Left" if member is ann else "1 vote: Left")
    await ann.press(card, "Close the vote")
    await cy.press(card, "On")
    await ann.press(card, "Left")
    await bob.press(card, "Right")
    assert "after a vote from Cy." in card.text
    assert "Eastward." in (await cy.press(card, "1 vote: Right")).text


async def test_the_first_vote_closes_itself_for_those_who_said_they_are_playing(
    game, ann, bob, cy, shelve
):
    await shelve(FORK)
    game.rolls(1, 2)
    card = await ann.run("/book play", title="A Test", together=True)
    for _ in range(2):
        await bob.press(card, "Count me in")
    assert "Playing: Ann and Bob" in card.text
    await ann.press(card, "Druid")
    await cy.run("/book play together:true")
    await ann.press(card, "Left")
    await bob.press(card, "Right")
    assert "after a vote from Cy." in card.text and "Count me in" not in card.buttons
    assert "Eastward." in (await cy.press(card, "1 vote: Right")).text


async def test_an_old_button_for_pfs_that_would_not_help_is_a_plain_vote(ann, shelve, begin):
    flask = "A fork. [Gain Item PFS] [Gain 1 WARD]"
    test = "[Dex @ 1] [[Left->West]] else [[Pit]]"
    await shelve(FORK.replace("A fork.", flask).replace("[[Left->West]]", test))
    card = await begin(ann, together=True)
    await ann.forge(card.custom_ids[0].replace("take", "pfs"), message=card)
    assert card.buttons[:2] == ["1 vote: Left", "Right"]


async def test_a_story_with_no_hero_is_joined_on_its_first_page(ref, ann, bob):
    story = source(FORK.replace(" [death]", "").replace(" [survival]", ""))
    await ref.run("/book add", file=File("fork.twee", story.encode()))
    card = await ann.run("/book play", title="A Test", together=True)
    await bob.press(card, "Count me in")
    await bob.press(card, "Left")
    assert "Westward." in (await ann.press(card, "1 vote: Left")).text
    assert "Count me in" not in card.buttons
