"""Playing a book. A `Reading` is where a reader is: store it, and show it as often as you like.

    begin(book, hero, copy)    a new hero at the start
    restart(book, copy)        the photocopy, just past the checkpoint
    resume(book, reading)      before showing a stored reading, as the book may have been replaced
    page(book, reading)        the passage to show

`reading.waiting` says what comes next:

    "choice"   one of `open_choices`, passed to `take` by its `key`, with any riddle's answer
    "test"     a move in `reading.test`, passed to `play`
    "sfkc"     `use_sfkc` or `refuse_sfkc`, about the loss in `reading.owed[0]`
    None       nothing: `reading.ending` says how it ended, and `ending_found` which ending it was

A test that is over turns the page at once, and stays in `reading.test` to be shown above it, with
`reading.changes`. SFKC can be used at any time. Dice are rolled and effects run only as a page is
turned, or a round of a fight ends. `prose.told` has the page's words.
"""

from functools import reduce
from operator import attrgetter
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.book import riddles
from rules.book.book import (
    MOST_SIDES,
    Book,
    Choice,
    Effect,
    Effects,
    Ending,
    Key,
    Part,
    Passage,
    Throw,
    key_of,
)
from rules.book.memory import NOTHING, Memory, all_hold, counted, forget, remember
from rules.dice import Dice
from rules.gamebook import effects, tests
from rules.gamebook.effects import Change, Changed
from rules.gamebook.hero import Hero
from rules.gamebook.legacy import photocopy, second_chance
from rules.gamebook.tests import AnyTest, Move
from rules.language import later, tr
from rules.refusal import Refusal
from rules.values import Blank, Line, Name, Number, Stat

_TRAIL = 10  # passages remembered, to fall back on when a new edition drops the present one
_LULL = 3  # passages with no Hit test, through which a fight may lead back to itself
# The most changes on one page: two for PFS, one an effect, and three for each SFKC used.
_CHANGES = 2 + limits.EFFECTS + 3 * (2 * limits.ITEMS + limits.EFFECTS)
_LINE = attrgetter("line")
_NEXT_STEPS = {
    "choice": later("That cannot be done now; take one of the choices on the page."),
    "test": later("That cannot be done now; finish the test first."),
    "sfkc": later("That cannot be done now; say first whether to use SFKC."),
    None: later("That cannot be done now; the story is over, so start it again."),
}


class Rolled(Struct, frozen=True):
    """Dice that a page rolled in the open."""

    what: Blank  # the counter that they moved, or nothing for the passage's own roll
    dice: Name  # as in "2d6+1"
    faces: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=MOST_SIDES)], ...], Meta(max_length=limits.MARK_DICE)
    ]
    total: Number


_Shown: TypeAlias = Annotated[tuple[Key, ...], Meta(max_length=limits.GATED_LINES)]


class Seen(Struct, frozen=True, omit_defaults=True):
    """Enough of an earlier page to tell it again from the book."""

    passage: Name
    chose: Line
    shown: _Shown | None = None
    round: bool = False  # of a fight


class Photocopy(Struct, frozen=True, omit_defaults=True):
    hero: Hero
    checkpoint: Name
    memory: Memory = NOTHING

    def fault(self) -> str:
        return "" if photocopy(self.hero) else "“hero” must be one who earned a photocopy"


class Reading(Struct, frozen=True, omit_defaults=True):
    hero: Hero
    passage: Name
    choice: Choice | None = None  # the last one taken
    test: AnyTest | None = None  # that choice's test, under way or over
    # All that has happened to the hero since that choice.
    changes: Annotated[tuple[Change, ...], Meta(max_length=_CHANGES)] = ()
    owed: Effects = ()  # effects that wait on the answer about SFKC
    ending: Ending | None = None
    copy: Photocopy | None = None  # the latest, to be handed on to the player's next hero
    photocopied: bool = False  # on this page
    revised: bool = False  # a new edition moved the reader, or took away their choice
    trail: Annotated[tuple[Name, ...], Meta(max_length=_TRAIL)] = ()  # latest last
    memory: Memory = NOTHING
    # The keys of the page's gated lines that held, if they have been asked.
    shown: _Shown | None = None
    rolled: Number = 0  # the passage's own roll
    rolls: Annotated[tuple[Rolled, ...], Meta(max_length=limits.EFFECTS + 1)] = ()
    fell: Number = 0  # the line whose loss of Vigor killed, or waits on SFKC
    won: Stat = 0  # rounds of a fight in this passage
    lost: Stat = 0
    fought: Blank = ""  # where WCF1 was last spent or needed, during a lull
    lull: Annotated[int, Meta(ge=0, le=_LULL)] = 0
    solved: bool | None = None  # whether the riddle just answered was
    earlier: Annotated[tuple[Seen, ...], Meta(max_length=limits.REREAD)] = ()  # latest last

    def fault(self) -> str:
        trial, test = self.choice and self.choice.trial, self.test
        called_for = trial and (trial.stat, trial.difficulty)
        if called_for != (test and (tests.stat_of(test), test.difficulty)):
            return "“test” must be the one that “choice” calls for"
        if test and test.open and (self.owed or self.ending):
            return "“test” must be over before the page is turned"
        if self.owed and (self.ending or not _sfkc_would_save(self.hero, self.owed[0])):
            return "“owed” must start with a loss that SFKC would save the hero from"
        if self.hero.alive == (self.ending == "death"):
            return "“ending” must be death for a dead hero alone"
        return "“photocopied” needs a “copy”" if self.photocopied and not self.copy else ""

    @property
    def second_chance(self) -> Photocopy | None:
        return second_chance(self.hero, self.copy)

    @property
    def waiting(self) -> Literal["choice", "test", "sfkc"] | None:
        if self.ending:
            return None
        return "sfkc" if self.owed else "test" if self.test and self.test.open else "choice"


def _no_dice(sides: int) -> int:
    raise TypeError("This book rolls dice as its pages are turned, so they must be given")


def begin(
    book: Book,
    hero: Hero,
    copy: Photocopy | None = None,
    dice: Dice = _no_dice,
    returning: bool = False,
) -> Reading:
    reading = Reading(hero, book.start, copy=copy, memory=Memory(returning=returning))
    return _enter(reading, book.passages[book.start], dice)


def restart(book: Book, copy: Photocopy, dice: Dice = _no_dice) -> Reading:
    """Follow the checkpoint's link. If a new edition has no checkpoint, begin again."""
    same = book.find(copy.checkpoint)
    if not (checkpoint := same if same and same.checkpoint else book.first_checkpoint):
        return replace(begin(book, copy.hero, copy, dice, returning=True), revised=True)
    memory = replace(copy.memory, returning=True)
    reading = Reading(tests.end_encounter(copy.hero), checkpoint.name, copy=copy, memory=memory)
    return _enter(reading, book.passages[checkpoint.choices[0].target], dice)


def resume(book: Book, reading: Reading) -> Reading:
    """The same reading, unless a new edition has dropped its passage or made an ending of it.

    Then the reader is at the latest passage of theirs that is left, or else at the start, and its
    effects do not run again.
    """
    here = book.passages.get(reading.passage)
    if reading.ending or (here and (not here.ending or reading.waiting != "choice")):
        return reading
    left = (book.find(name) for name in (reading.passage, *reversed(reading.trail)))
    passage = next(filter(None, left), book.passages[book.start])
    reading = replace(reading, passage=passage.name, revised=True, shown=None, won=0, lost=0)
    return _end(reading, passage) if reading.waiting == "choice" else reading


def page(book: Book, reading: Reading) -> Passage:
    """Blank if the story ended on a passage that a new edition has dropped."""
    return book.passages.get(reading.passage) or Passage(reading.passage)


def ending_found(book: Book, reading: Reading) -> Passage | None:
    """Which of the book's endings this is. Running out of Vigor on the way is none of them."""
    passage = page(book, reading)
    return passage if reading.ending and passage.ending == reading.ending else None


def rolled(passage: Passage, reading: Reading) -> int:
    """The passage's roll, kept within its dice in case a new edition has changed them."""
    if not (roll := passage.roll):
        return 0
    return max(roll.count, min(reading.rolled, roll.count * roll.sides))


def open_choices(book: Book, reading: Reading) -> list[Choice]:
    """In the book's order. A choice that is written twice, behind different gates, shows once."""
    if reading.waiting != "choice":
        return []
    passage = page(book, reading)
    hero, memory, roll = reading.hero, reading.memory, rolled(passage, reading)
    choices: dict[int, Choice] = {}
    musts: dict[int, Choice] = {}
    for choice in passage.choices:
        if all_hold(choice.gates, hero, memory, roll):
            (musts if choice.must else choices)[choice.key] = choice
    return list((musts or choices).values())


def take(
    book: Book, reading: Reading, key: int, dice: Dice, pfs: bool = False, answer: str = ""
) -> Reading:
    """If a new edition has changed the choice, nothing happens and the reading is `revised`."""
    _expect(reading, "choice")
    choice = next((choice for choice in open_choices(book, reading) if choice.key == key), None)
    if choice is None:
        return replace(resume(book, reading), revised=True)
    # What is stored can be exported by its reader, so it holds no answers or hidden names.
    gates = tuple(gate for gate in choice.gates if not gate.hidden)
    reading = replace(_afresh(reading), choice=replace(choice, gates=gates, answers=()))
    seen = Seen(reading.passage, choice.label, reading.shown, bool(reading.won or reading.lost))
    reading = replace(reading, earlier=(*reading.earlier, seen)[-limits.REREAD :])
    if choice.answers:
        solved = riddles.is_right(choice, answer)
        return follow(book, replace(reading, solved=solved), choice, solved, dice)
    if not choice.trial:
        return follow(book, reading, choice, dice=dice)
    trial = choice.trial
    (hero, paid), test = tests.take(reading.hero, trial.stat, trial.difficulty, dice, pfs)
    reading = replace(reading, hero=hero, test=test, changes=paid)
    return reading if test.open else follow(book, reading, choice, test.success, dice)


def _afresh(reading: Reading) -> Reading:
    """Clear the last choice's outcome from the reading."""
    return replace(
        reading,
        choice=None,
        test=None,
        changes=(),
        photocopied=False,
        revised=False,
        rolls=(),
        solved=None,
    )


def play(book: Book, reading: Reading, move: Move, dice: Dice) -> Reading:
    _expect(reading, "test")
    assert reading.test and reading.choice
    choice, (hero, test) = reading.choice, tests.play(reading.hero, reading.test, move, dice)
    reading = replace(reading, hero=hero, test=test)
    return reading if test.open else follow(book, reading, choice, test.success, dice)


def follow(
    book: Book, reading: Reading, choice: Choice, success: bool = True, dice: Dice = _no_dice
) -> Reading:
    """Turn the page on a choice whose outcome is known, as the checker's are."""
    target = book.find(choice.target if success else choice.targets[-1])
    if target is None:
        return replace(resume(book, reading), revised=True)
    if choice.wins:
        won, lost = reading.won + success, min(reading.lost + (not success), limits.STAT)
        to_the_death = not success and target.name == reading.passage
        if to_the_death or (won if success else lost) < choice.wins:
            moment = "Round won" if success else "Round lost"
            return _read(replace(reading, won=won, lost=lost), page(book, reading), dice, moment)
    memory = reading.memory
    for gate in choice.gates:
        memory = remember(memory, gate.key) if gate.kind == "Once" else memory
    trail = (*[name for name in reading.trail if name != reading.passage], reading.passage)
    return _enter(replace(reading, trail=trail[-_TRAIL:], memory=memory), target, dice)


def use_sfkc(book: Book, reading: Reading) -> Reading:
    """Accept the offer of SFKC, or use it unasked."""
    if reading.owed:
        return _answer(book, reading, sfkc=True)
    if reading.ending:
        _expect(reading, "choice")
    reading = _changed(reading, effects.use_sfkc(reading.hero))
    return _photocopy(reading, page(book, reading))


def refuse_sfkc(book: Book, reading: Reading) -> Reading:
    _expect(reading, "sfkc")
    return _answer(book, reading, sfkc=False)


def _expect(reading: Reading, waiting: str) -> None:
    if reading.waiting != waiting:
        raise Refusal(tr(_NEXT_STEPS[reading.waiting]))


def _enter(reading: Reading, passage: Passage, dice: Dice) -> Reading:
    if reading.hero.wcf1_spent:
        reading = _in_the_encounter(reading, passage)
    reading = replace(reading, passage=passage.name, shown=None, rolled=0, fell=0, won=0, lost=0)
    return _read(reading, passage, dice, "")


def _in_the_encounter(reading: Reading, passage: Passage) -> Reading:
    """End the encounter, unless this page has a Hit test or may soon lead back to the last."""
    if any(choice.trial and choice.trial.stat == "Hit" for choice in passage.choices):
        if reading.fought in ("", passage.name):
            return replace(reading, fought="", lull=0)
    elif reading.lull < _LULL:
        return replace(reading, fought=reading.fought or reading.passage, lull=reading.lull + 1)
    return replace(reading, hero=tests.end_encounter(reading.hero), fought="", lull=0)


def _read(reading: Reading, passage: Passage, dice: Dice, moment: str) -> Reading:
    """The passage's lines for this moment, from the top, so a gate sees the effects above it.

    To refuse SFKC is to die, so the lines below its offer are read as if it were accepted, and
    their effects are owed.
    """
    if passage.roll:
        total, reading = _thrown(reading, passage.roll, dice)
        reading = replace(reading, rolled=total)
    if not (passage.parts or passage.effects):
        return _end(_photocopy(reading, passage), passage)
    offer: Reading | None = None
    owed: list[Effect] = []
    shown: list[int] = []
    chain = False  # a line has held, so an [Else] does not
    skipped = 0  # the line whose effects do not run
    asked = 0  # the last line that held
    steps: tuple[Part | Effect, ...] = (*passage.parts, *passage.effects)
    for step in sorted(steps, key=_LINE):
        if not reading.hero.alive:
            break
        if isinstance(step, Part):
            if not step.gates:
                continue
            skipped = step.line
            if step.moment == moment and not (step.otherwise and chain):
                chain = all_hold(step.gates, reading.hero, reading.memory, reading.rolled)
                if chain:
                    skipped, asked = 0, step.line
                    shown.append(step.key)
                    if step.once:
                        reading = replace(reading, memory=remember(reading.memory, step.key))
        elif step.line == asked if moment else not skipped or step.line != skipped:
            effect = step
            if step.dice:
                total, reading = _thrown(reading, step.dice, dice, step)
                effect = replace(step, amount=total, dice=None)
            if saved := _saves(reading.hero, effect, passage):
                offer = offer or replace(reading, fell=effect.line)
            owed += [effect] if offer else []
            reading = _applied(reading, effect, saved)
    if offer:
        keys = {part.key for part in passage.parts if part.once and part.key in shown}
        memory = reduce(remember, sorted(keys), offer.memory)
        offer = replace(offer, memory=memory, rolls=reading.rolls)
        return replace(offer, owed=tuple(owed), shown=tuple(shown))
    reading = replace(reading, shown=tuple(shown)) if passage.parts else reading
    return _end(_photocopy(reading, passage), passage)


def _thrown(
    reading: Reading, throw: Throw, dice: Dice, effect: Effect | None = None
) -> tuple[int, Reading]:
    faces = tuple(dice(throw.sides) for _ in range(throw.count))
    total = sum(faces) + (effect.amount if effect else 0)
    if throw.hidden or (effect and effect.hidden):
        return total, reading
    what, written = (effect.name or effect.kind, effect.how_much) if effect else ("", str(throw))
    return total, replace(reading, rolls=(*reading.rolls, Rolled(what, written, faces, total)))


def _answer(book: Book, reading: Reading, sfkc: bool) -> Reading:
    reading = resume(book, reading)
    passage, (loss, *rest) = page(book, reading), reading.owed
    reading = _applied(replace(reading, owed=(), fell=0), loss, sfkc)
    for place, effect in enumerate(rest):
        if not reading.hero.alive:
            break
        if _saves(reading.hero, effect, passage):
            return replace(reading, owed=tuple(rest[place:]), fell=effect.line)
        reading = _applied(reading, effect)
    return _end(_photocopy(reading, passage), passage)


def _saves(hero: Hero, effect: Effect, passage: Passage) -> bool:
    """Whether to offer SFKC. Never in a death ending, where the hero dies anyway."""
    return passage.ending != "death" and _sfkc_would_save(hero, effect)


def _sfkc_would_save(hero: Hero, effect: Effect) -> bool:
    return effect.wounds and effects.sfkc_would_save(hero, effect.amount, effect.living)


def _applied(reading: Reading, effect: Effect, sfkc: bool = False) -> Reading:
    hero, memory = reading.hero, reading.memory
    if effect.kind == "Counter":
        memory, changes = counted(memory, effect)
        return replace(reading, memory=memory, changes=reading.changes + changes)
    if effect.kind == "Tag" and effect.verb == "Lose":
        reading = replace(reading, memory=forget(memory, key_of(effect.name)))
    elif effect.hidden:
        return replace(reading, memory=remember(memory, key_of(effect.name)))
    if effect.wounds:
        reading = _changed(reading, effects.lose_vigor(hero, effect.amount, effect.living, sfkc))
        return reading if reading.hero.alive else replace(reading, fell=effect.line)
    return _changed(reading, _apply(hero, effect))


def _apply(hero: Hero, effect: Effect) -> Changed:
    gained = effect.verb == "Gain"
    if effect.kind == "Item":
        return (effects.gain_item if gained else effects.lose_item)(hero, effect.name)
    if effect.kind == "Tag":
        return (effects.gain_tag if gained else effects.lose_tag)(hero, effect.name)
    assert effect.kind != "Counter"
    return (effects.gain if gained else effects.lose)(hero, effect.kind, effect.amount)


def _changed(reading: Reading, changed: Changed) -> Reading:
    hero, changes = changed
    real = tuple([change for change in changes if change.before != change.after])
    return replace(reading, hero=hero, changes=reading.changes + real)


def _photocopy(reading: Reading, passage: Passage) -> Reading:
    if passage.checkpoint and (hero := photocopy(reading.hero)):
        return replace(
            reading, copy=Photocopy(hero, passage.name, reading.memory), photocopied=True
        )
    return reading


def _end(reading: Reading, passage: Passage) -> Reading:
    if passage.ending == "death" or not reading.hero.alive:
        return replace(reading, hero=effects.die(reading.hero), ending="death")
    return replace(reading, ending=passage.ending) if passage.ending else reading
