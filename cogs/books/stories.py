"""A story's card and its one action. Every step is final, and a button acts only on its own."""

import dataclasses
from typing import TypeVar

from msgspec.structs import asdict, replace

from cogs import roster
from cogs.books import pages, voting
from cogs.books.pages import Way
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Field, Form, Reply
from cogs.core.table import Table
from cogs.gamebook import rolls
from cogs.gamebook.rolls import To
from data import shelf
from data.records.base import new_id
from data.records.gamebook import SharedStory, Story
from rules.book import steps
from rules.book.book import Book, Choice
from rules.book.engine import Reading
from rules.gamebook.creation import ClassRoll, roll_class
from rules.refusal import Refusal
from rules.text import fold

S = TypeVar("S", bound=Story)


def stories(table: Table, together: bool) -> list[Story]:
    """The caller's own or this channel's, the one read last first."""
    found: list[Story] = table.owned(Story, table.user)
    if together:
        found = [each for each in table.all(SharedStory) if each.channel == table.caller.channel]
    return sorted(found, key=lambda story: -story.step)


def story_of(table: Table, title: str, together: bool) -> Story | None:
    return next((s for s in stories(table, together) if fold(s.title) == fold(title)), None)


def play(table: Table, book: Book, together: bool) -> Card:
    """Start or resume."""
    if together and table.caller.place.home < 0:
        raise Refusal("Reading together needs a server that I am in; leave “together” out here.")
    if story := story_of(table, book.title, together):
        story = _in_this_edition(table, book, story)
        return show(table, book, _join(table, story) if isinstance(story, SharedStory) else story)
    id, roll = new_id(), ClassRoll((1, 2)) if book.heroless else roll_class(table.dice)
    story = Story(id=id, owner=table.user, title=book.title, step=id, roll=roll)
    if together:
        story = SharedStory(**asdict(story), channel=table.caller.channel)
    return show(table, book, _keep(table, book, table.add(steps.opened(book, story, table.dice))))


def restart(table: Table, book: Book, together: bool) -> Card:
    """After an ending, offer a new hero or the photocopy. Before one, ask to confirm."""
    story = story_of(table, book.title, together)
    if not story or not steps.under_way(story):
        return play(table, book, together)
    story = _in_this_edition(table, book, story)
    assert story.reading
    hero = story.reading.hero
    if not story.reading.ending:
        _require_reader(table, story)
        warning = f"Only death passes XP on, so their {hero.xp} XP goes too. " if hero.xp else ""
        to = _to(story)
        answers = [
            Button("Start again", to("abandon", 0), "danger"),
            Button("Read on", to("show", 0)),
        ]
        title = "Start this story again?" if book.heroless else f"Abandon this {hero.name}?"
        return Card(title, [f"{warning}This cannot be undone."], [answers])
    if story.reading.second_chance:
        return show(table, book, story)
    return show(table, book, _step(table, book, story, "new", 0))


def show(table: Table, book: Book, story: Story, hint: bool = False) -> Card:
    to = _to(story)
    card = pages.story_card(book, story, to, hint)
    if isinstance(story, SharedStory):
        card = voting.with_way_back(story, voting.with_votes(table, book, story, card, to))
    return dataclasses.replace(card, view=to("show", 0))


@action("story")
def press(table: Table, together: bool, id: int, step: int, verb: str, number: int) -> Reply:
    story = table.get(SharedStory if together else Story, id)
    if not story:
        raise gone()
    if verb == "hero" and (story.recruit or story.reading):
        return pages.hero_card(story, shelf.book(table.ledger, story.title))
    if not together:
        _require_reader(table, story)
    if not (book := shelf.book(table.ledger, story.title)):
        raise Refusal(
            f"“{story.title}” has been removed, but your place is kept in case it returns; "
            "see \v/book list for the other books."
        )
    if verb == "reread" and story.reading:
        card = pages.reread_card(book, story.reading, _to(story))
        return dataclasses.replace(card, fresh=not number)  # its own pages turn in place
    story = _in_this_edition(table, book, story)
    if step == story.step and verb == "take" and (riddle := _riddle(book, story, number)):
        answer = Field("answer", "Your answer", required=True)
        return Form(riddle.label, _to(story)("answer", number), [answer])
    if step == story.step and verb == "answer" and _riddle(book, story, number):
        typed = table.field("answer", required=True)
        story = _keep(table, book, steps.take(book, story, (number, False), table.dice, typed))
    elif step == story.step and verb not in ("show", rolls.HINT):
        story = _step(table, book, story, verb, number)
    return show(table, book, story, hint=step == story.step and verb == rolls.HINT)


def _riddle(book: Book, story: Story, key: int) -> Choice | None:
    """The riddle that can be answered now. Together, it must first win any vote."""
    voting_on = isinstance(story, SharedStory) and voting.ballot(book, story)
    return None if voting_on else steps.riddle(book, story, key)


def go_back(table: Table, book: Book, story: SharedStory, reading: Reading) -> Card:
    earlier = steps.resume(book, replace(story, reading=reading, overdue=None))
    return show(table, book, _keep(table, book, earlier))


def _to(story: Story) -> To:
    together = isinstance(story, SharedStory)
    return lambda verb, number: press.to(together, story.id, story.step, verb, number)


def _require_reader(table: Table, story: Story) -> None:
    if isinstance(story, SharedStory):
        if story.owner != table.user and not table.referee:
            starter = table.name_of(story.owner)
            raise Refusal(f"Only {starter}, who began this, or a referee can do that; ask them.")
    elif story.owner != table.user:
        reader = table.name_of(story.owner)
        raise Refusal(f"That is {reader}'s story; start your own with \v/book play.")


def _step(table: Table, book: Book, story: Story, verb: str, number: int) -> Story:
    if isinstance(story, SharedStory):
        return _step_together(table, book, story, verb, number)
    return _keep(table, book, steps.advance(book, story, verb, number, table.dice))


def _step_together(table: Table, book: Book, story: SharedStory, verb: str, number: int) -> Story:
    if verb == "join":
        return _join(table, story)
    ballot = voting.ballot(book, story)
    # An old card may offer PFS where it no longer helps: take the choice without it.
    way = Way(number, verb == "pfs" and Way(number, True) in ballot)
    if verb in ("take", "pfs") and way in ballot and not story.tied:
        before, story = story, voting.cast(story, table.user, way)
        if not voting.complete(book, story):
            table.log(kind="final")
            voting.start_clock(table, before)
            return table.put(story)
        verb = "close"
    elif verb in ("new", "copy", "replay"):  # after an ending, whoever goes on is the new starter
        story = replace(story, owner=table.user)
    elif verb == "take" and voting.one_way_on(book, story):
        story = voting.joined(story, table.user)
    elif verb in ("close", "abandon") or not voting.allowed(table, story):
        _require_reader(table, story)
    if verb == "close":
        way, *others = voting.winners(book, story)
        story = replace(story, players=tuple(vote[0] for vote in story.votes))
        if others:
            table.log(kind="final")
            return table.put(replace(story, tied=True, step=new_id()))
    elif verb not in ("take", "pfs") or not steps.under_way(story):
        return _keep(table, book, steps.advance(book, story, verb, number, table.dice))
    if steps.riddle(book, story, way.key):
        table.log(kind="final")
        return table.put(replace(story, riddle=way.key, votes=(), tied=False, step=new_id()))
    return _keep(table, book, steps.take(book, story, way, table.dice))


def _join(table: Table, story: SharedStory) -> SharedStory:
    if (more := voting.joined(story, table.user)) == story:
        return story
    table.log(kind="final")
    return table.put(more)


def _in_this_edition(table: Table, book: Book, story: S) -> S:
    resumed = steps.resume(book, story)
    return story if resumed is story else _keep(table, book, resumed)


def _keep(table: Table, book: Book, story: S) -> S:
    """Store a step: old buttons lapse, and a vote starts afresh."""
    story = replace(story, step=new_id(), title=book.title)
    if isinstance(story, SharedStory):
        story = replace(story, votes=(), tied=False, riddle=None)
    else:
        roster.note_played(table, "book")
    table.log(*_journal(story), kind="final")
    return table.put(story)


def _journal(story: Story) -> list[str]:
    """The dice and what they did, without the book's prose."""
    if story.roll:
        return [f"{story.title}: class roll {rolls.faces(story.roll.faces)}"]
    if story.recruit or not (reading := story.reading):
        return []
    label = reading.choice.label if reading.choice else f"the {reading.hero.name} sets out"
    test = [rolls.headline(reading.test), *rolls.lines(reading.test)] if reading.test else []
    ending = [reading.ending.capitalize()] if reading.ending else []
    if reading.hero == steps.READER:
        label, ending = label if reading.choice else "the first page", ending and ["The end"]
    return [f"{story.title}: {label}", *test, *pages.outcome_lines(reading), *ending]
