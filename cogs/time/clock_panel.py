"""/clock, and the referee's side of progress clocks."""

import dataclasses
from typing import Annotated

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs.core import action_ids, places
from cogs.core.actions import action, gone, key
from cogs.core.cards import (
    Button,
    Card,
    Choice,
    Field,
    Form,
    Menu,
    Row,
    referee_card,
    referee_form,
)
from cogs.core.commands import Option, command, for_referees
from cogs.core.context import Context
from cogs.core.markup import icon, sections, small
from cogs.players import roster
from cogs.time import clocks
from data.records.progress import ProgressClock
from rules import limits
from rules import progress as rules
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Secret
from rules.text import closest, find, fold


def _names(ctx: Context) -> list[str]:
    hidden = for_referees(lambda _: [each.name for each in clocks.every(ctx)])
    return [*hidden(ctx), *(each.told for each in clocks.known(ctx))]


class Clocks(Cog):
    @command("See the progress clocks. A referee starts or changes one by its name")
    def clock(
        self,
        ctx: Context,
        name: Annotated[str, Option("What is drawing nearer; all, if not given", _names)] = "",
        size: Annotated[
            int, Option("How many segments; 6 if not given", least=1, most=limits.SEGMENTS)
        ] = 0,
        secret: Annotated[bool | None, Option("Only referees see it")] = None,
        days: Annotated[
            int | None, Option("It ticks by itself every so many days", most=limits.DAYS)
        ] = None,
        then: Annotated[
            Secret, Option("For referees' eyes: what happens when it fills", most=limits.LINE)
        ] = "",
    ) -> Card:
        if sets := bool(size or then) or secret is not None or days is not None:
            ctx.require_referee()
            if not name:
                raise Refusal(tr("No clock was named; add “name” and try again."))
        if not name:
            return listing(ctx)
        if not ctx.referee:
            missing = tr("You know of no clock of that name; \v/clock lists them.")
            found = find(name, clocks.known(ctx), missing, lambda each: each.told)
            return dataclasses.replace(clocks.card(found), rows=(), private=True)
        if not (before := clocks.namesake(ctx, name)):
            begun = [e for e in clocks.every(ctx) if fold(e.name).startswith(fold(name))]
            if begun and not sets:
                return _panel(ctx, begun[0]) if len(begun) == 1 else listing(ctx)
            _require_no_slip(ctx, name, secret)
            made = clocks.new(ctx, name, size or rules.USUAL_SIZE, days or 0, then)
            made = clocks.change(ctx, made if secret else _shown(ctx, made))
            return _panel(ctx, made) if secret else clocks.card(made)
        clock = _with(ctx, before, size, days, then or before.then)
        if secret is not None:
            clock = replace(clock, told="") if secret else _shown(ctx, clock)
        return _changed(ctx, before, clock)


@action(action_ids.clocks)
def listing(ctx: Context) -> Card:
    title, none = icon("time", tr("Clocks")), [tr("No clock is running.")]
    if not ctx.referee:
        lines = [clocks.open_line(each) for each in clocks.known(ctx)]
        return Card(title, lines or none, tone="story", private=True, view=action_ids.clocks.to())
    every = clocks.every(ctx)
    choices = {e: Choice(e.name, str(e.id), clocks.segments(e.progress)) for e in every}
    unfilled = [choice for each, choice in choices.items() if not each.progress.full]
    rows: list[Row[Secret]] = [
        Menu(tr("Tick one"), _tick_picked.to(_state(every)), unfilled),
        Menu(tr("Open one"), action_ids.clock.to(0), [*choices.values()]),
        [Button(tr("New clock"), _ask.to(0))],
    ]
    return referee_card(
        title, [*map(clocks.line, every)] or none, rows, view=action_ids.clocks.to()
    )


@action(action_ids.clock, referee=True)
def _open(ctx: Context, id: int) -> Card:
    return _panel(ctx, _by_id(ctx, id))


@action(action_ids.clock_tick, referee=True)
def _tick_in_public(ctx: Context, id: int, filled: int) -> Card:
    if not clocks.is_open_here(ctx, clock := _by_id(ctx, id)):
        return _panel(ctx, clock)
    if clock.progress.filled == filled and not clock.progress.full:
        clock = clocks.tick(ctx, clock)
        ctx.posts += [clocks.alarm(clock)] if clock.progress.full and clock.then else []
    return clocks.card(clock)


@action("clock-tick-picked", referee=True)
def _tick_picked(ctx: Context, state: str) -> Card:
    clock = _by_id(ctx, 0)
    if state == _state(clocks.every(ctx)) and not clock.progress.full:
        clock = clocks.tick(ctx, clock)
        ctx.posts += [clocks.card(clock)] if clocks.is_open_here(ctx, clock) else []
        ctx.posts += [clocks.alarm(clock)] if clock.progress.full else []
    return listing(ctx)


@action("clock-move", referee=True)
def _move(ctx: Context, id: int, filled: int, forward: bool) -> Card:
    if (clock := _by_id(ctx, id)).progress.filled != filled:
        return _panel(ctx, clock)
    progress = rules.ticked(clock.progress, roster.clock(ctx).now, 1 if forward else -1)
    return _changed(ctx, clock, replace(clock, progress=progress))


@action("clock-show", referee=True)
def _show(ctx: Context, id: int, shown: bool) -> Card:
    clock = _by_id(ctx, id)
    return _changed(ctx, clock, _shown(ctx, clock) if shown else replace(clock, told=""))


@action("clock-delete", referee=True)
def _delete(ctx: Context, id: int) -> Card:
    ctx.delete(clock := _by_id(ctx, id))
    ctx.log_secret(tr("Clock deleted: {name}", name=clock.name))
    return listing(ctx)


@action("clock-ask", referee=True)
def _ask(ctx: Context, id: int) -> Form:
    """With no id, it is for a new one, which stays secret until it is shown."""
    clock = _by_id(ctx, id) if id else clocks.new(ctx, "", rules.USUAL_SIZE, 0, "")
    size, days = str(clock.progress.size), str(clock.progress.days or "")
    fields: list[Field[Secret]] = [
        Field("name", tr("What is drawing nearer?"), clock.name, required=True),
        Field("size", tr("Segments"), size, required=True),
        Field("days", tr("Days between ticks"), days, tr("If empty, only you tick it")),
        Field("then", tr("When it fills"), clock.then, tr("For your eyes"), limit=limits.LINE),
    ]
    return referee_form(tr("Clock"), _edit.to(id), fields)


@action("clock-edit", referee=True)
def _edit(ctx: Context, id: int) -> Card:
    name, then = ctx.field("name", required=True), ctx.barred_field("then", limits.LINE)
    size = _number(ctx, "size", 1, limits.SEGMENTS)
    days = _number(ctx, "days", 0, limits.DAYS)
    if (rival := clocks.namesake(ctx, name)) and rival.id != id:
        raise Refusal(tr("Another clock has that name; give this one its own."))
    if not id:
        return _panel(ctx, clocks.change(ctx, clocks.new(ctx, name, size, days, then)))
    before = _by_id(ctx, id)
    clock = replace(_with(ctx, before, size, days, then), name=name, told=before.told and name)
    return _changed(ctx, before, clock)


def _panel(ctx: Context, clock: ProgressClock) -> Card:
    id, progress = clock.id, clock.progress
    shown = clocks.is_open_here(ctx, clock)
    notes = clocks.pace(progress), "" if clock.told else tr("The players do not know of it.")
    then = clock.then if progress.full else tr("When it fills: {then}", then=clock.then)
    tick = Button(tr("Tick"), _move.to(id, progress.filled, True), "main")
    back = Button(tr("Untick"), _move.to(id, progress.filled, False))
    rows: list[Row[Secret]] = [
        [
            *[tick] * (not progress.full),
            *[back] * bool(progress.filled),
            Button(tr("Hide it") if shown else tr("Show it here"), _show.to(id, not shown)),
        ],
        [
            Button(tr("Edit"), _ask.to(id)),
            Button(tr("Delete"), _delete.to(id), "danger"),
            Button(tr("All clocks"), action_ids.clocks.to()),
        ],
    ]
    state = [clocks.segments(progress), *(small(each) for each in notes if each)]
    above = icon("time", tr("The clock is full") if progress.full else tr("Clock"))
    return referee_card(clock.name, sections(state, [clock.then and then]), rows, above=above)


def _changed(ctx: Context, before: ProgressClock, clock: ProgressClock) -> Card:
    """Players are told only if what they see of it has changed."""
    seen = [clocks.is_open_here(ctx, each) and clocks.card(each) for each in (before, clock)]
    if seen[1] and seen[0] != seen[1]:
        ctx.posts.append(clocks.card(clocks.change(ctx, clock)))
    elif clock != before:
        ctx.log_secret(clocks.line(ctx.put(clock)))
    return _panel(ctx, clock)


def _with(
    ctx: Context, clock: ProgressClock, size: int, days: int | None, then: Secret
) -> ProgressClock:
    now = roster.clock(ctx).now
    progress = rules.resized(clock.progress, now, size or clock.progress.size)
    progress = progress if days is None else rules.paced(progress, now, days)
    return replace(clock, progress=progress, then=then)


def _shown(ctx: Context, clock: ProgressClock) -> ProgressClock:
    return replace(clock, told=ctx.reveal(clock.name), place=places.place_of(ctx.caller))


def _require_no_slip(ctx: Context, name: str, secret: bool | None) -> None:
    """A secret clock's name, mistyped or in part, must not start a public one."""
    hidden = [each.name for each in clocks.every(ctx) if not each.told]
    near = closest(name, hidden) or any(fold(name) in fold(each) for each in hidden)
    if near and secret is None:
        raise Refusal(
            tr(
                "That is like the name of a secret clock; pick that one from the suggestions, "
                "or say whether this new one is “secret”."
            )
        )


def _number(ctx: Context, field: str, least: int, most: int) -> int:
    typed = ctx.field(field) or "0"
    if not (typed.isdecimal() and least <= int(typed) <= most):
        raise Refusal(
            tr(
                "“{typed}” is not a number from {least} to {most}; give one that is.",
                typed=typed,
                least=least,
                most=most,
            )
        )
    return int(typed)


def _by_id(ctx: Context, id: int) -> ProgressClock:
    """With no id, the one that was picked."""
    wanted = [str(id)] if id else ctx.picked
    if not (clock := next((e for e in clocks.every(ctx) if str(e.id) in wanted), None)):
        raise gone()
    return clock


def _state(every: list[ProgressClock]) -> str:
    return key([(each.id, each.progress.filled) for each in every])
