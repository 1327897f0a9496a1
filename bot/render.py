"""Cards and forms as Discord's components. They have been fitted to its limits already."""

import io
from typing import Any

import discord
from discord import ui

from cogs.core.cards import Card, Choice, Field, Form, Menu, Row
from cogs.core.fit import cut
from cogs.core.markup import markdown

_COLOURS = {"plain": 0xD9A441, "good": 0x3BA55D, "bad": 0xD83C3E, "wary": 0x80848E}
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "main": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}
_FORM_LABEL = 45
_LABEL = 100


def message(card: Card, *, editing: bool = False) -> dict[str, Any]:
    """The arguments for sending a card, or for editing a message into it."""
    title = [f"### {markdown(card.title)}"] if card.title else []
    text = "\n".join([*title, *map(markdown, card.lines)])
    parts: list[ui.Item[Any]] = [ui.TextDisplay(text)]
    parts += [ui.File(f"attachment://{file.name}") for file in card.files]
    parts += map(_row, card.rows)
    view = ui.LayoutView(timeout=None)
    view.add_item(ui.Container(*parts, accent_colour=_COLOURS[card.tone]))
    view.stop()  # so that discord.py keeps nothing: clicks are routed by their ids
    arguments: dict[str, Any] = {"view": view}
    if files := [discord.File(io.BytesIO(file.content), file.name) for file in card.files]:
        arguments["attachments" if editing else "files"] = files
    if card.pings:
        users = [discord.Object(user) for user in dict.fromkeys(card.pings)]
        arguments["allowed_mentions"] = discord.AllowedMentions(
            users=users[:100], everyone=False, roles=False
        )
    return arguments


def modal(form: Form) -> ui.Modal:
    built = ui.Modal(title=cut(form.title, _FORM_LABEL), custom_id=form.action)
    for field in form.fields:
        text, hint = cut(field.label, _FORM_LABEL), cut(field.hint, _LABEL) or None
        built.add_item(ui.Label(text=text, description=hint, component=_input(field)))
    built.stop()
    return built


def _row(row: Row) -> ui.ActionRow[Any]:
    if isinstance(row, Menu):
        options = [_option(choice) for choice in row.choices]
        return ui.ActionRow(
            ui.Select(
                custom_id=row.action, placeholder=row.prompt, options=options, max_values=row.most
            )
        )
    return ui.ActionRow(
        *(ui.Button(label=label, custom_id=id, style=_STYLES[style]) for label, id, style in row)
    )


def _option(choice: Choice, picked: str | None = None) -> discord.SelectOption:
    return discord.SelectOption(
        label=cut(choice.label, _LABEL),
        value=choice.value,
        description=choice.note or None,
        default=choice.value == picked,
    )


def _input(field: Field) -> ui.Item[Any]:
    if field.choices:
        return ui.Select(
            custom_id=field.name,
            options=[_option(choice, field.value) for choice in field.choices],
            required=field.required,
            min_values=int(field.required),
        )
    return ui.TextInput(
        custom_id=field.name,
        default=field.value or None,
        required=field.required,
        max_length=field.limit,
        style=discord.TextStyle.paragraph if field.paragraph else discord.TextStyle.short,
    )
