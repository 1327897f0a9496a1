"""Completion at the prompt: commands, their options, and the same names that Discord suggests."""

import re
from collections.abc import AsyncGenerator, Iterable

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from bot.terminal.lines import split_command, split_options
from bot.terminal.session import OWN_COMMANDS, Session
from cogs.core.commands import AppCommand, described, of_a_command
from cogs.core.context import Upload
from rules.language import tr
from rules.refusal import Refusal


class Completions(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session
        self.names = {
            name: of_a_command(each.description) for name, each in session.commands.items()
        }
        self.names |= {name: tr(text) for name, text in OWN_COMMANDS.items()}

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor
        for name, description in sorted(self.names.items()):
            if typed and f"/{name}".startswith(typed.lower()):
                yield Completion(f"/{name}", -len(typed), display_meta=description)

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        found = list(self.get_completions(document, complete_event))
        typed = document.text_before_cursor
        if not found and typed.startswith("/"):
            try:
                found = await self._options(*split_command(typed, self.session.commands), typed)
            except Refusal:
                return
        for completion in found:
            yield completion

    async def _options(self, command: AppCommand, text: str, typed: str) -> list[Completion]:
        options = described(command).options
        word = typed.rpartition(" ")[2].lower()
        found = [
            Completion(f"{name}:", -len(word), display_meta=of_a_command(option.description))
            for name, option in options.items()
            if name.startswith(word) and f"{name}:" not in text
        ]
        labels = [each for each in re.finditer(r" ([a-z_-]+): *", typed) if each[1] in options]
        if not labels:
            takes_file = any(each.type is Upload for each in options.values())
            return found + _paths(text) if takes_file else found
        option, value = options[labels[-1][1]], typed[labels[-1].end() :]
        if option.type is Upload:
            return _paths(value)
        fixed = ("true", "false") if option.type is bool else option.choices
        values = [each for each in fixed if each.startswith(value)]
        if option.complete:
            given = split_options(text, options)
            values = await self.session.path.suggest(
                self.session.caller(), command, option.name, given
            )
        fresh = [each for each in values if each != value.strip()]
        return [Completion(each, -len(value)) for each in fresh] + found


def _paths(typed: str) -> list[Completion]:
    return list(PathCompleter().get_completions(Document(typed), CompleteEvent()))
