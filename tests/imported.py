"""What an import of a campaign's file would store."""

from typing import NamedTuple

import msgspec

from data.formats.campaigns import check_part
from data.records.base import KINDS, decoded
from data.records.entry import Entry


class Imported(NamedTuple):
    campaign: object
    records: list
    journal: list


def read_campaign(raw):
    part = check_part(raw)
    slices = [msgspec.msgpack.decode(each) for each in part.slices]
    records = [decoded(KINDS[kind], body) for some, _ in slices for kind, _, _, body in some]
    rows = ([row[name] for name in Entry.__struct_fields__] for _, some in slices for row in some)
    return Imported(part.campaign, records, list(map(Entry.read, rows)))
