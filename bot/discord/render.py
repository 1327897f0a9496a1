"""Cards and forms as Discord's components. They have been fitted to its limits already."""

import io
import secrets
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, TypeAlias

import discord
from discord import ui

from bot.discord import rich_text
from cogs.core.cards import Card, Choice, Field, File, Form, Menu, Row, Tone
from cogs.core.fit import COMPONENTS, PAGE_MARK, cut, media_size, row_size
from cogs.core.icons import EMOJI
from cogs.core.markup import markdown, marked_markdown, parted, spans, unmarked, words
from cogs.time.words import span
from data.records import away
from rules.language import tr

Part: TypeAlias = dict[str, Any]

SHARED = 100  # the component id that marks a public card. Discord's own ids run from 1 to 40

_COLOURS: dict[Tone, int] = {
    "plain": 0xD9A441,
    "good": 0x3BA55D,
    "bad": 0xD83C3E,
    "wary": 0x80848E,
    "call": 0x5865F2,
    "fight": 0xF0701E,
    "loot": 0xF5DC3C,
    "place": 0x1FA8A0,
    "sheet": 0x6CB4EE,
    "story": 0xB08D6A,
    "referee": 0xC04BE0,
}
# Discord's numbers for buttons' styles, and for types of component
_STYLES = {"main": 1, "plain": 2, "danger": 4}
_ROW, _BUTTON, _SECTION, _TEXT, _THUMBNAIL = 1, 2, 9, 10, 11
_GALLERY, _FILE, _RULE, _CONTAINER = 12, 13, 14, 17
_FORM_LABEL = 45
_LABEL = 100
_PUSH = 150
_MOST_PINGS = 70  # with the text, they fit in 2,000 characters

_line = lru_cache(marked_markdown)  # the same lines recur on many cards


class _File(discord.File):
    """discord.py sends ids as numbers, where Discord's specification has strings."""

    def to_dict(self, index: int) -> dict[str, Any]:
        return super().to_dict(index) | {"id": str(index)}


class _View(ui.LayoutView):
    """A card as Discord takes it. Made of discord.py's items, it would slow a /save by a tenth."""

    def __init__(self, container: Part) -> None:
        super().__init__(timeout=None)
        self._container = container
        self.stop()  # so that discord.py does not keep it: clicks are routed by their ids

    def has_components_v2(self) -> bool:
        return True

    def to_components(self) -> list[Part]:
        return [self._container]


def message(card: Card, *, editing: bool = False) -> dict[str, Any]:
    """The arguments for sending a card, or for editing a message into it."""
    spare = COMPONENTS - 2 - media_size(card) - sum(map(row_size, card.rows))
    first, *others = ({"type": _TEXT, "content": text} for text in _texts(card, spare))
    parts: list[Part] = [first]
    for text in others:
        parts += [{"type": _RULE}, text]
    uploads = list(card.files)
    if picture := card.picture:
        uploads.append(File(picture.name, picture.png))
        shown: Part = {"media": {"url": f"attachment://{picture.name}"}}
        shown |= {"description": picture.alt} if picture.alt else {}
        if picture.thumbnail:
            beside = {"type": _THUMBNAIL, **shown}
            parts[0] = {"type": _SECTION, "components": [first], "accessory": beside}
        else:
            parts.append({"type": _GALLERY, "items": [shown]})
    parts += [{"type": _FILE, "file": {"url": f"attachment://{e.name}"}} for e in card.files]
    under_text = card.title and card.rows and (not picture or picture.thumbnail)
    if under_text and spare > 2 * len(others):
        parts.append({"type": _RULE})
    parts += [{"type": _ROW, "components": _controls(row)} for row in card.rows]
    whole = {"type": _CONTAINER, "components": parts, "accent_color": _COLOURS[card.tone]}
    arguments: dict[str, Any] = {"view": _View(whole if card.private else whole | {"id": SHARED})}
    files = [_File(io.BytesIO(file.content), file.name) for file in uploads]
    if files or editing:  # an edit that lists no attachments would keep the old ones
        arguments["attachments" if editing else "files"] = files
    if card.pings and editing:  # an edit highlights the mentions and notifies nobody
        arguments["allowed_mentions"] = _allowed(card)
    return arguments


def _texts(card: Card, spare: int) -> list[str]:
    """One for each section. Where components are too few for rules, blank lines part them."""
    title = [f"## {_line(card.title)}"] if card.title else []
    lines = [*map(_line, card.overlines), *title, *map(_line, card.lines)]
    texts = [unmarked(each) for each in parted(rich_text.with_ids("\n".join(lines)))]
    return texts if 0 < len(texts) <= 1 + spare // 2 else ["\n\n".join(texts)]


def ping(card: Card) -> dict[str, Any]:
    """A plain message to send and then edit into the card. A card's own notification is blank."""
    news = [line for line in card.lines if all(style != "mention" for style, _ in spans(line))]
    texts = card.heading, *(news if card.title else card.lines)
    said = list(filter(None, map(_pushed, texts)))
    names = " ".join(f"<@{user}>" for user in _pinged(card))
    content = f"{markdown(cut(' · '.join(said[:2]), _PUSH))} {names}"
    return {"content": content, "allowed_mentions": _allowed(card)}


def _pushed(text: str) -> str:
    """A notification cannot show the reader's time zone, so it says how long is left."""

    def soon(due: str) -> str:
        return tr("in {time}", time=span(max(round((int(due) - away.now()) / 60), 1)))

    return "".join(soon(e) if style == "time" else words(style, e) for style, e in spans(text))


def quietly(card: Card) -> dict[str, Any]:
    """The arguments for a card that mentions its players and wakes none of them."""
    return message(card) | {"allowed_mentions": _allowed(card), "silent": True}


def unchanged(shown: discord.Message) -> dict[str, Any]:
    """The arguments for an edit that only clears what was picked in a message's menus."""
    view = ui.LayoutView.from_message(shown, timeout=None)
    view.stop()
    # Discord gives an upload back as an address that expires, so that must not be sent again.
    if any(
        isinstance(part, ui.MediaGallery | ui.Thumbnail | ui.File) for part in view.walk_children()
    ):
        return {}
    return {"view": view}


def modal(form: Form) -> ui.Modal:
    # Phones show the contents that they first saw under an id, so each opening gets a new id.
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
    users: list[Any] = [SimpleNamespace(id=str(user)) for user in _pinged(card)]  # see `_File`
    return discord.AllowedMentions(users=users, everyone=False, roles=False)


def _controls(row: Row) -> list[Any]:
    if isinstance(row, Menu):
        options = [_option(choice) for choice in row.choices]
        menu: ui.Select[Any] = ui.Select(
            custom_id=row.action, placeholder=row.prompt, options=options, max_values=row.most
        )
        return [menu.to_component_dict()]
    return [
        {"type": _BUTTON, "label": label, "custom_id": id, "style": _STYLES[style]}
        | ({"emoji": {"name": EMOJI[icon]}} if icon else {})
        for label, id, style, icon in row
    ]


def _option(choice: Choice, picked: str | None = None) -> discord.SelectOption:
    return discord.SelectOption(
        label=cut(choice.label, _LABEL),
        value=choice.value,
        description=choice.note or None,
        emoji=choice.icon and EMOJI[choice.icon],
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
