"""A long past for a database, made by multiplying rows that the bot really wrote."""

import itertools
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from tests.standin import Member


def multiply(file: Path, model: Member, players: Sequence[Member], entries: int) -> None:
    """Give each player the model's records, and share older journal entries among them."""
    home = model.channel.server.id
    with closing(sqlite3.connect(file)) as database, database:
        database.row_factory = sqlite3.Row
        database.execute("PRAGMA cache_size=-200000")
        records, told = (
            [dict(row) for row in database.execute(f"SELECT * FROM {table} WHERE home = ?", [home])]
            for table in ("records", "journal")
        )

        def copied_records() -> Iterator[dict[str, Any]]:
            for player, row in itertools.product(players, records):
                if player != model:
                    yield row | {
                        "home": player.channel.server.id,
                        "owner": player.id,
                        "id": player.id if row["id"] == model.id else row["id"],
                        "body": row["body"].replace(str(model.id), str(player.id)),
                    }

        def copied_entries() -> Iterator[dict[str, Any]]:
            # Servers take turns, as in life, so that no server's entries lie together on the disk.
            for number in range(entries):
                turn, seat = divmod(number, len(players))
                yield told[turn % len(told)] | {
                    "home": players[seat].channel.server.id,
                    "author": players[seat].id,
                    "id": 2**55 + number,
                    "interaction": 2**55 + number,
                }

        for table, model_row, rows in (
            ("records", records[0], copied_records()),
            ("journal", told[0], copied_entries()),
        ):
            names = list(model_row)
            insert = f"INSERT INTO {table} ({', '.join(names)}) VALUES (:{', :'.join(names)})"
            database.executemany(insert, rows)
