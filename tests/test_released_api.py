"""Whatever a release offered still works."""

import json
from pathlib import Path

import pytest

from bot.hosting import settings
from rules import limits
from tests import released


@pytest.fixture(params=sorted((Path(__file__).parent / "releases").iterdir()), ids=lambda p: p.stem)
def release(request):
    return json.loads(request.param.read_text())


def test_commands_take_what_they_took(release):
    today = released.options()
    for command, options in release["commands"].items():
        for name, was in options.items():
            now = today[command][name]
            assert now["type"] == was["type"], (command, name)
            assert now["least"] <= was["least"] <= was["most"] <= now["most"], (command, name)
            if now["choices"]:
                assert set() < set(was["choices"]) <= set(now["choices"]), (command, name)
        required = {name for name, now in today[command].items() if now["required"]}
        assert required <= {name for name, was in options.items() if was["required"]}, command


def test_posted_buttons_find_their_actions(release):
    today = released.actions()
    assert {name: today.get(name) for name in release["actions"]} == release["actions"]


def test_flags_and_settings_remain(release):
    today = released.flags()
    for command, flags in release["flags"].items():
        assert set(flags) <= set(today[command]), command
    assert set(release["settings"]) <= set(settings.NAMES)


def test_no_limit_is_lowered(release):
    assert [name for name, was in release["limits"].items() if getattr(limits, name) < was] == []
