"""Searching the journal, on SQLite and PostgreSQL."""

from functools import partial

import pytest

from cogs.core.markup import plain
from data.records.base import new_id
from data.records.entry import Entry
from data.store import journal_search
from data.store.journal_search import Reading, said_anywhere, said_in
from tests.direct import ANN, BOB, REF, Direct, refused, text
from tests.stored import HERE


@pytest.fixture(autouse=True)
def _few_at_a_time(monkeypatch):
    monkeypatch.setattr(journal_search, "_STINT", 100)
    monkeypatch.setattr(journal_search, "_STINTS", 2)
    monkeypatch.setattr(journal_search, "_MOST", 7)


async def fill(store, *entries, home=HERE.home, campaign=1):
    def add(batch):
        for each in entries:
            batch.add_entry(each.row(home, campaign, None))

    await store.execute(home, add)


async def ids(store, words, most, places=None):
    search = partial(said_in, places=places) if places else said_anywhere
    reading = Reading(most, size=3)
    while reading.before:
        assert reading.stints <= 2
        reading = await store.long_read(HERE, partial(search, so_far=reading, words=words))
    return [each.id for each in reading.best]


async def test_every_entry_is_reached_and_keeps_its_id(store):
    await fill(store, *(Entry(id, 1, text=f"Día {id}\nrain" * (id % 5 > 0)) for id in range(1, 32)))
    for id in range(1, 32):
        assert await ids(store, f"dia {id}", 5, [0]) == [id] * (id % 5 > 0)
    assert await ids(store, "rain", 3, [0]) == [31, 29, 28]


async def test_a_command_reads_on_in_stints(store):
    direct = Direct(store)
    await direct.run(ANN, "/note The ferryman is Odo")
    await fill(store, *(Entry(new_id(), 1, text="It rains") for _ in range(600)), home=direct.home)
    assert "is Odo" in plain(text(await direct.run(BOB, "/find feryman")))


async def test_the_very_word_outranks_any_number_of_later_slips(store):
    slips = (Entry(id, 1, text=f"A rose, number {id}") for id in range(3, 40))
    await fill(store, Entry(1, 1, text="A rope"), Entry(2, 1, text="A rope"), *slips)
    assert await ids(store, "rope", 3, [0]) == [2, 39, 38]


async def test_only_what_the_asker_may_read_is_searched(store):
    me, other = HERE.user, HERE.user + 1
    await fill(
        store,
        Entry(1, other, text="eel open", place=5),
        Entry(2, other, text="eel elsewhere", place=6),
        Entry(3, other, text="eel theirs", private=True),
        Entry(4, me, text="eel mine", private=True),
        Entry(5, other, text="Something stirs", secret="eel"),
        Entry(6, None, text="eel nobody's", private=True),
        Entry(7, me, text="eel undone", undone=True),
    )
    await fill(store, Entry(8, me, text="eel of another campaign"), campaign=2)
    await fill(store, Entry(9, me, text="eel of another server"), home=HERE.home + 1)
    assert await ids(store, "eel", 9, [0, 5]) == [4, 1]
    assert await ids(store, "eel", 9) == [5, 4, 2, 1]


async def test_words_are_never_syntax_and_the_erased_are_not_found(store):
    direct = Direct(store)
    await direct.give(ANN, "Zéphyrine")
    await direct.run(ANN, "/note The ferryman is Odo")
    await direct.run(REF, "/xp character:Zéphyrine")
    for words in "ferry%", "'ferryman' --", '"odo" OR', "(odo*", "odo & !ferryman", "\\odo:*":
        assert "is Odo" in plain(text(await direct.run(BOB, "/find", words=words)))
    assert refused(await direct.run(BOB, "/find", words="fe%yman"))
    assert not refused(await direct.run(REF, "/find zephyrine"))
    await direct.erase(ANN)
    for words in "zephyrine", "ferryman":
        assert refused(await direct.run(REF, "/find", words=words))
