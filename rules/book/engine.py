"""Playing a book. A `Reading` is where a reader is: store it, and show it as often as you like.

    begin(book, hero, copy)    a new hero at the start
    restart(book, copy)        the photocopy, just past the checkpoint
    resume(book, reading)      before showing a stored reading, as the book may have been replaced
    page(book, reading)        the passage to show

`reading.waiting` says what comes next:

    "choice"   one of `open_choices`, passed to `take` by its `key`
    "test"     a move in `reading.test`, passed to `play`
    "sfkc"     `use_sfkc` or `refuse_sfkc`, about the loss in `reading.owed[0]`
    None       nothing: `reading.ending` says how it ended, and `ending_found` which ending it was

A test that is over turns the page at once, and stays in `reading.test` to be shown above it, with
`reading.changes`. SFKC can be used at any time. Only `take` and `play` roll dice, and effects run
only as a page is turned.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.book.book import Book, Choice, Effect, Effects, Ending, Gate, Passage
from rules.dice import Dice
from rules.gamebook import effects, tests
from rules.gamebook.effects import Change, Changed
from rules.gamebook.hero import Hero, has_item, has_tag
from rules.gamebook.legacy import photocopy, second_chance
from rules.gamebook.tests import AnyTest, Move
from rules.refusal import Refusal
from rules.values import Name

_TRAIL = 10  # passages remembered, to fall back on when a new edition drops the present one
# On one page: two for PFS, each effect, and three for each SFKC that is held or found there.
_CHANGES = 2 + limits.EFFECTS + 3 * (2 * limits.ITEMS + limits.EFFECTS)
_NEXT_STEPS = {
    "choice": "take one of the choices on the page",
    "test": "finish the test first",
    "sfkc": "say first whether to use SFKC",
    None: "the story is over, so start it again",
}


class Photocopy(Struct, frozen=True):
    hero: Hero
    checkpoint: Name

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


def begin(book: Book, hero: Hero, copy: Photocopy | None = None) -> Reading:
    return _enter(book, Reading(hero, book.start, copy=copy), book.start)


def restart(book: Book, copy: Photocopy) -> Reading:
    """Follow the checkpoint's link. If a new edition has no checkpoint, begin again."""
    same = book.find(copy.checkpoint)
    if not (checkpoint := same if same and same.checkpoint else book.first_checkpoint):
        return replace(begin(book, copy.hero, copy), revised=True)
    return _enter(
        book, Reading(copy.hero, checkpoint.name, copy=copy), checkpoint.choices[0].target
    )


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
    reading = replace(reading, passage=passage.name, revised=True)
    return _end(reading, passage) if reading.waiting == "choice" else reading


def page(book: Book, reading: Reading) -> Passage:
    """Blank if the story ended on a passage that a new edition has dropped."""
    return book.passages.get(reading.passage) or Passage(reading.passage)


def ending_found(book: Book, reading: Reading) -> Passage | None:
    """Which of the book's endings this is. Running out of Vigor on the way is none of them."""
    passage = page(book, reading)
    return passage if reading.ending and passage.ending == reading.ending else None


def is_open(gate: Gate, hero: Hero) -> bool:
    if gate.kind == "Item":
        return has_item(hero, gate.name) != gate.absent
    if gate.kind == "Tag":
        return has_tag(hero, gate.name) != gate.absent
    score: int = getattr(hero, gate.kind.lower())
    return (score >= gate.least) != gate.absent


def open_choices(book: Book, reading: Reading) -> list[Choice]:
    """In the book's order. A choice that is written twice, behind different gates, shows once."""
    if reading.waiting != "choice":
        return []
    choices = [
        choice
        for choice in page(book, reading).choices
        if not choice.gates or all(is_open(gate, reading.hero) for gate in choice.gates)
    ]
    choices = [choice for choice in choices if choice.must] or choices
    return list({choice.key: choice for choice in choices}.values())


def take(book: Book, reading: Reading, key: int, dice: Dice, pfs: bool = False) -> Reading:
    """If a new edition has changed the choice, nothing happens and the reading is `revised`."""
    _expect(reading, "choice")
    choice = next((choice for choice in open_choices(book, reading) if choice.key == key), None)
    if choice is None:
        return replace(resume(book, reading), revised=True)
    reading = Reading(reading.hero, reading.passage, choice, copy=reading.copy, trail=reading.trail)
    if not choice.trial:
        return follow(book, reading, choice)
    trial = choice.trial
    (hero, paid), test = tests.take(reading.hero, trial.stat, trial.difficulty, dice, pfs)
    reading = replace(reading, hero=hero, test=test, changes=paid)
    return reading if test.open else follow(book, reading, choice, test.success)


def play(book: Book, reading: Reading, move: Move, dice: Dice) -> Reading:
    _expect(reading, "test")
    assert reading.test and reading.choice
    choice, (hero, test) = reading.choice, tests.play(reading.hero, reading.test, move, dice)
    reading = replace(reading, hero=hero, test=test)
    return reading if test.open else follow(book, reading, choice, test.success)


def follow(book: Book, reading: Reading, choice: Choice, success: bool = True) -> Reading:
    """Turn the page on a choice whose outcome is known. The checker needs no dice this way."""
    target = book.find(choice.targets[0 if success else -1])
    if target is None:
        return replace(resume(book, reading), revised=True)
    trail = (*(name for name in reading.trail if name != reading.passage), reading.passage)
    return _enter(book, replace(reading, trail=trail[-_TRAIL:]), target.name)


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
        raise Refusal(f"That cannot be done now; {_NEXT_STEPS[reading.waiting]}.")


def _enter(book: Book, reading: Reading, name: str) -> Reading:
    passage, hero = book.passages[name], reading.hero
    if not any(choice.trial and choice.trial.stat == "Hit" for choice in passage.choices):
        hero = tests.end_encounter(hero)
    return _run(replace(reading, hero=hero, passage=name), passage, passage.effects)


def _answer(book: Book, reading: Reading, sfkc: bool) -> Reading:
    reading = resume(book, reading)
    loss, *rest = reading.owed
    changed = effects.lose_vigor(reading.hero, loss.amount, loss.living, sfkc)
    return _run(_changed(replace(reading, owed=()), changed), page(book, reading), tuple(rest))


def _run(reading: Reading, passage: Passage, owed: tuple[Effect, ...]) -> Reading:
    for place, effect in enumerate(owed):
        if not reading.hero.alive:
            break
        # In a death ending SFKC would save nobody.
        if passage.ending != "death" and _sfkc_would_save(reading.hero, effect):
            return replace(reading, owed=owed[place:])
        reading = _changed(reading, _apply(reading.hero, effect))
    return _end(_photocopy(reading, passage), passage)


def _sfkc_would_save(hero: Hero, effect: Effect) -> bool:
    wound = effect.verb == "Lose" and effect.kind == "Vigor"
    return wound and effects.sfkc_would_save(hero, effect.amount, effect.living)


def _apply(hero: Hero, effect: Effect) -> Changed:
    gained = effect.verb == "Gain"
    if effect.kind == "Item":
        return (effects.gain_item if gained else effects.lose_item)(hero, effect.name)
    if effect.kind == "Tag":
        return (effects.gain_tag if gained else effects.lose_tag)(hero, effect.name)
    if effect.kind == "Vigor" and not gained:
        return effects.lose_vigor(hero, effect.amount, effect.living)
    return (effects.gain if gained else effects.lose)(hero, effect.kind, effect.amount)


def _changed(reading: Reading, changed: Changed) -> Reading:
    hero, changes = changed
    real = tuple(change for change in changes if change.before != change.after)
    return replace(reading, hero=hero, changes=reading.changes + real)


def _photocopy(reading: Reading, passage: Passage) -> Reading:
    if passage.checkpoint and (hero := photocopy(reading.hero)):
        return replace(reading, copy=Photocopy(hero, passage.name), photocopied=True)
    return reading


def _end(reading: Reading, passage: Passage) -> Reading:
    if passage.ending == "death" or not reading.hero.alive:
        return replace(reading, hero=effects.die(reading.hero), ending="death")
    return replace(reading, ending=passage.ending) if passage.ending else reading
