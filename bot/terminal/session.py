"""A game round one keyboard: who is playing, which cards are out, and what a line means."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from cachetools import FIFOCache

from bot.terminal.lines import person, read_line
from bot.terminal.screen import Control, Screen, controls
from cogs.campaigns.timers import fire
from cogs.catalogue import all_commands
from cogs.core.cards import Card, Field, Form, refusal
from cogs.core.context import Caller
from cogs.core.dispatcher import Click, Dispatcher
from cogs.core.live import Edit
from cogs.core.outcome import Outcome, Post
from data.records.base import id_from, new_id
from data.store import timers
from data.store.ledger import TERMINAL, Place
from rules import limits
from rules.language import later, tr
from rules.refusal import Refusal
from rules.text import clean, fold, matches, shorten

Ask: TypeAlias = Callable[[Field], Awaitable[str | None]]
"""Gets the answer to one field of a form, or None to cancel the form."""

FIRST_PLAYER = person("Player")
OWN_COMMANDS = {
    "as": later("Change player, as in /as Ann. Player and Referee are the referees"),
    "thread": later("Play in a thread, as a split party does. With no name, leave it"),
    "cards": later("Show the latest cards that still have buttons"),
    "quit": later("Leave; everything is kept"),
}

_MANAGERS = {FIRST_PLAYER.id, person("Referee").id}
_CHANNEL = 1
_CARDS_KEPT = 50
_CARDS_RECALLED = 5


@dataclass
class Message:
    id: int
    card: Card
    reader: int  # who sees it if it is private
    channel: int


class Session:
    def __init__(self, path: Dispatcher, screen: Screen, ask: Ask) -> None:
        self.path = path
        self.screen = screen
        self.ask = ask
        self.commands = all_commands()
        self.player = FIRST_PLAYER
        self.channel = _CHANNEL
        self.messages = FIFOCache[int, Message](_CARDS_KEPT)  # the latest last
        self.numbered: list[tuple[Message, Control]] = []

    def caller(self, message: int = 0) -> Caller:
        id, name = self.player
        place = Place(TERMINAL, _CHANNEL, id)
        caller = Caller(place, name, new_id(), self.channel, id in _MANAGERS, message=message)
        return caller._replace(private_thread=self.channel != _CHANNEL)

    async def take(self, line: str) -> None:
        try:
            limits.up_to(
                len(line),
                limits.TERMINAL_LINE,
                "The limit is {limit} characters in a line; shorten it.",
            )
            await self._take(clean(line))
        except Refusal as reason:
            self.screen.draw(refusal(str(reason)))

    async def fire_timers(self) -> None:
        """Show what has fallen due. Call it before each prompt."""
        try:
            while page := await timers.due(self.path.store, timers.IN_THE_TERMINAL):
                for due in page:
                    if (fired := await fire(self.path, due)) and (posts := fired.posts):
                        await self._show(replace(fired.outcome, reply=posts[0], posts=posts[1:]))
        except Refusal as reason:
            self.screen.draw(refusal(str(reason)))

    async def _take(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if word.lower() == "/as":
            self.player = person(rest)
            self.screen.say(tr("You are {name}.", name=self.player.name))
        elif word.lower() == "/thread":
            self._enter_thread(rest.strip())
        elif word.lower() == "/cards":
            # Where several cards offer the same choices, as /help's pages do, use the latest.
            latest = {tuple(controls(each.card)): each.id for each in self._visible()}
            latest.pop((), None)
            self._require_buttons()
            cards = [each for each in self._visible() if each.id in latest.values()]
            self._draw(cards[-_CARDS_RECALLED:])
        elif line.startswith("/"):
            command, given = read_line(line, self.commands)
            await self._run(lambda caller: self.path.command(caller, command, given))
        elif line and not line.startswith("#"):
            await self._press(self._meant(line))

    def _enter_thread(self, name: str) -> None:
        self.channel, self.numbered = id_from(name.casefold()) if name else _CHANNEL, []
        said = tr("You are in the thread {name}.", name=shorten(name))
        self.screen.say(said if name else tr("You are in no thread."))

    def _visible(self) -> list[Message]:
        here = (each for each in self.messages.values() if each.channel == self.channel)
        return [each for each in here if self._sees(each)]

    def _sees(self, message: Message) -> bool:
        return not message.card.private or message.reader == self.player.id

    def _require_buttons(self) -> None:
        if not any(controls(each.card) for each in self._visible()):
            raise Refusal(tr("No card has buttons left; /waiting shows what is still open."))

    def _meant(self, line: str) -> list[tuple[Message, Control]]:
        """The controls that numbers mean, or that a label means on the latest card with it."""
        words = line.replace(",", " ").split()
        if words and all(word.isdecimal() and len(word) < 5 for word in words):
            if not all(1 <= int(word) <= len(self.numbered) for word in words):
                self._require_buttons()
                raise Refusal(
                    tr(
                        "Nothing has the number {line}; /cards shows the choices.",
                        line=shorten(line),
                    )
                )
            return [self.numbered[int(word) - 1] for word in dict.fromkeys(words)]
        offered = [(m, each) for m in reversed(self._visible()) for each in controls(m.card)]
        latest = [pair for pair in offered if pair[0] is offered[0][0]]
        exact = [pair for pair in offered if fold(pair[1].label) == fold(line)]
        shown = [pair for pair in offered if pair in self.numbered]
        near, beside = (matches(line, each, lambda pair: pair[1].label) for each in (latest, shown))
        for found in near, exact[:1], [] if near else beside:
            if len(found) == 1:
                return found
        raise Refusal(
            tr(
                "“{line}” does not match one button; type its number, /waiting or /help.",
                line=shorten(line),
            )
        )

    async def _press(self, pressed: list[tuple[Message, Control]]) -> None:
        message, control = pressed[0]
        if not self._sees(message):
            raise Refusal(tr("That card is private to another player; switch to them with /as."))
        menus = {each.action for _, each in pressed}
        if len(pressed) > control.most or len(menus) > 1:
            raise Refusal(tr("Those cannot be picked together; type fewer numbers."))
        values = [each.value for _, each in pressed if each.value is not None]
        await self._click(Click(control.action, values), message)

    async def _click(self, click: Click, source: Message | None) -> None:
        click = click._replace(on_private=source.card.private if source else None)
        await self._run(lambda caller: self.path.click(caller, click), source)

    async def _run(
        self, work: Callable[[Caller], Awaitable[Outcome]], source: Message | None = None
    ) -> None:
        async def send(card: Card) -> bool:
            return self.screen.draw(card, note=tr("only {name} sees this", name=self.player.name))

        caller = self.caller(source.id if source else 0)
        with self.screen.status() as progress:
            outcome = await work(caller._replace(progress=progress, send=send))
        await self._show(outcome, source)

    async def _fill(self, form: Form, source: Message | None) -> None:
        self.screen.say(form.title, "bold")
        typed = {}
        for field in form.fields:
            if (answer := await self.ask(field)) is None:
                self.screen.say(tr("Cancelled."))
                return
            if answer != field.value and self._is_command(answer):
                self.screen.say(tr("That is a command, so the form is cancelled."))
                await self._take(clean(answer))
                return
            picked = matches(answer, field.choices, lambda choice: choice.label) if answer else []
            typed[field.name] = picked[0].value if len(picked) == 1 else answer
        await self._click(Click(form.action, (), typed), source)

    def _is_command(self, answer: str) -> bool:
        known = {name.split()[0] for name in (*self.commands, "as", "thread", "cards")}
        word = answer.strip().partition(" ")[0].lower()
        return word.startswith("/") and word[1:] in known and "\n" not in answer

    async def _show(self, outcome: Outcome, source: Message | None = None) -> None:
        if isinstance(outcome.reply, Form):
            await self._fill(outcome.reply, source)
            return
        shown = self._edited(outcome.edits)
        posts = [outcome.reply, *outcome.posts, *map(Post, outcome.announcements)]
        if outcome.in_place and source:
            updated = self._keep(source.id, posts.pop(0).card)
            if not posts or set(updated.card.lines) - set(source.card.lines):
                shown.append(updated)
        for post in posts:
            shown.append(self._keep(new_id(), post.card))
            if post.follow:
                await self.path.card_sent(self.caller(), post, shown[-1].id)
        for message in shown:
            if message.card.picture and message.card.picture.stored:
                message.card = await self.path.painted(self.caller(), message.card)
        self._draw(shown)

    def _edited(self, edits: list[Edit]) -> list[Message]:
        """There is no scrolling up to a changed card here, so one with buttons is shown again."""
        kept = [self._keep(e.posted.message, e.card, e.posted.channel) for e in edits]
        return [each for each in kept if each.card.rows and each.channel == self.channel]

    def _keep(self, id: int, card: Card, channel: int = 0) -> Message:
        self.messages.pop(id, None)  # so that a changed card comes last
        self.messages[id] = Message(id, card, self.player.id, channel or self.channel)
        return self.messages[id]

    def _draw(self, messages: list[Message]) -> None:
        """Numbers start again with each answer that has buttons, and a refusal keeps the old."""
        if any(message.card.rows for message in messages):
            self.numbered = []
        for message in messages:
            note = (
                tr("only {name} sees this", name=self.player.name) if message.card.private else ""
            )
            self.screen.draw(message.card, len(self.numbered) + 1, note)
            self.numbered += [(message, control) for control in controls(message.card)]
