"""A vote with a deadline: setting it, closing it, and a referee's way back."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from cogs.books import stories, voting
from cogs.core import action_ids, deadlines
from cogs.core.actions import action, gone
from cogs.core.cards import Card
from cogs.core.context import Context
from cogs.core.markup import link, moment
from data.records.away import Timer
from data.records.gamebook import SharedStory
from data.repositories import shelf
from rules.book.book import Book
from rules.language import tr
from rules.refusal import Refusal


class Vote(NamedTuple):
    """An open vote, as /waiting and /catchup list it."""

    line: str
    card: Callable[[], Card] | None  # if the caller can answer it here, and has not


def play(ctx: Context, book: Book | None, together: bool, due: str) -> Card:
    """Start or resume a shared story, and give its votes this deadline."""
    minutes = deadlines.allowed(ctx, due)
    if not book or not together:
        raise Refusal(tr("“due” is for a vote; give a “title” and together:true, or leave it out."))
    stories.play(ctx, book, together)
    story = stories.story_of(ctx, book.title, together)
    assert isinstance(story, SharedStory)
    story = ctx.put(replace(story, due=minutes))
    ctx.log(kind="final")
    ctx.delete(*filter(None, [deadlines.timer_of(ctx, story.id)]))
    if story.votes:
        voting.start_clock(ctx, story)
    elif minutes:
        deadlines.warn(ctx)
    return stories.show(ctx, book, story)


@deadlines.falls_due("vote")
def _vote(ctx: Context, timer: Timer) -> deadlines.Pending | None:
    story = ctx.get(SharedStory, timer.about)
    book = story and story.votes and not story.tied and shelf.book(ctx.ledger, story.title)
    if not story or not book or not story.reading:
        return None
    ballot, reading = voting.ballot(book, story), story.reading
    if not any((key, pfs) in ballot for _, key, pfs in story.votes):
        return None

    def close() -> list[str]:
        ctx.log(tr("The vote in {title} is closed", title=story.title))
        stories.press(ctx, True, story.id, story.step, "close", 0)
        closed = ctx.get(SharedStory, story.id)
        assert closed
        closed = ctx.put(replace(closed, overdue=(closed.step, reading)))
        ctx.posts.append(stories.show(ctx, book, closed))
        return []

    return deadlines.Pending(
        tr("The vote in {title} is open", title=story.title), _yet_to_vote(story), close
    )


def open_votes(ctx: Context) -> list[Vote]:
    """Votes in which someone has voted. Only this channel's can be posted again."""
    found = []
    for story in ctx.all(SharedStory):
        if not story.votes or not shelf.book(ctx.ledger, story.title):
            continue
        line = _state(ctx, story)
        mine = story.tied or all(vote[0] != ctx.user for vote in story.votes)
        draw = partial(_page, ctx, story)
        if story.channel == ctx.caller.channel:
            found.append(Vote(line, draw if mine else None))
        else:
            found.append(Vote(f"{line} {link(ctx.caller.place.home, story.channel)}", None))
    return found


def _state(ctx: Context, story: SharedStory) -> str:
    if story.tied:
        return tr("The vote in {title} is tied", title=story.title)
    if due := deadlines.due_at(ctx, story.id):
        return tr("The vote in {title} is open, due {when}", title=story.title, when=moment(due))
    return tr("The vote in {title} is open", title=story.title)


def _page(ctx: Context, story: SharedStory) -> Card:
    card = stories.press(ctx, True, story.id, story.step, "show", 0)
    assert isinstance(card, Card)
    return card


def _yet_to_vote(story: SharedStory) -> list[int]:
    voted = {vote[0] for vote in story.votes}
    return [user for user in story.players if user not in voted]


@action(action_ids.vote_reopen, referee=True)
def _reopen(ctx: Context, id: int, step: int) -> Card:
    story = ctx.get(SharedStory, id)
    if not story or not (book := shelf.book(ctx.ledger, story.title)):
        raise gone()
    if not story.overdue or not story.step == step == story.overdue[0]:
        raise Refusal(tr("The story has moved on since that vote; go on from its latest page."))
    ctx.log(tr("The referee opens the vote in {title} again", title=story.title))
    return stories.go_back(ctx, book, story, story.overdue[1])
