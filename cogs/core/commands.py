"""Slash commands. One signature serves discord.py, the terminal and the reference page."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from types import NoneType, UnionType
from typing import Any, Literal, Protocol, TypeAlias, Union, cast, get_args, get_origin

import discord
from discord import app_commands
from discord.ext.commands import Cog

from cogs.core.cards import Reply
from cogs.core.context import Context, Person, Upload, no_bars
from data.languages import COMMANDS
from rules import limits
from rules.language import spoken, tr
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, Secret, raw
from rules.text import clean, listed

AppCommand: TypeAlias = app_commands.Command[Any, ..., None]
Completer: TypeAlias = Callable[[Context], Iterable[str]]

_DESCRIPTION = 100  # characters, by Discord's limit


def for_referees(complete: Callable[[Context], Iterable[Secret]]) -> Completer:
    """Suggestions that are secret. Nobody else gets any."""
    return lambda ctx: map(raw, complete(ctx)) if ctx.referee else ()


@dataclass(frozen=True)
class Option:
    """Goes in `Annotated[type, Option(...)]`.

    The type is str, int, bool, a Literal of strings, Person or Upload, with `| None` if need be.
    A `str` refuses ||secrets||; text that may hold them is `Barred` or `Secret`.
    """

    description: str
    complete: Completer | None = None
    """Gives every name that fits; the path narrows them. Other options are in `ctx.typed`."""
    least: int = 0
    most: int = 0  # the largest number or longest text; limits.STAT or limits.NAME if not given
    name: str = ""  # where it cannot be the parameter's own
    # The rest is read from the signature.
    parameter: str = ""
    type: Any = str
    choices: tuple[str, ...] = ()
    required: bool = False
    secrecy: Any = None  # Barred or Secret, for text of that type

    def check(self, value: Any) -> Any:
        """Discord checks much of this, but the terminal does not, and neither cleans text."""
        if self.type is int and not self.least <= value <= self.most:
            raise Refusal(
                tr(
                    "“{name}” must be from {least} to {most}; give a number in that range.",
                    name=self.name,
                    least=self.least,
                    most=self.most,
                )
            )
        if self.type is not str:
            return value
        value = clean(value)
        limits.up_to(
            len(value),
            self.most,
            "The limit is {limit} characters for “{name}”; shorten it.",
            name=self.name,
        )
        if self.choices and value not in self.choices:
            raise Refusal(
                tr(
                    "“{name}” must be {choices}; pick one of those.",
                    name=self.name,
                    choices=listed(self.choices, "or"),
                )
            )
        return value

    def holds_a_secret(self, ctx: Context, value: Any) -> bool:
        if self.type is not str or BARS not in value:
            return self.secrecy is Secret
        # A name that is stored with bars in it must still be found.
        if not self.secrecy and not (self.complete and value in self.complete(ctx)):
            no_bars(value, self.name)
        return True


@dataclass(frozen=True)
class Command:
    handler: Callable[..., Reply]
    options: Mapping[str, Option]  # by the name that users see
    referee: bool

    def run(self, cog: object, ctx: Context, given: Mapping[str, Any]) -> Reply:
        if self.referee:
            ctx.require_referee()
        arguments = {}
        for name, option in self.options.items():
            value = None if given.get(name) is None else option.check(given[name])
            if value not in (None, ""):
                ctx.typed_a_secret |= option.holds_a_secret(ctx, value)
                arguments[option.parameter] = value
            elif option.required:
                raise Refusal(
                    tr(
                        "“{name}” is missing ({description}); add it and try again.",
                        name=name,
                        description=of_a_command(option.description),
                    )
                )
        ctx.named = [each for each in arguments.values() if isinstance(each, Person)]
        return self.handler(cog, ctx, **arguments)


class Host(Protocol):
    """The Discord client, as commands see it."""

    async def serve(self, interaction: discord.Interaction, given: dict[str, Any]) -> None: ...

    async def suggest(self, interaction: discord.Interaction, option: str) -> list[str]: ...


def command(
    description: str, *, name: str = "", referee: bool = False
) -> Callable[[Callable[..., Reply]], AppCommand]:
    """Make an app command of a cog's method `(self, ctx, *options)`.

    Discord shows everyone a referee's commands, so their descriptions say whose they are.
    """
    if referee:
        description = f"Referee: {description}"
    assert len(description) <= _DESCRIPTION, description

    def build(handler: Callable[..., Reply]) -> AppCommand:
        parameters = list(inspect.signature(handler, eval_str=True).parameters.values())[2:]
        options = {option.name: option for option in map(_option, parameters)}
        built: AppCommand = app_commands.Command(
            name=name or handler.__name__,
            description=description,
            callback=_callback(handler, list(options.values())),
            extras={Command: Command(handler, options, referee)},
        )
        return built

    return build


def of_a_command(text: str) -> str:
    """A description or a choice, in the language that is being spoken."""
    return spoken().sentence(text, COMMANDS)


def described(app_command: AppCommand) -> Command:
    return cast(Command, app_command.extras[Command])


def commands_of(cogs: Iterable[type[Cog]]) -> dict[str, AppCommand]:
    """By full name, as in "item add"."""
    return {
        each.qualified_name: each
        for cog in cogs
        for each in cog().walk_app_commands()
        if isinstance(each, app_commands.Command)
    }


def _option(parameter: inspect.Parameter) -> Option:
    kind, option = get_args(parameter.annotation)[:2]
    if get_origin(kind) in (Union, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    secrecy = kind if kind in (Barred, Secret) else None
    return replace(
        cast(Option, option),
        name=option.name or parameter.name,
        most=option.most or (limits.STAT if kind is int else limits.NAME),
        parameter=parameter.name,
        type=str if choices or secrecy else kind,
        secrecy=secrecy,
        choices=choices,
        required=parameter.default is parameter.empty,
    )


def _callback(handler: Callable[..., Reply], options: list[Option]) -> Any:
    async def callback(_: object, interaction: discord.Interaction, **values: Any) -> None:
        given = {option.name: values[option.parameter] for option in options}
        await cast(Host, interaction.client).serve(interaction, given)

    leading = [inspect.Parameter(n, inspect.Parameter.POSITIONAL_ONLY) for n in ("self", "it")]
    built: Any = callback
    built.__signature__ = inspect.Signature([*leading, *map(_parameter, options)])
    built.__qualname__, built.__module__ = handler.__qualname__, handler.__module__
    app_commands.describe(**{each.parameter: each.description for each in options})(built)
    app_commands.rename(**{each.parameter: each.name for each in options})(built)
    completers = {each.parameter: _completer(each) for each in options if each.complete}
    return app_commands.autocomplete(**completers)(built)


def _parameter(option: Option) -> inspect.Parameter:
    ranged: Any = app_commands.Range
    literal: Any = Literal
    annotations = {
        str: literal[option.choices] if option.choices else ranged[str, None, option.most],
        int: ranged[int, option.least, option.most],
        bool: bool,
        Person: discord.User,
        Upload: discord.Attachment,
    }
    return inspect.Parameter(
        option.parameter,
        inspect.Parameter.KEYWORD_ONLY,
        annotation=annotations[option.type],
        default=inspect.Parameter.empty if option.required else None,
    )


def _completer(option: Option) -> Any:
    async def complete(interaction: discord.Interaction, _: str) -> list[app_commands.Choice[str]]:
        names = await cast(Host, interaction.client).suggest(interaction, option.name)
        return [app_commands.Choice(name=name, value=name) for name in names]

    # discord.py would take a nested function for a method, and pass it the cog.
    complete.__qualname__ = complete.__name__
    return complete
