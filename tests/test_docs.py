"""The manual's examples run, and its generated pages are up to date."""

import io
import re
import sys
import textwrap
from pathlib import Path

import pytest
from rich.console import Console

from bot.terminal.play import from_script
from bot.terminal.screen import Screen
from bot.terminal.session import OWN_COMMANDS
from cogs import catalogue
from cogs.core import dispatcher
from data.formats.dungeon_file import read_dungeon
from data.formats.sheets import read_sheet
from scripts.pages import generated
from tests.reading import import_locations, import_monsters

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, pages=PAGES):
    pattern = re.compile(rf"^ *```{language}\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
    found = [each for page in pages for each in pattern.findall(page.read_text(encoding="utf-8"))]
    assert found
    return [textwrap.dedent(each) for each in found]


def test_generated_pages_are_not_stale():
    for name, text in generated().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run scripts/docs"


@pytest.mark.parametrize("script", blocks("play"), ids=lambda script: script[:20])
async def test_examples_play_with_no_refusal(game, script):
    refused = []

    class Watched(Screen):
        def draw(self, card, *arguments):
            if card.tone == "wary" and card.private and not card.title and not card.rows:
                refused.extend(card.lines)

    screen = Watched(Console(file=io.StringIO()))
    await from_script(dispatcher.Dispatcher(game.store, game.dice), screen, script.splitlines())
    assert refused == []
    assert game.query("SELECT id FROM journal")


def test_example_files_are_read_whole():
    sheets = [read_sheet(each.encode()) for each in blocks("json", [ROOT / "docs/players.md"])]
    assert [(sheet.name, unknown) for sheet, unknown in sheets] == [("Maud", []), ("Ash", [])]
    for language, read, count in (
        ("csv npc", import_monsters, 2),
        ("csv location", import_locations, 1),
    ):
        entries, ignored, *_ = read(blocks(language)[0].encode())
        assert (len(entries), ignored) == (count, [])


def test_the_example_key_is_read_with_no_remark():
    read = read_dungeon(blocks("markdown dungeon")[0].encode(), "")
    assert (len(read.dungeon.plan.rooms), len(read.appendix.tables), read.notes) == (3, 1, [])


async def test_the_contributors_new_command_works(game, ann, monkeypatch):
    from discord.ext.commands import Cog

    from cogs.items import commands as items
    from rules.dice import Dice

    names = vars(sys.modules[items.__name__]) | {"Cog": Cog, "Dice": Dice, "__name__": __name__}
    for code in blocks("python", [ROOT / "docs/contributors.md"]):
        exec(code, names)
    monkeypatch.setattr(catalogue, "_COGS", [*catalogue._COGS, names["Shrine"]])
    await game.restart()
    await names["test_a_six_is_heard"](game, ann)


async def test_the_contributors_new_kind_works(game, ann, monkeypatch, request):
    from discord.ext.commands import Cog

    from cogs.characters import commands as characters
    from cogs.core import actions
    from data.records import base
    from rules.values import Name

    monkeypatch.setattr(characters.limits, "HOUNDS", 1, raising=False)
    request.addfinalizer(lambda: base.KINDS.pop("hound"))
    names = vars(characters) | vars(base) | {"Cog": Cog, "Name": Name, "__name__": __name__}
    for code in blocks("python kind", [ROOT / "docs/contributors.md"]):
        exec(code, names)
    monkeypatch.setattr(catalogue, "_COGS", [*catalogue._COGS, names["Kennel"]])
    await game.restart()
    await game.give(ann)
    card = await ann.run("/hound name:Fang")
    assert "The limit is 1 hounds each" in (await ann.run("/hound name:Claw")).text
    await ann.press(card, "Let go")
    assert "Fang runs off" in card.text
    del actions.ACTIONS["hound-go"]


@pytest.mark.parametrize(
    "page", [*PAGES, *(ROOT / "data/content/help").iterdir()], ids=lambda p: p.name
)
def test_links_lead_somewhere_and_named_commands_exist(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    known = {name.split()[0] for name in catalogue.all_commands()} | {*OWN_COMMANDS, "pray"}
    assert set(re.findall(r"(?:^|[ `(])/([a-z]+)(?![\w/])", text, re.MULTILINE)) <= known
