"""Cards and forms as Discord's components. They have been fitted to its limits already."""

import io
import secrets
from functools import lru_cache
from typing import Any

import discord
from discord import ComponentType, ui

from bot import trimmings
from cogs.core.cards import Card, Choice, Field, File, Form, Menu, Row
from cogs.core.fit import PAGE_MARK, cut
from cogs.core.markup import markdown, marked_markdown, spans, words
from cogs.referee.time.words import span
from data.records import away

SHARED = 100  # the id of a card that is meant for all. Discord numbers other parts from 1 to 40

_COLOURS = {"plain": 0xD9A441, "good": 0x3BA55D, "bad": 0xD83C3E, "wary": 0x80848E}
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "main": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}
_FORM_LABEL = 45
_LABEL = 100
_PUSH = 150
_MOST_PINGS = 70  # with the text, they fit in 2,000 characters

_line = lru_cache(marked_markdown)  # most lines of a roll's card have been on another


class _View(ui.LayoutView):
    """A card as Discord takes it. Building it from discord.py's items costs a tenth of a /save."""

    def __init__(self, container: dict[str, Any]) -> None:
        super().__init__(timeout=None)
        self._container = container
        self.stop()  # so that discord.py keeps nothing: clicks are routed by their ids

    def has_components_v2(self) -> bool:
        return True

    def to_components(self) -> list[dict[str, Any]]:
        return [self._container]


def message(card: Card, *, editing: bool = False) -> dict[str, Any]:
    """The arguments for sending a card, or for editing a message into it."""
    title = [f"### {markdown(card.title)}"] if card.title else []
    text = trimmings.dressed("\n".join([*title, *map(_line, card.lines)]))
    parts = [_part(ComponentType.text_display, content=text)]
    uploads = list(card.files)
    if picture := card.picture:
        uploads.append(File(picture.name, picture.png))
        shown = {"media": _attached(picture.name), "description": picture.alt}
        parts.append(_part(ComponentType.media_gallery, items=[shown]))
    parts += [_part(ComponentType.file, file=_attached(file.name)) for file in card.files]
    parts += [_part(ComponentType.action_row, components=_controls(row)) for row in card.rows]
    whole = _part(ComponentType.container, components=parts, accent_color=_COLOURS[card.tone])
    arguments: dict[str, Any] = {"view": _View(whole if card.private else whole | {"id": SHARED})}
    files = [discord.File(io.BytesIO(file.content), file.name) for file in uploads]
    if files or editing:  # an edit that lists no attachments would keep the old ones
        arguments["attachments" if editing else "files"] = files
    if card.pings and editing:  # which highlights it for them, and notifies nobody
        arguments["allowed_mentions"] = _allowed(card)
    return arguments


def ping(card: Card) -> dict[str, Any]:
    """A plain message to send first and then edit into the card, whose own push would be blank."""
    news = [line for line in card.lines if all(style != "mention" for style, _ in spans(line))]
    said = [_pushed(text) for text in (card.title, *(news if card.title else card.lines)) if text]
    names = " ".join(f"<@{user}>" for user in _pinged(card))
    content = f"{markdown(cut(' · '.join(said[:2]), _PUSH))} {names}"
    return {"content": content, "allowed_mentions": _allowed(card)}


def _pushed(text: str) -> str:
    """A notification is the same for all, so its times are in no zone."""

    def soon(due: str) -> str:
        return f"in {span(max(round((int(due) - away.now()) / 60), 1))}"

    return "".join(soon(e) if style == "time" else words(style, e) for style, e in spans(text))


def quietly(card: Card) -> dict[str, Any]:
    """The arguments for a card that mentions its players and wakes none of them."""
    return message(card) | {"allowed_mentions": _allowed(card), "silent": True}


def unchanged(shown: discord.Message) -> dict[str, Any]:
    """The arguments for an edit that only clears what was picked in a message's menus."""
    if shown.attachments:  # their parts cannot be sent back as they come
        return {}
    view = ui.LayoutView.from_message(shown, timeout=None)
    view.stop()
    return {"view": view}


def modal(form: Form) -> ui.Modal:
    # Phones show the contents that they first saw under an id, so each opening has a spare mark.
    id = f"{form.action}{PAGE_MARK}-{secrets.randbelow(10**6)}"
    built = ui.Modal(title=cut(form.title, _FORM_LABEL), custom_id=id)
    for field in form.fields:
        text, hint = cut(field.label, _FORM_LABEL), cut(field.hint, _LABEL) or None
        built.add_item(ui.Label(text=text, description=hint, component=_input(field)))
    built.stop()
    return built


def _pinged(card: Card) -> list[int]:
    return list(dict.fromkeys(card.pings))[:_MOST_PINGS]


def _allowed(card: Card) -> discord.AllowedMentions:
    users = [discord.Object(user) for user in _pinged(card)]
    return discord.AllowedMentions(users=users, everyone=False, roles=False)


def _part(kind: ComponentType, **fields: object) -> dict[str, Any]:
    return {"type": kind.value, **fields}


def _attached(name: str) -> dict[str, str]:
    return {"url": f"attachment://{name}"}


def _controls(row: Row) -> list[Any]:
    if isinstance(row, Menu):
        options = [_option(choice) for choice in row.choices]
        menu: ui.Select[Any] = ui.Select(
            custom_id=row.action, placeholder=row.prompt, options=options, max_values=row.most
        )
        return [menu.to_component_dict()]
    return [
        _part(ComponentType.button, label=label, custom_id=id, style=_STYLES[style].value)
        for label, id, style in row
    ]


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
