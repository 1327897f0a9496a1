"""A character as one JSON file."""

from typing import Any

import msgspec
from msgspec.structs import fields, replace

from data.formats.encoding import decode
from data.formats.json_file import check_format, convert, read_json
from data.records.characters import for_players
from rules.gamebook.effects import gain_tag
from rules.gamebook.hero import KARMA, WARD, Hero
from rules.language import tr
from rules.ozr import lists
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.sheets import consistent

FORMAT = 1
_KINDS: dict[str, type[Adventurer | Hero]] = {"adventurer": Adventurer, "hero": Hero}


def write_sheet(sheet: Adventurer | Hero) -> bytes:
    whole = {"format": FORMAT} | for_players(msgspec.to_builtins(sheet))
    return msgspec.json.format(msgspec.json.encode(whole)) + b"\n"


def read_sheet(raw: bytes) -> tuple[Adventurer | Hero, list[str]]:
    """The sheet, and the names of any fields that mean nothing here."""
    given = read_json(decode(raw), "a character sheet")
    name = str(given.get("kind")).lower() if isinstance(given, dict) else ""
    if name not in _KINDS:
        raise Refusal(
            tr(
                "That file is not a character sheet, as its “kind” is neither adventurer nor hero; "
                "use one from /character export."
            )
        )
    given = {key: value for key, value in given.items() if value is not None} | {"kind": name}
    check_format(given.pop("format", FORMAT), FORMAT)
    if name == "adventurer":
        for key in "traits", "items":
            if isinstance(given.get(key), list):
                given[key] = [_in_full(entry) for entry in given[key]]
    sheet = convert(for_players(given), _KINDS[name], tr("That sheet"))
    known = {"kind", *(field.encode_name for field in fields(sheet))}
    if isinstance(sheet, Hero):
        sheet = _stacks_counted(sheet)
    return consistent(sheet), [key for key in given if key not in known]


def _stacks_counted(hero: Hero) -> Hero:
    """The printed book calls WARD and KARMA tags, so a typed sheet may list them there."""
    stacks = [tag for tag in hero.tags if tag.upper() in (WARD, KARMA)]
    hero = replace(hero, tags=tuple(tag for tag in hero.tags if tag not in stacks))
    for tag in stacks:
        hero, _ = gain_tag(hero, tag)
    return hero


def _in_full(entry: Any) -> Any:
    """A trait or an item may be just its name."""
    entry = {"name": entry} if isinstance(entry, str) else entry
    if isinstance(entry, dict) and isinstance(entry.get("name"), str):
        return {"protects": lists.protects(entry["name"])} | entry
    return entry
