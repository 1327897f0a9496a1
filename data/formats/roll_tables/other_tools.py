"""Tables in the syntax of another tool: read where that is plain, and else refused by name."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from data.formats.doubts import Doubts
from data.formats.roll_tables import foundry
from data.formats.roll_tables.entries import Given, Title
from data.formats.roll_tables.mending import table_of
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.tables.building import Draft
from rules.text import clean, shorten

_HEX_TABLE = re.compile(r"(?m)^;[^;\n]++\n(?:#.*\n|\n)*+\d++,")
_HEX_DICE = re.compile(r"\[(\d*d\d+(?:x\d+)?(?:[+-]\d+)?)\]")
_ROLL20 = re.compile(r"(?m)^!import-table")
_SYNTAXES = {
    "Inspiration Pad": r"(?im)^(?:EndTable:|Type: (?:lookup|dictionary)$)|\[@[\w ]+\]",
    "TableSmith": r"(?m)^[:;]\w[\w ]*\n\d+-\d+,",
    "reStructuredText": r"(?m)^\.\. [\w-]+::",
    "AsciiDoc": r"(?m)^\|===",
    "LaTeX": r"\\begin\{\w+",
    "XML": r"\A\s*<[?!\w]",
    "TOML": r'(?m)^\[{1,2}[\w. "-]+\]{1,2}\n+\w+ ?= ?["\[\d]',
}
_PROGRAM_LINE = re.compile(r"""[{};]$|= ?[\[({]$|^["'].*["'],$|^[\])}]""")
_PROGRAMS = {".js", ".ts", ".py", ".lua", ".rb", ".php", ".java", ".cs", ".rs", ".go", ".sql"}


def refuse_unknown(text: str, file_name: str) -> None:
    syntax = next((name for name, mark in _SYNTAXES.items() if re.search(mark, text)), "")
    if syntax:
        raise Refusal(
            tr(
                "That is written in {syntax}, which I do not read; give a line for each entry, "
                "or a spreadsheet.",
                syntax=syntax,
            )
        )
    lines = [line for each in text.split("\n", 200)[:200] if (line := each.strip())]
    coded = "=" in text and 2 * sum(bool(_PROGRAM_LINE.search(e)) for e in lines) > len(lines)
    if coded or PurePath(file_name).suffix.lower() in _PROGRAMS:
        raise Refusal(
            tr("That is a program's source code; give a line for each entry, or a spreadsheet.")
        )


def is_known(text: str) -> bool:
    return bool(_ROLL20.search(text) or _HEX_TABLE.search(text))


def read(text: str, notes: list[str], doubts: Doubts) -> Iterator[Draft]:
    tables: dict[str, list[Given]] = {}
    for name, entry in (_roll20 if _ROLL20.search(text) else _hex_describe)(text.split("\n")):
        if entry.weight.strip("0"):
            tables.setdefault(shorten(clean(name), limits.NAME), []).append(entry)
    for name, entries in tables.items():
        with doubts.attempt(name):
            yield table_of(Title(name), entries, notes, doubts)


def _hex_describe(lines: list[str]) -> Iterator[tuple[str, Given]]:
    """`;name`, and then `weight,text`. As in that tool, any other line is a comment."""
    name = ""
    for number, line in enumerate(lines, 1):
        if line.startswith(";"):
            name = line[1:].partition("#")[0]
        elif name and (found := re.match(r"(\d{1,9}),(.*)", line)):
            text = foundry.plain(_HEX_DICE.sub(r"\1", found[2]).replace("[[", "[ ["))
            yield name, Given(number, text or "—", weight=found[1])


def _roll20(lines: list[str]) -> Iterator[tuple[str, Given]]:
    """`!import-table-item --table --text --weight --picture`."""
    for number, line in enumerate(lines, 1):
        command, name, text, weight, *_ = [*re.split(r" +--", line.strip()), "", "", ""]
        if command == "!import-table-item":
            text = re.sub(r"<%%(\d{2,3})%%>", lambda code: chr(int(code[1])), text)
            yield name, Given(number, foundry.plain(text), weight=weight.strip() or "1")
