"""Each language's catalogue is current, and keeps what its sentences need."""

import io
import re
from functools import cache
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from cogs.catalogue import all_commands
from data import languages
from scripts import sentences

each_language = pytest.mark.parametrize("code", languages.codes())
template = cache(sentences.template)
NAMES = sorted({part for name in all_commands() for part in (name, name.split()[0])}, reverse=True)
COMMAND = re.compile(rf"(?<![\w/])/(?:{'|'.join(NAMES)})\b")


def text_of(code):
    return (sentences.FOLDER / f"{code}.po").read_text(encoding="utf-8")


def blanks(text):
    return {part[1:] for part in Formatter().parse(text) if part[1] is not None}


def commands(text):
    return set(COMMAND.findall(text))


def fault(source, translation, context=None):
    """Why that translation would break its card, if it would. A plural's source has both forms."""
    forms = (source,) if isinstance(source, str) else source
    if context == languages.COMMANDS:
        return "over 100 characters" if len(translation) > 100 else ""
    if context in (languages.TYPED, languages.NAMES):
        return ""
    if context != languages.HELP:
        try:
            given = blanks(translation)
        except ValueError:
            return "a lone brace"
        count = {("n", "", None)} if forms[1:] else set()
        if not any(given - count == blanks(each) - count for each in forms):
            return "other blanks"
    if commands(translation) not in map(commands, forms):
        return "other commands"
    if translation.count("||") != forms[-1].count("||") or translation.count("**") % 2:
        return "other marks"
    return ""


def test_the_four_languages_are_shipped():
    assert set(languages.codes()) >= {"de", "es", "fr", "pt_BR"}


@each_language
def test_no_catalogue_is_stale(code):
    same = sentences.updated(code, template()) == text_of(code)
    assert same, "run scripts/docs"


@each_language
def test_a_translation_keeps_its_blanks_commands_and_marks(code):
    faults = [
        (found, message.id, each)
        for message in read_po(io.StringIO(text_of(code)))
        for each in (message.string if message.pluralizable else [message.string])
        if message.id and each and (found := fault(message.id, each, message.context))
    ]
    assert faults == []


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("{name} rests", "{nom} se repose"),
        ("{name} rests", "Rast"),
        ("{name} rests", "{name.owner} rastet"),
        ("{name} rests", "{name!r} rastet"),
        ("{name} rests", "{name} rastet {"),
        (("{n} coin", "{n} coins"), "{n} Münzen für {who}"),
        ("See /help.", "Siehe /hilfe."),
        ("Use /item add.", "Nimm /item hinzu."),
        ("Leave out the || marks.", "Lass die Striche weg."),
    ],
)
def test_a_translation_that_would_break_its_card_is_found(source, translation):
    assert fault(source, translation)
