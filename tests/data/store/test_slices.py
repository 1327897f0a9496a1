from types import SimpleNamespace

import pytest
from sqlalchemy import Column, Integer, MetaData, Table, Text, create_engine, select

from data.store.slices import paged


@pytest.mark.parametrize(
    ("letters", "largest_later_page"), [(0, 300), (10, 300), (10_000, 20), (250_000, 1)]
)
def test_pages_shrink_when_rows_are_long_and_miss_none(letters, largest_later_page):
    notes = Table("notes", MetaData(), Column("id", Integer), Column("text", Text))
    count, pages = (650 if letters < 100_000 else 8), []
    engine = create_engine("sqlite://")
    with engine.connect() as connection:
        notes.create(connection)
        connection.execute(notes.insert(), [{"id": n, "text": "x" * letters} for n in range(count)])

        def execute(query):
            pages.append(rows := connection.execute(query).all())
            return SimpleNamespace(all=lambda: rows)

        found = paged(SimpleNamespace(execute=execute), select(notes), rows=min(300, count // 2))
        assert [row.id for row in found] == list(range(count))
    engine.dispose()
    assert max(map(len, pages[1:])) == largest_later_page
