"""What ships with Rushlight: names, monsters, locations, tables, help pages and adventures."""

from collections import ChainMap
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

import msgspec

from data.formats.roll_tables import markdown
from data.languages import HELP, TYPED
from rules.dungeon.stocking import Theme
from rules.language import Marked, spoken
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.tables.table import RollTable

_HERE = files(__name__)


class Names(msgspec.Struct, frozen=True):
    names: tuple[str, ...]
    looks: tuple[Marked, ...]


class Dungeons(msgspec.Struct, frozen=True):
    themes: tuple[Theme, ...]
    hints: tuple[str, ...]
    caches: tuple[str, ...]


class HelpPage(NamedTuple):
    title: str
    lines: tuple[str, ...]
    task: str  # what its reader wants to do
    words: tuple[str, ...]  # what they might call that
    refereeing: bool = False

    def translated(self) -> "HelpPage":
        """Line by line, so that one which has no translation yet shows in English."""
        said = spoken().sentence
        return self._replace(
            title=said(self.title, HELP),
            lines=tuple(said(each, HELP) for each in self.lines),
            task=said(self.task, HELP),
            words=tuple(said(", ".join(self.words), TYPED).split(", ")),
        )


@cache
def names() -> Names:
    return msgspec.json.decode((_HERE / "names.json").read_bytes(), type=Names)


@cache
def monsters() -> tuple[Monster, ...]:
    return msgspec.json.decode((_HERE / "monsters.json").read_bytes(), type=tuple[Monster, ...])


@cache
def locations() -> tuple[Location, ...]:
    return msgspec.json.decode((_HERE / "locations.json").read_bytes(), type=tuple[Location, ...])


@cache
def tables() -> tuple[RollTable, ...]:
    lines = (_HERE / "tables.md").read_text(encoding="utf-8").splitlines()
    return tuple(draft.table for draft in markdown.read(lines, "", []))


@cache
def dungeons() -> Dungeons:
    return msgspec.json.decode((_HERE / "dungeons.json").read_bytes(), type=Dungeons)


def starter() -> bytes:
    """The starter adventure for OZR, as a Markdown key."""
    return (_HERE / "starter.md").read_bytes()


def solo() -> dict[str, object]:
    """The fields of `rules.solo.lore.Lore` that solo play has files of its own for."""

    def read(folder: Traversable) -> list[dict[str, object]]:
        files = sorted(folder.iterdir(), key=lambda file: file.name)
        return [msgspec.toml.decode(file.read_bytes()) for file in files if file.is_file()]

    return dict(ChainMap(*read(_HERE / "solo")), themes=read(_HERE / "solo" / "themes"))


@cache
def help_pages() -> dict[str, HelpPage]:
    """By topic, in order. Those numbered in the thirties are about refereeing.

    `help/20-topic.md` holds a `# Title`, `Task:`, `Words:`, a gap, then lines with any **bold**.
    """
    pages = {}
    for file in sorted((_HERE / "help").iterdir(), key=lambda file: file.name):
        title, task, words, _, *lines = file.read_text(encoding="utf-8").splitlines()
        topic = file.name.removesuffix(".md").partition("-")[2]
        pages[topic] = HelpPage(
            title.removeprefix("# "),
            tuple(lines),
            task.removeprefix("Task: "),
            tuple(words.removeprefix("Words: ").split(", ")),
            refereeing=file.name.startswith("3"),
        )
    return pages
