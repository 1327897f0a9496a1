import gzip
import json
import random
from contextlib import aclosing

import pytest

from data.formats.parts import LIST, Parts, Piece, filled


@pytest.mark.parametrize(("limit", "files"), [(3_000_000, 1), (1_500_000, 1), (400_000, 4)])
async def test_each_file_fits_and_holds_nothing_of_an_attempt_that_did_not(limit, files):
    notes = [random.Random(n).randbytes(1_000).hex() for n in range(1_000)]
    pieces = [Piece("", json.dumps(note).encode()) for note in notes]

    def render(some, number, last):
        return filled({"number": number, "last": last, "notes": LIST}, [some])

    async with aclosing(Parts(pieces, render, limit)) as parts:
        found = [parts.file(number, "notes.json") for number in range(1, len(parts) + 1)]
    assert len(found) == files and all(len(content) <= limit for _, content in found)
    assert {name.endswith(".gz") for name, _ in found} == {limit < 2_000_000}
    read = [json.loads(gzip.decompress(c) if n.endswith(".gz") else c) for n, c in found]
    assert [note for each in read for note in each["notes"]] == notes
    assert [(e["number"], e["last"]) for e in read] == [
        (n + 1, n + 1 == files) for n in range(files)
    ]
