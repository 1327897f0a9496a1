"""Exported files and posted buttons of every release must keep working. Add samples; edit none."""

import json
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import asdict

from cogs import catalogue
from cogs.core.actions import ACTIONS
from data.formats.sheets import read_sheet, write_sheet
from tests.imported import read_campaign

FORMATS = Path(__file__).with_name("formats")


def samples(*kinds):
    files = [file for kind in kinds for file in sorted(FORMATS.glob(f"{kind}-*"))]
    assert files
    return pytest.mark.parametrize("file", files, ids=lambda file: file.name)


def holds(new, old):
    """Whether nothing is lost. A later release may add fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items() if key != "format")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def as_json(value):
    return json.loads(msgspec.json.encode(value))


@samples("adventurer", "hero")
def test_a_sheet_opens_whole(file):
    sheet, unknown = read_sheet(file.read_bytes())
    assert unknown == []
    assert holds(json.loads(write_sheet(sheet)), json.loads(file.read_bytes()))


@samples("campaign")
def test_a_campaign_opens_whole(file):
    old, new = json.loads(file.read_bytes()), read_campaign(file.read_bytes())
    assert holds(as_json(new.records), [row for rows in old["records"].values() for row in rows])
    assert holds(as_json([asdict(each) for each in new.journal]), old["journal"])
    assert holds(as_json(new.campaign), {key: old[key] for key in ("name", "referees", "rules")})


@samples("buttons")
def test_every_posted_button_still_has_its_action(file):
    assert catalogue.all_commands()  # which registers the actions
    for name, *types in map(str.split, file.read_text(encoding="utf-8").splitlines()):
        assert [each.__name__ for each in ACTIONS[name].types] == types
