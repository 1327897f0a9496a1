"""Forms and menus made from a command's own options, and their answers read back as options."""

from cogs.core.actions import key
from cogs.core.cards import IN_A_MENU, Choice, Field, Form, referee_form
from cogs.core.commands import of_a_command
from cogs.core.context import Context, Person, no_bars
from cogs.players import roster
from cogs.screen.acts import Act, Ask
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, Secret

_DIGITS = 12


def form(ctx: Context, act: Act, action: str) -> Form:
    return referee_form(act.label, action, [_field(ctx, act, ask) for ask in act.asks])


def choices(ctx: Context, act: Act, ask: Ask) -> list[Choice[Secret]]:
    return [Choice(label, value) for value, (label, _) in _answers(ctx, act, ask).items()]


def read(ctx: Context, act: Act) -> dict[str, object]:
    """The command checks each value, as it does when they are typed after it."""
    typed = {act.asks[0].option: ctx.picked[0]} if act.picks and ctx.picked else ctx.typed
    ctx.typed = {}  # or suggestions would be narrowed by the other fields
    given = {}
    for ask in act.asks:
        if text := typed.get(ask.option, ""):
            given[ask.option] = _value(ctx, act, ask, text)
        elif ask.required or act.option(ask).required:
            raise Refusal(tr("“{field}” is empty; fill it in and try again.", field=ask.label))
    return given


def _field(ctx: Context, act: Act, ask: Ask) -> Field[Secret]:
    option, offered = act.option(ask), choices(ctx, act, ask)
    return Field(
        ask.option,
        ask.label,
        ask.value,
        ask.hint or of_a_command(option.description),
        required=ask.required or option.required,
        limit=option.most if option.type is str else limits.NAME,
        choices=offered if len(offered) <= IN_A_MENU else (),
    )


def _answers(ctx: Context, act: Act, ask: Ask) -> dict[str, tuple[str, object]]:
    """Each choice's label and meaning, by the value that Discord sends back."""
    option = act.option(ask)
    if option.type is bool:
        return {"yes": (tr("Yes"), True), "no": (tr("No"), False)}
    if option.type is Person:
        players = {each.player: each.name for each in roster.shown_party(ctx)}
        ctx.read_players(players)
        people = [Person(id, ctx.name_of(id)) for id in players]
        return {str(each.id): (f"{each.name} ({players[each.id]})", each) for each in people}
    if ask.listed and option.complete:
        return {key(name): (name, name) for name in option.complete(ctx)}
    return {each: (of_a_command(each).capitalize(), each) for each in option.choices}


def _value(ctx: Context, act: Act, ask: Ask, typed: Barred) -> object:
    kind, answers = act.option(ask).type, _answers(ctx, act, ask)
    if kind is str and BARS in typed:
        return typed
    if (text := no_bars(typed, ask.label)) in answers:
        return answers[text][1]
    if kind is str:
        return text
    if kind is int and text.isdecimal() and len(text) <= _DIGITS:
        return int(text)
    if kind is int:
        raise Refusal(tr("“{field}” takes a whole number; give one in digits.", field=ask.label))
    named = [each for _, each in answers.values() if isinstance(each, Person) and each.name == text]
    if len(named) == 1:  # the party was too large for a menu
        return named[0]
    raise Refusal(tr("“{field}” has no such choice; pick another.", field=ask.label))
