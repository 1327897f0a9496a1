"""The generated part of the manual. A test fails when the files differ from what this makes."""

import asyncio
import io
import random
import re
from contextlib import aclosing
from pathlib import Path
from statistics import mode
from tempfile import TemporaryDirectory

from rich.console import Console

from bot.terminal.screen import Screen
from bot.terminal.session import Session
from cogs.catalogue import all_commands
from cogs.core import dispatcher
from cogs.core.cards import Card, Field, Menu
from cogs.core.commands import Option, described
from cogs.core.context import Person, Upload
from data.content import help_pages
from data.store.store import Store
from rules import limits
from rules.gamebook.classes import CLASSES
from rules.ozr import lists
from rules.ozr.saves import save_chance
from scripts import sentences

DOCS = Path(__file__).resolve().parent.parent / "docs"

_NOTICE = "<!-- Made by scripts/docs. Change its sources, not this file. -->"
_OZR = "saves", "harm", "rest", "travel", "monsters", "people", "dungeons", "solo"
_GAMEBOOK = "heroes", "tests", "tags"
_HOW_TO_READ = (
    "`<x>` is required and `[x]` optional. An option takes text of up to "
    f"{limits.NAME} characters, unless it says otherwise. Many commands share these:"
)
_COMMON = "character", "quantity", "due"
_KINDS = {bool: "true or false", Person: "a member", Upload: "a file"}
_PARTY = ["/as Ann", "/character new Maud random:true", "/item add Torch", "/as Referee"]
_SEED, _MOVES = 4, 6


def reference() -> str:
    commands = sorted(all_commands().items())
    every = [each for _, command in commands for each in described(command).options.values()]
    common = [mode(_told(each) for each in every if each.name == name) for name in _COMMON]
    lines = [_NOTICE, "# Reference", "", _HOW_TO_READ, "", *common, "", "## Commands"]
    for name, command in commands:
        options = described(command).options.values()
        usage = "".join(
            f" <{each.name}>" if each.required else f" [{each.name}]" for each in options
        )
        own = [told for told in map(_told, options) if told not in common]
        lines += ["", f"### `/{name}{usage}`", "", f"{command.description}."]
        lines += ["", *own] if own else []
    return "\n".join([*lines, "", "## Limits", *_limits(), ""])


def rules() -> str:
    lucks = range(1, 6)
    wares = (
        ", ".join(
            f"{w.name}{f' ({w.quantity})' if w.quantity > 1 else ''} {w.price}" for w in group
        )
        for group in (lists.WEAPONS, lists.EQUIPMENT)
    )
    lines = [
        _NOTICE,
        "# The rules",
        "",
        "Plain lines restate the published rules. **Ruling** marks our reading where they are",
        "silent, and **Ours** what we made up. `/help` has the same text. See the",
        "[credits](../CREDITS.md).",
        "\n## OZR\n\n### A new adventurer\n",
        *_marked(help_pages()["sheets"].lines[:2]),
        f"\nExample traits: {', '.join(lists.TRAITS)}.",
        "\nWeapons, in coins: {}.\n\nEquipment: {}.".format(*wares),
        *_topics(_OZR),
        "\n### The chance of a save\n",
        "| Luck | 0 or 1 | 2 | 3 | 4 | 5 or more |\n|---|---|---|---|---|---|",
        f"| One die | {' | '.join(str(save_chance(luck)) for luck in lucks)} |",
        f"| Advantage | {' | '.join(str(save_chance(luck, True)) for luck in lucks)} |",
        "\n## The gamebook",
        *_topics(_GAMEBOOK),
        "\n### The classes\n\n**Ours**, but for the Druid's and the Wizard's WCF1.\n",
        "| Die | Class | Hit | Dex | Wit | Vigor | Holds |\n|---|---|---|---|---|---|---|",
        *(
            f"| {die} | {c.name} | {c.hit} | {c.dex} | {c.wit} | {c.vigor} | "
            f"{', '.join(c.items + c.tags)} |"
            for die, c in enumerate(CLASSES, 1)
        ),
    ]
    return "\n".join([*lines, ""])


async def room() -> Card:
    """A room card with its map, some way into a new dungeon."""
    with TemporaryDirectory() as folder:
        async with aclosing(await Store.open(f"{folder}/map.db")) as store:
            chance = random.Random()
            game = dispatcher.Dispatcher(store, lambda sides: chance.randint(1, sides))
            session = Session(game, Screen(Console(file=io.StringIO())), _no_answer)
            for line in *_PARTY, "/dungeon new", "Enter":
                chance.seed(_SEED)
                await session.take(line)
            for _ in range(_MOVES):
                ways = _room_card(session).rows[0]
                assert not isinstance(ways, Menu)
                await session.take(max(ways, key=lambda way: way.style == "main").label)
            return await game.painted(session.caller(), _room_card(session))


def _room_card(session: Session) -> Card:
    return [each.card for each in session.messages.values() if each.card.picture][-1]


async def _no_answer(field: Field) -> None:
    return None


def generated() -> dict[str, str]:
    return {"reference.md": reference(), "rules.md": rules()}


def _told(option: Option) -> str:
    if option.type is int:
        takes = f"{option.least:,} to {option.most:,}"
    else:
        longer = "" if option.most == limits.NAME else f"{option.most:,} characters"
        takes = ", ".join(option.choices) or _KINDS.get(option.type, longer)
    return f"- `{option.name}`{f' ({takes})' if takes else ''}: {option.description}"


def _limits() -> list[str]:
    lines = []
    for line in Path(limits.__file__).read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            lines += ["", f"| {line[2:]} | Limit |", "|---|---:|"]
        elif found := re.fullmatch(r"[A-Z_]+ = ([\d_]+)  # (.*)", line):
            lines.append(f"| {found[2][0].upper()}{found[2][1:]} | {int(found[1]):,} |")
    return lines


def _topics(topics: tuple[str, ...]) -> list[str]:
    pages = (help_pages()[topic] for topic in topics)
    return [line for page in pages for line in (f"\n### {page.title}\n", *_marked(page.lines))]


def _marked(lines: tuple[str, ...]) -> list[str]:
    """A card's lines break where they end, which Markdown does only after a backslash."""
    bolded = [re.sub(r"^(Ruling|Ours)\b", r"**\1**", line) for line in lines]
    following = [*bolded[1:], ""]
    return [
        line + ("\\" if line and next_line else "")
        for line, next_line in zip(bolded, following, strict=True)
    ]


if __name__ == "__main__":
    for name, text in generated().items():
        (DOCS / name).write_text(text, encoding="utf-8", newline="\n")
    # No test compares its bytes, which differ between builds of Pillow.
    inked = asyncio.run(room()).picture
    assert inked
    (DOCS / "map.png").write_bytes(inked.png)
    sentences.main()
