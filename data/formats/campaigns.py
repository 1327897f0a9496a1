"""A campaign as a JSON file, packed with gzip if it is large, or as several such files."""

import zlib
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import astuple, replace

from data.formats.encoding import decode
from data.formats.json_file import check_format, convert, read_json, tidy_in_place
from data.formats.parts import LIST, Piece, filled, sliced
from data.records.base import KINDS, Id, Record, new_id
from data.records.campaign import Campaign
from data.records.entry import Entry
from rules import limits
from rules.language import tr
from rules.ozr.house import HouseRules
from rules.refusal import Refusal
from rules.text import clean, clean_lines, fold, shorten
from rules.values import Name

FORMAT = 2
"""Only a file that is one of several needs this format. A whole campaign is in format 1."""
UNREADABLE = "unreadable"
"""The section for records that play ignores. So does import, until someone mends and moves them."""

_A_DAY_OF_IDS = 86_400_000 << 20


class _Part(msgspec.Struct, frozen=True):
    series: Annotated[int, Meta(ge=1, le=2**63 - 1)]  # the same in all files of one export
    number: Annotated[int, Meta(ge=1, le=limits.PARTS)]
    last: bool


class _Head(msgspec.Struct):
    name: Name
    referees: Annotated[tuple[Id, ...], Meta(max_length=limits.REFEREES)] = ()
    rules: HouseRules = HouseRules()
    language: Name = "en"
    part: _Part | None = None
    records: dict[str, list[Any]] = {}
    journal: list[Any] = []


class CheckedPart(NamedTuple):
    """One file, ready to store. It passes between processes at the cost of a copy."""

    campaign: Campaign
    series: int  # 0 for a whole campaign
    number: int
    last: bool
    entries: int
    slices: list[bytes]  # each a commit's worth of records and of entries


def render_campaign(
    campaign: Campaign, series: int, pieces: list[Piece], number: int = 1, last: bool = True
) -> Iterator[bytes]:
    """A piece's section is its kind of record, or nothing for a journal entry."""
    lists: dict[str, list[Piece]] = {}
    for piece in pieces:
        lists.setdefault(piece.section, []).append(piece)
    head: dict[str, object] = {"format": 1, "kind": "campaign", "name": campaign.name}
    if number > 1 or not last:
        limits.up_to(
            number,
            limits.PARTS,
            "The limit is {limit} files in an export; ask the host for a backup.",
        )
        head |= {"format": FORMAT, "part": _Part(series, number, last)}
    gaps = dict.fromkeys(lists, LIST)
    if UNREADABLE in gaps:
        head[UNREADABLE] = gaps.pop(UNREADABLE)
    entries = gaps.pop("", msgspec.Raw(b"[]"))
    if campaign.language != "en":
        head["language"] = campaign.language
    rest = {"referees": campaign.referees, "rules": campaign.rules, "records": gaps}
    in_order = (lists[section] for section in (UNREADABLE, *gaps, "") if section in lists)
    return filled(head | rest | {"journal": entries}, in_order)


def check_part(raw: bytes) -> CheckedPart:
    """For a large file this takes seconds: run it in a worker process."""
    head = _head(raw)
    entries = len(head.journal)
    bodies = ((each, msgspec.json.encode(each).decode()) for each in _records(head))
    stored = sliced(((r.kind, r.id, r.owner, body), len(body)) for r, body in bodies)
    told = sliced((e.row(0, 0, None), len(msgspec.json.encode(e))) for e in _entries(head))
    slices = [msgspec.msgpack.encode((some, [])) for some in stored]
    slices += (msgspec.msgpack.encode(([], some)) for some in told)
    series, number, last = astuple(head.part) if head.part else (0, 1, True)
    return CheckedPart(_campaign(head), series, number, last, entries, slices)


def count_records(raw: bytes) -> dict[str, int]:
    """How many a file has of each kind. It refuses what `check_part` does, and keeps nothing."""
    head = _head(raw)
    counts = {name: len(rows) for name, rows in head.records.items()}
    deque(chain(_records(head), _entries(head)), maxlen=0)
    return counts


def require_within_limit(kind: type[Record], number: int) -> None:
    if kind.most is not None:
        limits.up_to(
            number, kind.most, "The limit is {limit} “{kind}” records; remove some.", kind=kind.kind
        )


def _head(raw: bytes) -> _Head:
    given = read_json(decode(_unpacked(raw)), "a campaign", clean_lines)
    if not isinstance(given, dict) or fold(str(given.get("kind"))) != "campaign":
        raise Refusal(tr("That file is not a campaign; use one from /campaign export."))
    check_format(given.get("format", FORMAT), FORMAT)
    head = convert(given, _Head, tr("That campaign"))
    _require_possible(head.rules, tr("That campaign's “rules”"))
    limits.up_to(
        len(head.journal),
        limits.JOURNAL,
        "The limit is {limit} “journal” entries in a file; remove some.",
    )
    return head


def _campaign(head: _Head) -> Campaign:
    name = clean(head.name) or "Imported"
    campaign = Campaign(id=new_id(), name=name, rules=head.rules, language=clean(head.language))
    return campaign.with_referees(head.referees)


def _unpacked(raw: bytes) -> bytes:
    if not raw.startswith(b"\x1f\x8b"):
        return raw
    try:
        raw = zlib.decompressobj(wbits=31).decompress(raw, limits.CAMPAIGN_FILE + 1)
    except zlib.error:
        raise Refusal(tr("That compressed file is damaged; export the campaign again.")) from None
    limits.up_to(
        len(raw),
        limits.CAMPAIGN_FILE,
        "The limit is {limit} bytes in a campaign's file; export it again, which splits it.",
    )
    return raw


def _entries(head: _Head) -> Iterator[Entry]:
    latest = new_id() + _A_DAY_OF_IDS
    for number, row in _draining(head.journal):
        where = tr("That campaign's “journal” entry number {number}", number=number)
        entry = convert(row, Entry, where)
        _require_past(entry.id, latest, where)
        yield replace(entry, undoable=False, changes=())


def _records(head: _Head) -> Iterator[Record]:
    latest = new_id() + _A_DAY_OF_IDS
    for name, rows in head.records.items():
        kind = KINDS.get(name)
        if not kind or kind.server_wide or not kind.exported:
            raise Refusal(
                tr(
                    "That campaign holds records of an unknown kind, “{name}”; remove them.",
                    name=shorten(name),
                )
            )
        require_within_limit(kind, len(rows))
        limits.up_to(
            len(rows),
            limits.RECORDS,
            "The limit is {limit} “{name}” records in a file; remove some.",
            name=name,
        )
        shared = kind.shared_owner()
        for number, row in _draining(rows):
            where = tr("That campaign's “{name}” number {number}", name=name, number=number)
            record = convert(tidy_in_place(row, clean), kind, where).tidied()
            # Commands find records by their owners.
            if record.owner <= 0 if shared is None else record.owner != shared:
                raise Refusal(tr("{where} has the wrong owner; correct its “owner”.", where=where))
            if record.id != record.owner:
                _require_past(record.id, latest, where)
            _require_possible(record, where)
            yield record


def _draining(rows: list[Any]) -> Iterator[tuple[int, Any]]:
    """Numbered from 1. Each is let go of as it is taken, to keep the peak of memory low."""
    for at, row in enumerate(rows):
        rows[at] = None
        yield at + 1, row


def _require_past(id: int, latest: int, where: str) -> None:
    if id > latest:
        raise Refusal(
            tr(
                "{where} has an “id” that dates it in the future; "
                "correct that, or export the campaign again.",
                where=where,
            )
        )


def _require_possible(value: object, where: str) -> None:
    """Ask a value, and all that it holds, for any `fault`."""
    if isinstance(value, msgspec.Struct):
        for part in astuple(value):
            _require_possible(part, where)
        if hasattr(value, "fault") and (fault := value.fault()):
            raise Refusal(
                tr(
                    "{where} is not as play could have left it ({fault}); "
                    "correct that, or export the campaign again.",
                    where=where,
                    fault=fault,
                )
            )
    elif isinstance(value, tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            _require_possible(part, where)
