"""A whole campaign as one JSON file, packed with gzip if it is large."""

import zlib
from collections import deque
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from data.files.encoding import decode
from data.files.json_file import check_format, convert, read_json, tidied
from data.files.sheets import consistent
from data.records.base import KINDS, Id, Record, new_id
from data.records.campaign import Campaign, Player, Posted
from data.records.characters import Character
from data.records.entry import Entry
from data.records.referee import Call, Encounter, Npc, Site, Topic
from data.store import campaigns, journal
from data.store.ledger import Ledger
from rules import limits
from rules.ozr.house import HouseRules
from rules.refusal import Refusal
from rules.text import clean, clean_lines, fold, shorten
from rules.values import Name

FORMAT = 1

_MOST: dict[type[Record], int] = {
    Character: limits.CHARACTERS,
    Npc: limits.NPCS,
    Site: limits.LOCATIONS,
    Call: limits.CALLS,
    Encounter: limits.ENCOUNTERS,
    Topic: limits.SAFETY,
}
_A_DAY_OF_IDS = 86_400_000 << 20


class _Head(msgspec.Struct):
    name: Name
    referees: Annotated[tuple[Id, ...], Meta(max_length=limits.REFEREES)] = ()
    rules: HouseRules = HouseRules()
    records: dict[str, list[Any]] = {}
    journal: list[Entry] = []


class Export(NamedTuple):
    content: bytes
    newest: int  # entry, to tell whether play has gone on since
    entries_left_out: int  # the oldest, so that the file can be imported again


class Contents(NamedTuple):
    campaign: Campaign
    records: list[Record]
    journal: list[Entry]


def write_campaign(ledger: Ledger) -> Export:
    """Everything but where its live cards are, what /undo needs, and others' private rolls."""
    campaign, records = ledger.campaign, dict[str, list[msgspec.Raw]]()
    room = limits.CAMPAIGN_FILE - 100_000
    for kind, body in campaigns.bodies(ledger):
        if kind != Posted.kind:
            records.setdefault(kind, []).append(msgspec.Raw(b"\n" + body.encode()))
            room -= len(records[kind][-1]) + 1
    entries: deque[msgspec.Raw] = deque()
    newest = left_out = 0
    for entry in journal.everything(ledger):
        newest = entry.id
        if (entry.text or entry.secret) and not (
            entry.private and entry.author != ledger.place.user
        ):
            line = b"\n" + msgspec.json.encode(replace(entry, undoable=False, changes=()))
            entries.append(msgspec.Raw(line))
            room -= len(line) + 1
        while room < 0 and entries:
            room += len(entries.popleft()) + 1
            left_out += 1
    head = {"format": FORMAT, "kind": "campaign", "name": campaign.name}
    rest = {"referees": campaign.referees, "rules": campaign.rules, "records": records}
    return Export(msgspec.json.encode(head | rest | {"journal": list(entries)}), newest, left_out)


def read_campaign(raw: bytes) -> Contents:
    given = read_json(decode(_unpacked(raw)), "a campaign", clean_lines)
    if not isinstance(given, dict) or fold(str(given.get("kind"))) != "campaign":
        raise Refusal("That file is not a campaign; use one from /campaign export.")
    check_format(given.get("format", FORMAT), FORMAT)
    head = convert(given, _Head, "That campaign")
    entries = {e.id: replace(e, undoable=False, changes=()) for e in head.journal}
    records = [each for kind, rows in head.records.items() for each in _records(kind, rows)]
    if (
        max([*entries, *(r.id for r in records if r.id != r.owner)], default=0)
        > new_id() + _A_DAY_OF_IDS
    ):
        raise Refusal("That campaign is dated in the future; export it again, unedited.")
    campaign = Campaign(
        id=new_id(),
        name=clean(head.name) or "Imported",
        referees=head.referees,
        rules=head.rules,
    )
    return Contents(campaign, records, list(entries.values()))


def _unpacked(raw: bytes) -> bytes:
    if not raw.startswith(b"\x1f\x8b"):
        return raw
    try:
        raw = zlib.decompressobj(wbits=31).decompress(raw, limits.CAMPAIGN_FILE + 1)
    except zlib.error:
        raise Refusal("That compressed file is damaged; export the campaign again.") from None
    limits.at_most(len(raw), limits.CAMPAIGN_FILE, "bytes in a campaign", "ask the host to move it")
    return raw


def _records(name: str, rows: list[Any]) -> list[Record]:
    kind = KINDS.get(name)
    if not kind or kind.server_wide or kind is Posted:
        raise Refusal(
            f"That campaign holds records of an unknown kind, “{shorten(name)}”; remove them."
        )
    limits.at_most(len(rows), _MOST.get(kind, limits.RECORDS), f"“{name}” records", "remove some")
    records = []
    for number, row in enumerate(rows, 1):
        where = f"That campaign's “{name}” number {number}"
        record = convert(tidied(row, clean), kind, where)
        if not _rightly_owned(record):
            raise Refusal(f"{where} has the wrong owner; export the campaign again, unedited.")
        records.append(
            record.with_sheet(consistent(record.sheet)) if isinstance(record, Character) else record
        )
    return records


def _rightly_owned(record: Record) -> bool:
    """Commands find records by their owners, and count on these."""
    if (shared := record.shared_owner()) is not None:
        return record.owner == shared
    return record.owner > 0 and (not isinstance(record, Player) or record.id == record.owner)
