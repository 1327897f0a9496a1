"""The book that remembers, from the author's page, read through Discord."""

import pytest

from data.repositories import books
from data.store.ledger import Place
from tests.books import FAIR, put_book


@pytest.fixture
async def fair(game, server):
    book = books.load(FAIR.replace("Toll Bridge Fair", "A Test").encode())
    await game.store.write(Place(server.id, 0, 1), lambda ledger: put_book(ledger, book))


async def walk(member, card, *labels):
    for label in labels:
        card = await member.press(card, label)
    return card


async def test_a_shop_a_gamble_a_riddle_and_a_fight(game, ann, fair, begin):
    card = await begin(ann, "Soldier")
    assert "troll" in card.text and "Gold 0 → 6" in card.text
    await walk(ann, card, "Walk in", "Visit the pedlar")
    assert "looks you over" in card.text and "customer" not in card.text
    await ann.press(card, "Buy a cudgel for 5 Gold")
    assert "Blackthorn" in card.text and "CUSTOMER" not in card.text
    await ann.press(card, "Look at the rest")
    assert "customer" in card.text and "another way with Gold 3+" in card.text
    sheet = (await ann.press(card, "Hero")).text
    assert "Gold 1" in sheet and "Blackthorn" in sheet and "CUSTOMER" not in sheet

    await walk(ann, card, "Leave", "Go to the bridge")
    form = await ann.press(card, "Answer him")
    game.rolls(2)
    await ann.submit(form, answer="A goose")
    assert "A wrong answer" in card.text and "Rolled 2 on 1d3 for Vigor" in card.text
    await ann.press(card, "Face him")
    assert "Answer him" not in card.buttons

    await ann.press(card, "The other way")
    for face in 6, 2, 6:
        game.rolls(*[face] * 4)
        await ann.press(card, "Strike")
    assert "Rounds won: 2 of 3 · lost: 1" in card.text and "sleeves" not in card.text
    game.rolls(6, 6, 6, 6)
    assert "Victory: Home" in (await ann.press(card, "Strike")).text

    game.rolls(1, 2)
    await walk(ann, card, "New hero", "Soldier")
    assert "The fair again." in card.text
    await ann.press(card, "Walk in")
    game.rolls(5)
    await ann.press(card, "Stake 2 Gold on a die")
    assert "scowls" in card.text and "smiles" not in card.text and "Gold 6 → 10" in card.text


async def test_a_readers_own_data_does_not_give_a_riddle_away(game, ann, fair, begin):
    card = await walk(ann, await begin(ann, "Soldier"), "Walk in", "Go to the bridge")
    form = await ann.press(card, "Answer him")
    game.rolls(2)
    await ann.submit(form, answer="A goose")
    (file,) = (await ann.run("/privacy export")).files.values()
    assert b"Answer him" in file and b"echo" not in file


async def test_together_a_riddle_wins_the_vote_and_then_anyone_answers(ann, bob, fair, begin):
    card = await begin(ann, "Soldier", together=True)
    await walk(ann, card, "Walk in", "Go to the bridge", "Close the vote")
    await walk(ann, card, "Answer him", "Close the vote")
    assert "Anyone may type" in card.text and "The other way" not in card.buttons
    await bob.submit(await bob.press(card, "Answer him"), answer="An echo!")
    assert "The right answer" in card.text and "sulking" in card.text


async def test_the_last_pages_are_reread_as_they_were_shown(ann, bob, fair, begin):
    card = await begin(ann, "Soldier")
    await walk(ann, card, "Walk in", "Visit the pedlar", "Buy a pie for 3 Gold", "Look at the rest")
    pages = await ann.press(card, "Reread")
    assert pages.private and "customer" in card.text and "customer" not in pages.text
    assert pages.text.index("geese") < pages.text.index("looks you over") < pages.text.index("Eel")
    assert "Ann's story" in (await bob.press(card, "Reread")).text


async def test_an_ending_says_what_carries_over_and_offers_our_replay(ann, shelve, begin):
    await shelve(":: Start [checkpoint]\n[Gain 2 XP]\n[[A]]\n:: A\nPast.\n[[B]]\n:: B [victory]")
    card = await walk(ann, await begin(ann), "A", "B")
    assert "2 XP: only death passes it on" in card.text and "Ours" in card.text
    await ann.press(card, "Replay from checkpoint")
    assert "Past." in card.text and "XP 2" in card.text
