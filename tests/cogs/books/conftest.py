import pytest

from data.repositories import books
from data.store.ledger import Place
from tests.books import put_book, source

CLASSES = """
:: Classes
Druid: Hit 2, Dex 3, Wit 2, Vigor 8, Tag WCF1
Oaf: Hit 1, Dex 1, Wit 1, Vigor 3
Monk: Hit 2, Dex 2, Wit 2, Vigor 5
Nun: Hit 2, Dex 2, Wit 2, Vigor 5
Cook: Hit 2, Dex 2, Wit 2, Vigor 5
Smith: Hit 2, Dex 2, Wit 2, Vigor 5
"""


@pytest.fixture
def shelve(game, server):
    """Adds a story as “A Test”, sparing the worker process that /book add starts."""

    async def add(story):
        book = books.load((source(story) + CLASSES).encode())
        await game.store.write(Place(server.id, 0, 1), lambda ledger: put_book(ledger, book))

    return add


@pytest.fixture
def begin(game):
    """Opens “A Test” at its first page."""

    async def first_page(member, hero_class="Druid", **options):
        game.rolls(1, 2)
        card = await member.run("/book play", title="A Test", **options)
        return await member.press(card, hero_class)

    return first_page
