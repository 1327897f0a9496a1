"""The rules name no command, and a player is still told which one to use."""

import ast
import re
from pathlib import Path
from typing import get_args

import pytest

import rules
from cogs.core.remedies import with_command
from rules.refusal import Refusal, Remedy

COMMAND = re.compile(r"(?:^|[\s(“])/[a-z]{2,}")


def test_no_text_in_the_rules_names_a_command():
    named = [
        f"{file.name}:{node.lineno}"
        for file in Path(rules.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and COMMAND.search(str(node.value))
    ]
    assert named == [], "give the Refusal a remedy instead"


@pytest.mark.parametrize("remedy", get_args(Remedy))
def test_every_remedy_has_its_command(remedy):
    assert COMMAND.search(with_command(Refusal("No; try again.", remedy=remedy)))


@pytest.mark.parametrize(
    ("before", "line", "cause", "command"),
    [
        ("/sheet", "/item repair name:Rations", "not broken", "/sheet"),
        (
            "/item add name:Rope; /item break name:Rope",
            "/item break name:Rope",
            "broken already",
            "/item repair",
        ),
        ("/sheet", "/coins spend amount:900", "takes 900 coins", "/coins add"),
        ("/sheet", "/hero lose what:Rope", "holds no", "/sheet"),
        ("/harm", "/rest", "harm to settle", "/sheet"),
        ("/hero gain what:WPN", "/hero use item:WPN", "works without being used", "/hero lose"),
        ("/hero gain what:Arrow amount:200", "/hero gain what:Rope", "200 items", "/hero lose"),
        ("/hero gain what:PFS", "/hero use item:PFS", "used on a test", "pfs:true to /hit"),
    ],
)
async def test_a_refusal_from_the_rules_names_the_command(ann, before, line, cause, command):
    for each in ["/hero new class:Soldier", "/character new name:Maud", *before.split("; ")]:
        await ann.run(each)
    text = (await ann.run(line)).text
    assert cause in text and command in text
