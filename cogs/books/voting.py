"""Reading together: everyone's presses on a page are votes, until the vote closes."""

import dataclasses
from collections import Counter

from msgspec.structs import replace

from cogs.books import pages
from cogs.books.pages import Way
from cogs.core import action_ids, deadlines
from cogs.core.cards import Button, Card, Menu, Row
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.hit_dex_wit.rolls import To
from data.records.gamebook import SharedStory
from rules import limits
from rules.book import steps
from rules.book.book import Book, Choice
from rules.book.votes import leaders
from rules.language import Marked, later, tr, trn
from rules.refusal import Refusal
from rules.text import listed, shorten

_VOTERS_NAMED = 8


def ballot(book: Book, story: SharedStory) -> list[Way]:
    """What can be voted for. A single way on needs no vote."""
    if not (reading := steps.under_way(story)) or _asked(book, story):
        return []
    ways = list(pages.ways(book, reading))
    return ways if len(ways) > 1 else []


def cast(story: SharedStory, user: int, way: Way) -> SharedStory:
    """A second vote takes the place of the first."""
    votes = (*(vote for vote in story.votes if vote[0] != user), (user, *way))
    limits.up_to(
        len(votes), limits.VOTERS, "The limit is {limit} votes on a page; wait for the next page."
    )
    return replace(story, votes=tuple(sorted(votes)))


def one_way_on(book: Book, story: SharedStory) -> bool:
    reading = steps.under_way(story)
    return reading is not None and len(pages.ways(book, reading)) == 1


def joined(story: SharedStory, user: int) -> SharedStory:
    """Before the first vote, the starter is taken to be playing."""
    players = story.players or tuple(filter(None, [story.owner]))
    if user in players or len(players) >= limits.VOTERS:
        return story
    return replace(story, players=(*players, user))


def complete(book: Book, story: SharedStory) -> bool:
    """Whether all have voted. It takes two, or the first voter would always close the vote."""
    return len(story.players) > 1 and not _awaited(book, story)


def _awaited(book: Book, story: SharedStory) -> list[int]:
    votes = _votes(book, story)
    return [user for user in story.players if user not in votes]


def allowed(ctx: Context, story: SharedStory) -> int:
    """The minutes that a vote lasts. With a deadline, nothing waits on the starter."""
    return deadlines.allowed(ctx) if story.due is None else story.due


def start_clock(ctx: Context, story: SharedStory) -> None:
    """The deadline runs from the first vote, so that an unread story sends no reminders."""
    if not story.votes or not deadlines.timer_of(ctx, story.id):
        deadlines.start(ctx, "vote", story.id, allowed(ctx, story))


def winners(book: Book, story: SharedStory) -> list[Way]:
    if not (found := leaders(_votes(book, story), story.owner)):
        raise Refusal(
            tr("Nobody has voted yet; press a choice to vote for it, then close the vote.")
        )
    return found


def with_votes(ctx: Context, book: Book, story: SharedStory, card: Card, to: To) -> Card:
    card = _with_ballot(ctx, book, story, card, to)
    if not _opening(book, story):
        return card
    lines = [*card.lines, *_named(ctx, later("Playing: {names}"), list(story.players))]
    rows = [*card.rows, [Button(tr("Count me in"), to("join", 0))]]
    return dataclasses.replace(card, lines=lines, rows=rows)


def _opening(book: Book, story: SharedStory) -> bool:
    """A story's first card, where people can say that the first vote is to wait for them."""
    reading = steps.under_way(story)
    return bool(story.roll or (book.heroless and reading and not reading.earlier))


def _with_ballot(ctx: Context, book: Book, story: SharedStory, card: Card, to: To) -> Card:
    starter, ways, votes = ctx.name_of(story.owner), ballot(book, story), _votes(book, story)
    if riddle := _asked(book, story):
        answer = [Button(riddle.label, Way(riddle.key, False).action(to), "main")]
        lines = [*card.lines, small(tr("Reading together. Anyone may type the answer."))]
        return dataclasses.replace(card, lines=lines, rows=[answer, card.rows[-1]])
    if not ways:
        anyone = _ended(story) or one_way_on(book, story) or allowed(ctx, story)
        note = (
            tr("Reading together. Anyone may go on.")
            if anyone
            else tr("Reading together. Waiting for {name}.", name=starter)
        )
        return dataclasses.replace(card, lines=[*card.lines, small(note)])
    tally = Counter(way.action(to) for way in votes.values())
    tied = leaders(votes, story.owner) if story.tied else []
    dropped = {way.action(to) for way in ways if tied and way not in tied}
    rows = [_counted(row, tally, dropped) for row in card.rows]
    if tied and allowed(ctx, story):
        notes = [bold(tr("The vote is tied: anyone chooses."))]
    elif tied:
        notes = [bold(tr("The vote is tied: {starter} chooses.", starter=starter))]
    else:
        awaited = _awaited(book, story) if len(story.players) > 1 else []
        notes = [
            tr("Press a choice to vote. {starter} closes the vote.", starter=starter),
            *_named(ctx, later("Voted: {names}"), list(votes)),
            *_named(ctx, later("It closes itself after a vote from {names}."), awaited),
            *_deadline(ctx, story),
        ]
        rows.append([Button(tr("Close the vote"), to("close", 0))])
    return dataclasses.replace(card, lines=[*card.lines, "", *notes], rows=rows)


def with_way_back(story: SharedStory, card: Card) -> Card:
    """Add the referee's way back to a page that a deadline turned to."""
    if not story.overdue or story.overdue[0] != story.step:
        return card
    lines = [small(tr("Time was up, so I closed the vote.")), *card.lines]
    back = Button(tr("Undo (referee)"), action_ids.vote_reopen.to(story.id, story.step))
    return dataclasses.replace(card, lines=lines, rows=[*card.rows, [back]])


def _asked(book: Book, story: SharedStory) -> Choice | None:
    return None if story.riddle is None else steps.riddle(book, story, story.riddle)


def _deadline(ctx: Context, story: SharedStory) -> list[str]:
    if story.votes:
        return deadlines.lines(ctx, story.id, tr("After that I close the vote."))
    return [small(tr("The first vote starts a deadline."))] if allowed(ctx, story) else []


def _ended(story: SharedStory) -> bool:
    return bool((reading := steps.under_way(story)) and reading.ending)


def _votes(book: Book, story: SharedStory) -> dict[int, Way]:
    """The votes cast, less any for a choice that a new edition has removed."""
    ways = ballot(book, story)
    return {user: Way(key, pfs) for user, key, pfs in story.votes if (key, pfs) in ways}


def _counted(row: Row, tally: Counter[str], dropped: set[str]) -> Row:
    if isinstance(row, Menu):
        return row
    return [
        each._replace(
            label=trn("{n} vote: {choice}", "{n} votes: {choice}", votes, choice=each.label)
        )
        if (votes := tally[each.action])
        else each
        for each in row
        if each.action not in dropped
    ]


def _named(ctx: Context, line: Marked, users: list[int]) -> list[str]:
    ctx.read_players(users[:_VOTERS_NAMED])
    names = [shorten(ctx.name_of(user), 20) for user in users[:_VOTERS_NAMED]]
    names += [tr("{n} more", n=len(users) - len(names))] if len(users) > len(names) else []
    return [small(tr(line, names=listed(names)))] if names else []
