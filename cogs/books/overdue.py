"""A vote with a deadline: setting it, closing it, and a referee's way back."""

import dataclasses

from msgspec.structs import replace

from cogs.books import stories, voting
from cogs.core import deadlines
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card
from cogs.core.markup import small
from cogs.core.table import Table
from data import shelf
from data.records.away import Timer
from data.records.gamebook import SharedStory
from rules.book.book import Book
from rules.refusal import Refusal


def play(table: Table, book: Book | None, together: bool, due: str) -> Card:
    """Start or resume a shared story, and give its votes this deadline."""
    minutes = deadlines.allowed(table, due)
    if not book or not together:
        raise Refusal("“due” is for a vote; give a “title” and together:true, or leave it out.")
    stories.play(table, book, together)
    story = stories.story_of(table, book.title, together)
    assert isinstance(story, SharedStory)
    story = table.put(replace(story, due=minutes))
    table.log(kind="final")
    table.delete(*filter(None, [deadlines.timer_of(table, story.id)]))
    if story.votes:
        voting.start_clock(table, story)
    elif minutes:
        deadlines.warn(table)
    return stories.show(table, book, story)


@deadlines.falls_due("vote")
def _vote(table: Table, timer: Timer) -> deadlines.Pending | None:
    story = table.get(SharedStory, timer.about)
    book = story and story.votes and not story.tied and shelf.book(table.ledger, story.title)
    if not story or not book or not story.reading:
        return None
    ballot, reading = voting.ballot(book, story), story.reading
    if not any((key, pfs) in ballot for _, key, pfs in story.votes):
        return None

    def close() -> list[str]:
        table.log(f"The vote in {story.title} is closed")
        card = stories.press(table, True, story.id, story.step, "close", 0)
        closed = table.get(SharedStory, story.id)
        assert closed and isinstance(card, Card)
        table.put(replace(closed, overdue=(closed.step, reading)))
        back = Button("Undo (referee)", _reopen.to(story.id, closed.step))
        lines = [small("Time was up, so I closed the vote."), *card.lines]
        table.posts.append(dataclasses.replace(card, lines=lines, rows=[*card.rows, [back]]))
        return []

    return deadlines.Pending(f"The vote in {story.title} is open", [], close)


@action("vote-reopen", referee=True)
def _reopen(table: Table, id: int, step: int) -> Card:
    story = table.get(SharedStory, id)
    if not story or not (book := shelf.book(table.ledger, story.title)):
        raise gone()
    if not story.overdue or not story.step == step == story.overdue[0]:
        raise Refusal("The story has moved on since that vote; go on from its latest page.")
    table.log(f"The referee opens the vote in {story.title} again")
    return stories.go_back(table, book, story, story.overdue[1])
