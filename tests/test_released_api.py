"""Whatever a release offered still works. A name that moves goes in `rules/old_names.py`."""

import importlib
import json
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest

from bot import settings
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


def test_functions_and_classes_take_what_they_took(release):
    broken = []
    for module, names in release["python"].items():
        imported = importlib.import_module(module)
        for name, was in names.items():
            try:
                now = released.arguments(reduce(getattr, name.split("."), imported))
            except AttributeError:
                broken.append(f"{module}.{name} is gone")
                continue
            if was is not None and (now is None or not accepts(now, was)):
                broken.append(f"{module}.{name}({was}) became ({now})")
    assert broken == []


def accepts(now, was):
    """Whether every call that fitted the old arguments fits the new."""
    now, was = now.split(), was.split()
    names = [each.strip(".=") for each in now]
    for place, old in enumerate(was):
        if old.strip(".=") not in names:
            return False
        new = now[names.index(old.strip(".="))]
        by_place = not old.startswith((".", "**"))
        if by_place and (now.index(new) != place or new.startswith(".")):
            return False
        if old.endswith("=") and not new.endswith("="):
            return False
    added = set(names) - {each.strip(".=") for each in was}
    return all(new[0] == "*" or new[-1] == "=" for new in now if new.strip(".=") in added)


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        ("a b= .c=", True),
        ("a= b= d= .c= **more", True),
        ("a b= c=", True),
        ("b= a .c=", False),
        ("a b .c=", False),
        ("a .b= .c=", False),
        ("a b=", False),
        ("a b= .c= .d", False),
    ],
)
def test_the_comparison_tells_a_break_from_an_addition(now, fits):
    assert accepts(now, "a b= .c=") == fits


@pytest.mark.parametrize(
    "line", ["from rules.ozr.clock import strained", "from cogs.referee.waiting import *; debts"]
)
def test_an_old_name_may_be_a_programs_first_import(line):
    subprocess.run([sys.executable, "-c", line], check=True, cwd=Path(__file__).parents[1])
