"""Everyone plays at random in the made-up language, and no English of ours may show."""

import random
import re
from collections import Counter

import pytest

from bot.terminal.lines import read_line
from bot.terminal.screen import controls
from cogs.core.cards import Form, Menu
from cogs.core.commands import described
from cogs.core.context import Person, Upload
from cogs.core.dispatcher import Click
from cogs.core.outcome import Outcome
from data.languages import ENGLISH
from data.records.base import new_id
from data.records.progress import ProgressClock
from rules.language import speaking
from tests import images, made_up
from tests.books import CELLAR
from tests.dice import seeded
from tests.direct import ANN, BOB, COMMANDS, NAMES, REF, text, upload
from tests.made_up import MadeUp, wide
from tests.unmarked import unmarked

pytestmark = pytest.mark.usefixtures("no_workers")

WIDE = re.compile("[Ａ-Ｚａ-ｚ]")
# What is typed is Greek where it can be, so that it hides no English.
WORDS = "Ζώα", "Έλος", "Χέλι", "Άννα", "1", "2", "2 λύκοι", "2d6", "9c, Στέμμα (20c)", "2h"
KEY = """# Κρύπτη
## 1. Πύλη
> Κρύα σκαλιά.

Exits: 2, 3 (secret)
Trap: Λάκκος (injury) | Σκόνη
## 2. Αυλή
Foes: 2 λύκοι
Treasure: 30c, Στέμμα
## 3. Τάφος
"""
FILES = {
    "dungeon import": ("δ.md", KEY),
    "table import": ("τ.csv", "d2,Οιωνοί\n1,Κοράκια\n2,Ομίχλη\n"),
    "npc import": ("ν.csv", "name,traits,wants\nΦίδι,Γλιστερό,Ψάρια\n"),
    "location import": ("λ.csv", "name,table\nΒάλτος,Φίδια | 2 φίδια | Ίχνη; Ομίχλη\n"),
    "character import": ("χ.json", '{"kind": "adventurer", "name": "Ζωή"}'),
    "campaign import": ("κ.json", "{}"),
    "book add": ("β.twee", CELLAR),
}
# With the "h" of "2h", and the language's own name.
TYPED = CELLAR, *NAMES.values(), "h", "Suomi"
OPENING = [
    (REF, "/npc new name:Χέλι traits:Μέγα, Πονηρό description:Χλωμό wants:Τροφή gear:Ρόπαλο"),
    (ANN, "/character new name:Άννα random:true"),
    (BOB, "/character new name:Βίων random:true"),
    (ANN, "/coins add 90"),
    (REF, "/table new name:Ζώα entries:Φωλιά. Foes: 1d2 λύκοι. Loot: 1d6c. Sign: Ίχνη; Βροχή"),
    (REF, "/location new name:Έλος description:Υγρό table:Ζώα"),
    (REF, "/location go Έλος"),
    (REF, "/party hire name:Χέλι wage:1"),
    (REF, "/campaign rules due:2h"),
    (REF, "/dungeon new name:Τύμβος rooms:5"),
    (REF, "/dungeon enter"),
    (REF, "/encounter start Χέλι, 2 λύκοι"),
    (REF, "/loot 9c, Στέμμα (20c) ||κατάρα||"),
]
# These end the game or hand it over, so they come last.
LAST = "campaign referee", "campaign use", "campaign delete", "privacy erase", "campaign new"
PRESSES = 5  # at most, after each command


def said(shown):
    """All the words of a card or a form."""
    if isinstance(shown, Form):
        choices = [each for field in shown.fields for each in field.choices]
        words = [
            shown.title,
            *(e for f in shown.fields for e in (f.label, f.hint, _typed_in(f))),
        ]
    else:
        menus = [row for row in shown.rows if isinstance(row, Menu)]
        choices = [each for menu in menus for each in menu.choices]
        words = [shown.title, *shown.overlines, *shown.lines, *(each.prompt for each in menus)]
        words += [each.label for each in controls(shown)]
        words += [shown.picture.alt, shown.picture.legend] if shown.picture else []
    return "\n".join(
        [*words, *(each for choice in choices for each in (choice.label, choice.note))]
    )


def _typed_in(field):
    """Exits are written as in a key, whose keywords are English."""
    return "" if field.choices or field.name == "exits" else field.value


class Play:
    """Every command once, in a random order, and after each the least pressed of the controls."""

    def __init__(self, direct, seed, campaign, reader):
        self.direct, self.path, self.source = direct, direct.path, random.Random(seed)
        self.path.dice = seeded(seed)
        self.campaign, self.reader = campaign, reader
        self.offered, self.pressed = [], Counter()
        self.seen = []  # the cause, whether it is private, and the words

    async def run(self):
        with speaking(self.campaign):
            for user, line in OPENING:
                await self.command(user, *read_line(line, COMMANDS))
        self.seen *= self.campaign == self.reader
        names = [name for name in COMMANDS if name not in LAST]
        self.source.shuffle(names)
        with speaking(self.reader):
            for name in names:
                await self.try_out(name)
                for _ in range(PRESSES):
                    await self.press()
            for name in LAST:
                self.offered = []
                await self.try_out(name)
                await self.press()
        return self.seen

    async def try_out(self, name):
        spec = described(COMMANDS[name])
        user = self.source.choice([REF] if spec.referee or name in LAST else [REF, ANN, ANN, BOB])
        wanted = [e for e in spec.options.values() if e.required or self.source.random() < 0.25]
        given = {each.name: await self.value(user, name, each) for each in wanted}
        await self.command(user, COMMANDS[name], given)

    async def value(self, user, name, option):
        pick = self.source.choice
        if option.type is Upload:
            if option.name != "file":
                return upload(images.plain(), "ε.png")
            file, content = FILES[name]
            return upload(content.encode(), file)
        if option.type is Person:
            return Person(*pick(list(NAMES.items())))
        if option.type is not str or option.choices:
            return pick(option.choices or {bool: [True, False], int: [1, 2, 3]}[option.type])
        if option.name == "language":
            return ""
        with speaking(self.campaign):  # or the players would bring the other language in
            names = await self.path.suggest(
                self.direct.caller(user), COMMANDS[name], option.name, {}
            )
        return pick(pick([names or WORDS] * 4 + [WORDS]))

    async def command(self, user, command, given):
        outcome = await self.path.command(self.direct.caller(user), command, given)
        await self.take(user, f"/{command.qualified_name}", outcome)

    async def press(self):
        if not (near := self.offered[-60:]):
            return
        self.source.shuffle(near)
        user, control = min(near, key=lambda each: self.pressed[_name(each[1].action)])
        if self.pressed[_name(control.action)] >= 3:
            return
        self.pressed[_name(control.action)] += 1
        picked = [control.value] if control.value else []
        await self.click(self.source.choice([user, user, REF]), control.action, picked, {})

    async def click(self, user, action, picked, typed):
        click = Click(action, picked, typed, False)
        await self.take(user, _name(action), await self.path.click(self.direct.caller(user), click))

    async def take(self, user, cause, outcome):
        pick = self.source.choice
        if isinstance(form := outcome.reply, Form):
            self.seen.append((cause, True, said(form)))
            typed = {
                each.name: pick(each.choices).value if each.choices else each.value or pick(WORDS)
                for each in form.fields
            }
            await self.click(user, form.action, (), typed)
            return
        posts, edits = [outcome.reply, *outcome.posts], list(outcome.edits)
        for post in (each for each in posts if each.follow):
            edits += (await self.path.card_sent(self.direct.caller(user), post, new_id()))[0]
        new = [*(each.card for each in posts), *outcome.announcements, *self.direct.sent]
        self.direct.sent.clear()
        self.offered += [(user, each) for card in new for each in controls(card)[:30]]
        self.seen += [(cause, e.private, said(e)) for e in (*new, *(edit.card for edit in edits))]


def _name(action):
    return action.partition(":")[0]


def english(seen):
    return sorted({f"{e} ({cause})" for cause, _, words in seen for e in unmarked(words, TYPED)})


@pytest.fixture(autouse=True)
def _made_up_and_no_errors(monkeypatch, caplog):
    made_up.install(monkeypatch)
    yield
    assert not [
        each.getMessage() for each in caplog.get_records("call") if each.levelname == "ERROR"
    ]


async def test_no_english_of_ours_shows(direct):
    assert english(await Play(direct, 0, MadeUp(), MadeUp()).run()) == []


@pytest.mark.parametrize(
    "sentence", ["Journal", "Nobody is waiting on anybody", "Only the referee sees this"]
)
async def test_one_sentence_left_in_english_is_found(direct, monkeypatch, sentence):
    monkeypatch.setattr(
        MadeUp, "sentence", lambda _, e, context="": e if e == sentence else wide(e)
    )
    play = Play(direct, 0, MadeUp(), MadeUp())
    with speaking(MadeUp()):
        for name in "journal show", "waiting":
            await play.command(REF, COMMANDS[name], {})
    assert [each.partition(" (")[0] for each in english(play.seen)] == [sentence]


def languages_of(words):
    return {*[ENGLISH] * bool(unmarked(words, TYPED)), *[MadeUp()] * bool(WIDE.search(words))}


@pytest.mark.parametrize(
    ("campaign", "reader"),
    [(ENGLISH, MadeUp()), (MadeUp(), ENGLISH)],
    ids=["English campaign", "English reader"],
)
async def test_shared_cards_speak_one_language_and_private_cards_the_other(
    direct, monkeypatch, campaign, reader
):
    merge, differing = Outcome.with_private_parts_of, []

    def compare(first, second):
        """Or a button that was drawn in one language would fail when it is pressed in the other."""
        differing.extend(_ids(first) ^ _ids(second))
        return merge(first, second)

    monkeypatch.setattr(Outcome, "with_private_parts_of", compare)
    assert astray(await Play(direct, 1, campaign, reader).run(), campaign, reader) == []
    assert differing == []


def _ids(outcome):
    if isinstance(outcome.reply, Form):
        return {outcome.reply.action}
    cards = (each.card for each in (outcome.reply, *outcome.posts))
    return {(each.action, each.value) for card in cards for each in controls(card)}


def astray(seen, campaign, reader):
    """A private card may quote the journal, so it need only have some of its reader's language."""
    own = re.compile("[A-Za-z]") if reader == ENGLISH else WIDE
    return [
        (cause, words)
        for cause, private, words in seen
        if cause != "/campaign new"  # which takes its founder's language
        and (found := languages_of(words))
        and (not own.search(words) if private else reader in found)
    ]


@pytest.mark.parametrize(
    ("campaign", "reader"),
    [(ENGLISH, MadeUp()), (MadeUp(), ENGLISH)],
    ids=["English campaign", "English reader"],
)
async def test_a_private_cards_buttons_reach_the_record_that_was_just_made(
    direct, campaign, reader
):
    with speaking(campaign):
        await direct.run(REF, "/note Αρχή")
    with speaking(reader):
        card = await direct.run(REF, "/clock name:Μοίρα size:4 secret:true")
        (clock,) = await direct.look(lambda ledger: ledger.all(ProgressClock))
        button = next(each for each in controls(card) if str(clock.id) in each.action)
        assert card.private and languages_of(said(card)) == {reader}
        assert "Μοίρα" in text(await direct.click(REF, button.action))
    assert await direct.look(lambda ledger: ledger.all(ProgressClock)) != [clock]
