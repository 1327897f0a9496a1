"""A typed line, such as `/item add Rope quantity:2`, read as a command and its options."""

import re
from collections.abc import Mapping
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from bot.terminal.unlabelled import is_free_text, is_number, is_tally, unlabelled, unquoted
from cogs.core.commands import AppCommand, Option, described
from cogs.core.context import Person, Upload
from data.records.base import id_from
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean, closest, find, fold, listed, matches, shorten
from rules.vocabulary import known_as

_LABEL = re.compile(r'"[^"]*"|(?<!\S)([A-Za-z_-]+):')


def person(name: str) -> Person:
    """A player in the terminal. Their id is smaller than any of Discord's."""
    name = shorten(clean(name).lstrip("@"), 32)
    if not name:
        raise Refusal(tr("No name was given; type a player's name."))
    return Person(id_from(fold(name)) + 1, name)


def split_command(line: str, commands: Mapping[str, AppCommand]) -> tuple[AppCommand, str]:
    words = line.removeprefix("/").split()
    for length in 2, 1:
        if command := commands.get(" ".join(words[:length]).lower()):
            return command, " ".join(words[length:])
    first = words[0].lower() if words else ""
    if family := [name.partition(" ")[2] for name in commands if name.startswith(f"{first} ")]:
        raise Refusal(
            tr("/{first} needs one more word: {words}.", first=first, words=listed(family, "or"))
        )
    near = closest(first, [name.partition(" ")[0] for name in commands], 0.6)
    if near:
        raise Refusal(
            tr(
                "There is no command /{first}; did you mean /{near}?",
                first=shorten(first),
                near=near,
            )
        )
    raise Refusal(
        tr("There is no command /{first}; see /help for what there is.", first=shorten(first))
    )


def split_options(text: str, options: Mapping[str, Option]) -> dict[str, str]:
    """Each option's text. What comes before any `name:` fills the first options in order."""
    labels = _labels(text, options)
    ends = [*(label.start() for label in labels), len(text)]
    given = {
        label[1].lower(): text[label.end() : end].strip()
        for label, end in zip(labels, ends[1:], strict=True)
    }
    free = [option for name, option in options.items() if name not in given]
    loose = [text[: ends[0]]]
    for name, value in given.items():
        if options[name].type in (int, bool):  # one word, as in "luck:3 advantage"
            given[name], _, rest = value.partition(" ")
            loose.append(rest)
    labelled = {name: unquoted(value) for name, value in given.items()}
    if "what" in given and is_tally(labelled["what"], [*options.values()]):
        labelled["what"] = given["what"]  # its quotes keep "Bow and arrows" as one item
    return labelled | unlabelled(" ".join(loose), free)


def _labels(text: str, options: Mapping[str, Option]) -> list[re.Match[str]]:
    """Each `name:` that begins an option. In "Rent is due: pay up" it is only punctuation."""
    found = [each for each in _LABEL.finditer(text) if (each[1] or "").lower() in options]
    labels: list[re.Match[str]] = []
    for label, following in zip_longest(found, found[1:]):
        option = options[label[1].lower()]
        value = text[label.end() : following.start() if following else None]
        if labels:  # whoever spaces one label spaces them all, as Discord does
            last = labels[-1]
            in_free_text = is_free_text(options[last[1].lower()]) and not _spaced(last)
        else:
            opens = label.start() == 0 and option.type is not bool
            in_free_text = not opens and _takes_free_text(options)
        if not (in_free_text and _spaced(label)) or _is_fixed_value(option, value.strip()):
            labels.append(label)
    return labels


def _spaced(label: re.Match[str]) -> bool:
    return not label.string[label.end() : label.end() + 1].strip()


def _takes_free_text(options: Mapping[str, Option]) -> bool:
    """Whether words with no label go to an option of free text."""
    texts = (each for each in options.values() if each.type is str and not each.choices)
    return any(map(is_free_text, islice(texts, 1)))


def _answers(sure: bool) -> dict[str, bool]:
    yes, no = known_as("true, yes, y, on, 1", sure), known_as("false, no, n, off, 0", sure)
    return dict.fromkeys(yes, True) | dict.fromkeys(no, False)


def _is_fixed_value(option: Option, text: str) -> bool:
    if option.type is bool:
        return text.lower() in _answers(sure=False)
    return is_number(text) if option.type is int else text.lower() in option.choices


def read_line(line: str, commands: Mapping[str, AppCommand]) -> tuple[AppCommand, dict[str, Any]]:
    command, text = split_command(line, commands)
    options = described(command).options
    given = split_options(text, options)
    return command, {name: _value(options[name], text) for name, text in given.items() if text}


def _value(option: Option, text: str) -> Any:
    if option.type is bool:
        if text.lower() not in _answers(sure=True):
            raise Refusal(tr("“{name}” takes true or false; try {name}:true.", name=option.name))
        return _answers(sure=True)[text.lower()]
    if option.type is int:
        if not is_number(text):
            raise Refusal(
                tr(
                    "“{name}” takes a whole number, not “{text}”; retype it.",
                    name=option.name,
                    text=shorten(text),
                )
            )
        return int(text.replace(",", ""))
    if option.type is Person:
        return person(text)
    if option.type is Upload:
        return _upload(text)
    return find(text, option.choices, "") if matches(text, option.choices) else text


def _upload(text: str) -> Upload:
    missing = Refusal(
        tr("I cannot read a file at “{text}”; check its path.", text=shorten(text, 100))
    )

    async def fetch() -> bytes:
        try:
            return file.read_bytes()
        except OSError:
            raise missing from None

    try:
        file = Path(text).expanduser()
        if file.is_file():
            return Upload(clean(file.name), file.stat().st_size, fetch)
    except (OSError, RuntimeError, ValueError):
        pass
    raise missing
