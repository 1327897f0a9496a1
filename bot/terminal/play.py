"""Where lines come from: a person at the prompt, or a script on standard input."""

import sys
from collections import deque
from collections.abc import Iterable
from contextlib import aclosing, suppress

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from rich.console import Console

from bot.hosting.settings import Settings
from bot.terminal.completion import Completions
from bot.terminal.screen import Screen
from bot.terminal.session import OWN_COMMANDS, Session
from cogs.core.cards import Card, Field
from cogs.core.dispatcher import Dispatcher
from cogs.core.markup import bold, small
from data import languages
from data.formats.encoding import decode
from data.store import long_changes
from data.store.store import Store
from rules import limits
from rules.language import speak, tr
from rules.text import clean, shorten

_QUITS = ("/quit", "/exit", "quit", "exit")


def _welcome() -> Card:
    lines = [
        tr("{command} rolls a save, and offers you an adventurer", command=bold("/save")),
        tr("{command} starts a dungeon, with no referee", command=bold("/solo")),
        tr("{command} starts the gamebook", command=bold("/book play")),
        tr("{command} explains the rest", command=bold("/help")),
        "",
        tr(
            "To press a button, type its number or its label. Tab completes, and the up arrow "
            "recalls."
        ),
        *(small(f"/{name}: {tr(description)}") for name, description in OWN_COMMANDS.items()),
    ]
    return Card("Rushlight", lines)


async def play(settings: Settings) -> None:
    speak(languages.of_the_system())
    screen = Screen(Console(highlight=False))
    async with aclosing(await Store.open(settings.database)) as store:
        await long_changes.catch_up(store)
        if sys.stdin.isatty():
            await at_prompt(Dispatcher(store), screen)
        else:
            script = sys.stdin.buffer.read(limits.SCRIPT_FILE + 1)
            limits.up_to(
                len(script), limits.SCRIPT_FILE, "The limit is {limit} bytes in a script; split it."
            )
            await from_script(Dispatcher(store), screen, decode(script).splitlines())


async def from_script(path: Dispatcher, screen: Screen, script: Iterable[str]) -> None:
    """A form takes a line for each field. An empty line or a command leaves a field as it is."""
    lines = deque(script)

    async def ask(field: Field) -> str:
        answer = lines.popleft() if lines and not lines[0].startswith("/") else ""
        answer = answer.strip().replace("\\n", "\n") or field.value
        screen.say(f"{field.label}: {shorten(clean(answer), 200)}")
        return answer

    session = Session(path, screen, ask)
    await session.fire_timers()
    while lines and (line := lines.popleft().strip()).lower() not in _QUITS:
        if line:
            screen.say(f"{session.player.name}> {shorten(clean(line), 200)}", "bold")
            await session.take(line)
            await session.fire_timers()


async def at_prompt(path: Dispatcher, screen: Screen) -> None:
    async def ask(field: Field) -> str | None:
        labels = [choice.label for choice in field.choices]
        lines = tr("Esc then Enter ends this field.") if field.paragraph else ""
        if hint := "\n".join(filter(None, (field.hint, ", ".join(labels), lines))):
            screen.say(hint)
        label = field.label if field.required else tr("{label} (optional)", label=field.label)
        try:
            answer = await PromptSession[str]().prompt_async(
                f"{label}: ",
                default=next(
                    (c.label for c in field.choices if c.value == field.value), field.value
                ),
                completer=WordCompleter(labels, ignore_case=True, sentence=True),
                multiline=field.paragraph,
            )
        except (KeyboardInterrupt, EOFError):
            return None
        return None if answer.strip().lower() == "/quit" else answer

    session = Session(path, screen, ask)
    prompt = PromptSession[str](history=_history(), completer=Completions(session))
    screen.draw(_welcome())
    with suppress(EOFError):
        while True:
            await session.fire_timers()
            try:
                line = await prompt.prompt_async(f"{session.player.name}> ")
            except KeyboardInterrupt:
                if not prompt.default_buffer.text:
                    return
                continue
            if line.strip().lower() in _QUITS:
                return
            await session.take(line)


def _history() -> History:
    try:
        file = user_state_path("rushlight", False, ensure_exists=True) / "history"
        file.touch(0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)
