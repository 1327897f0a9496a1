"""The way of every command, click and form, from who is asking to cards that are ready to send."""

import itertools
import logging
import secrets
import traceback
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from cogs.core import forms, live, pictures, speech
from cogs.core.actions import perform, split_page
from cogs.core.cards import Button, Card, Detour, Form, Reply, unheard
from cogs.core.caveats import with_caveats
from cogs.core.commands import AppCommand, described
from cogs.core.context import Caller, Context
from cogs.core.fit import fit
from cogs.core.jobs import Job
from cogs.core.journal import write_entry
from cogs.core.outcome import NOTHING, Outcome, Post
from cogs.core.remedies import with_command
from cogs.core.slow import Queues, SlowWork, Suspended
from cogs.core.typed_secrets import hide_command
from data.store.ledger import Ledger
from data.store.store import AlreadyDone, Store
from rules import limits
from rules.dice import Dice
from rules.language import later, speaking, spoken, tr
from rules.refusal import Refusal
from rules.text import clean, clean_lines, fold

T = TypeVar("T")
log = logging.getLogger(__name__)

_SUGGESTIONS = 25
_SLOW_STEPS = 20  # in one command, so that a handler whose requests keep changing ends
_SORRY = later("Something went wrong on my side and nothing changed; try again in a moment.")
_REPEATED = later("That was already done; see \v/journal show for what happened.")


def secure_dice(sides: int) -> int:
    return secrets.randbelow(sides) + 1


class Click(NamedTuple):
    """A button, a menu or a form."""

    custom_id: str
    picked: Sequence[str] = ()
    typed: Mapping[str, str] = {}
    on_private: bool | None = None  # None if it came from no card


class Dispatcher:
    def __init__(self, store: Store, dice: Dice = secure_dice) -> None:
        self.store = store
        self.dice = dice
        self.forms = forms.Forms()
        self._order = itertools.count(1)
        self._queues = Queues()

    async def command(
        self, caller: Caller, command: AppCommand, given: Mapping[str, Any]
    ) -> Outcome:
        def handler(ctx: Context) -> Reply:
            return described(command).run(command.binding, ctx, given)

        return await _answer(self._perform(caller, handler))

    async def click(self, caller: Caller, click: Click) -> Outcome:
        custom_id, page = split_page(clean(click.custom_id))
        typed = {name: clean_lines(text).strip() for name, text in click.typed.items()}

        def handler(ctx: Context) -> Reply:
            ctx.picked, ctx.typed = [clean(value) for value in click.picked], typed
            return perform(ctx, custom_id)

        async def work() -> Outcome:
            if custom_id.startswith(forms.AGAIN):  # no database, as the form must not be late again
                return Outcome(self.forms.reopen(caller, custom_id))
            return await self._perform(caller, handler, click.on_private, page)

        return await _answer(work(), lambda: self.forms.mend(caller, custom_id, typed))

    async def unasked(self, caller: Caller, handler: Callable[[Context], Card]) -> Outcome | None:
        """Run a handler that nobody is waiting on. None means that it failed, and kept nothing."""
        try:
            return await self._perform(caller, handler)
        except Exception as error:
            _log("A timer", error)
            return None

    async def suggest(
        self, caller: Caller, command: AppCommand, option: str, given: Mapping[str, str]
    ) -> list[str]:
        """Names for an option that is being typed: those that start so, then those that hold it."""
        spec = described(command)
        complete = spec.options[option].complete

        def names(ledger: Ledger) -> list[str]:
            ctx = Context(ledger, caller, self.dice, {}, spoken())
            ctx.typed = {name: clean(text) for name, text in given.items()}
            if not complete or (spec.referee and not ctx.referee):
                return []
            typed = fold(ctx.typed.get(option, ""))
            with speaking(speech.for_suggestions(ctx.reader, ledger)):
                fits = dict.fromkeys(n for n in complete(ctx) if 0 < len(n) <= limits.NAME)
            found = (name for name in fits if typed in fold(name))
            return sorted(found, key=lambda name: not fold(name).startswith(typed))[:_SUGGESTIONS]

        try:
            return await self.store.read(caller.place, names)
        except Refusal:
            return []
        except Exception as error:
            _log(f"Suggestions for {command.name}", error)
            return []

    async def painted(self, caller: Caller, card: Card) -> Card:
        """The card with its picture drawn. Its change is committed, so it goes out regardless."""
        try:
            async with SlowWork(self.store, self._queues, caller.place, lambda _: None) as work:
                return await pictures.painted(work, card)
        except Refusal:  # it is past a worker's limits
            return pictures.in_words(card)
        except Exception as error:
            _log("A picture", error)
            return pictures.in_words(card)

    async def card_sent(
        self, caller: Caller, post: Post, message: int
    ) -> tuple[list[live.Edit], int]:
        """Say which message a live card became. Returns edits that fell due, and their order."""
        try:
            return await self._run(
                caller,
                lambda ctx: live.card_sent(ctx, post.follow, message),
                lambda _, edits: (edits, next(self._order)),
            )
        except Refusal:  # the store has logged why; the card's own buttons still redraw it
            return [], 0

    async def edit_failed(
        self, caller: Caller, edit: live.Edit, *, lost: bool, asleep: bool = False
    ) -> None:
        """Say that a live card could not be edited, and whether its message is gone for good."""
        with suppress(Refusal):
            await self._run(
                caller,
                lambda ctx: live.edit_failed(ctx, edit.posted.id, lost, asleep),
                lambda *_: None,
            )

    async def _perform(
        self,
        caller: Caller,
        handler: Callable[[Context], Reply],
        on_private: bool | None = None,
        page: int = 1,
    ) -> Outcome:
        outcome = await self._run(
            caller, handler, lambda ctx, reply: self._finish(ctx, reply, on_private, page)
        )
        if isinstance(outcome.reply, Form):
            self.forms.opened(caller, outcome.reply)
        return outcome

    async def _run(
        self, caller: Caller, handler: Callable[[Context], Any], then: Callable[[Context, Any], T]
    ) -> T:
        """Commit a handler and what follows it, doing any slow work that it asks for first."""
        committed: list[T] = []
        reader = spoken()

        async def finish(last: Callable[[Context], Any]) -> None:
            thrown: dict[tuple[int, int], int] = {}

            def run(ledger: Ledger) -> T:
                ctx = Context(ledger, caller, _again(self.dice, thrown), job.results, reader)
                return then(ctx, last(ctx))

            def attempt(ledger: Ledger) -> T:
                return speech.run_for(reader, ledger, run)

            for _ in range(_SLOW_STEPS):
                try:
                    return committed.append(await self.store.write(caller.place, attempt))
                except Suspended as suspended:
                    step = suspended.step  # awaited below: the error holds all that was read
                await step(job)
                if committed:  # the step was a job, with a last handler of its own
                    return None
            raise RuntimeError("A handler kept asking for slow work")

        async with Job(self.store, self._queues, caller, finish) as job:
            await finish(handler)
        del job.finish  # a cycle would keep all of the command for the garbage collector
        return committed[0]

    def _finish(
        self, ctx: Context, reply: Reply, on_private: bool | None = None, page: int = 1
    ) -> Outcome:
        """Journal what the handler did and fit what it said, before anything is committed."""
        if reply.secret or any(card.secret for card in ctx.posts):
            ctx.require_referee()
        if isinstance(reply, Form):
            return Outcome(reply)
        cards = reply, *ctx.posts, *ctx.announcements
        ctx.ledger.allowance.spend(text=sum(len(line) for card in cards for line in card.lines))
        assert not any(card.private for card in ctx.announcements)
        edits = live.redraw(ctx) if write_entry(ctx, reply) else []
        reply = hide_command(ctx, reply)
        in_place = reply.private == on_private and not reply.fresh
        if in_place and reply.live:
            edits = [edit for edit in edits if edit.posted.message != ctx.caller.message]

        def shown(card: Card, page: int = 1) -> Card:
            return fit(with_caveats(ctx.caller, card), page)

        def post(card: Card, page: int = 1) -> Post:
            if not card.live:
                return Post(shown(card, page))
            posted, moved = live.follow(ctx, card)
            edits.extend(moved)
            return Post(shown(card, page), posted.id)

        first = Post(shown(reply, page)) if in_place else post(reply, page)
        posts = [post(card) for card in ctx.posts]
        announcements = [fit(card) for card in ctx.announcements]
        instead = fit(ctx.unheard or unheard()) if announcements else NOTHING
        # A card that has moved down needs no redrawing where it was.
        edits = list({edit.posted.message: edit for edit in edits}.values())
        return Outcome(first, in_place, posts, announcements, edits, next(self._order), instead)


def _again(dice: Dice, thrown: dict[tuple[int, int], int]) -> Dice:
    """Dice that show the same faces each time that one command's handler runs."""
    throws = itertools.count()

    def throw(sides: int) -> int:
        if (which := (next(throws), sides)) not in thrown:
            thrown[which] = dice(sides)
        return thrown[which]

    return throw


async def _answer(work: Awaitable[Outcome], ways_on: Callable[[], list[Button]] = list) -> Outcome:
    try:
        return await work
    except Detour as reason:
        return Outcome.refused(str(reason), *reason.buttons)
    except Refusal as reason:
        return Outcome.refused(with_command(reason), *ways_on())
    except AlreadyDone:
        return Outcome.refused(tr(_REPEATED))
    except Exception as error:
        _log("A command", error)
        return Outcome.refused(tr(_SORRY), *ways_on())


def _log(what: str, error: Exception) -> None:
    # An error's own message may quote what a player typed.
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed with %s:\n%s", what, type(error).__name__, where)
