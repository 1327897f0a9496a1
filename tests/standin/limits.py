"""Discord's limits on payloads. Each check yields one sentence for each limit that is broken."""

import re
import unicodedata
from collections import Counter

EPHEMERAL, LOADING, SILENT, V2 = 1 << 6, 1 << 7, 1 << 12, 1 << 15
ROW, BUTTON, SELECT, TEXT_INPUT, USER_SELECT, ROLE_SELECT, MENTION_SELECT = 1, 2, 3, 4, 5, 6, 7
CHANNEL_SELECT, SECTION, TEXT, THUMBNAIL, GALLERY, FILE, SEPARATOR = 8, 9, 10, 11, 12, 13, 14
CONTAINER, LABEL, UPLOAD, RADIOS, CHECKBOXES, CHECKBOX = 17, 18, 19, 21, 22, 23
SELECTS = {SELECT, USER_SELECT, ROLE_SELECT, MENTION_SELECT, CHANNEL_SELECT}
IN_CONTAINER = {ROW, SECTION, TEXT, GALLERY, FILE, SEPARATOR}
IN_LABEL = {TEXT_INPUT, UPLOAD, RADIOS, CHECKBOXES, CHECKBOX, *SELECTS}
FILE_SIZE = 10 * 1024 * 1024
PNG = b"\x89PNG\r\n\x1a\n"
PICTURES = {"png": PNG, "jpg": b"\xff\xd8\xff", "webp": b"RIFF"}
LARGEST_INTEGER = 2**53 - 1


def walk(components):
    """Every component, nested ones included, in reading order."""
    for part in components or ():
        yield part
        yield from walk(part.get("components"))
        yield from walk([part[key] for key in ("accessory", "component") if part.get(key)])


def length(what, text, most, least=1):
    text = text or ""
    if len(text.strip()) < least or len(text) > most:
        yield f"{what} has {len(text)} characters, not {least} to {most}: {text[:60]!r}"
    if re.search("[\ud800-\udfff]", text):
        yield f"{what} holds a lone surrogate"


def count(what, things, most, least=0):
    if not least <= len(things) <= most:
        yield f"{len(things)} {what}, not {least} to {most}"


def distinct(what, values):
    for value, times in Counter(values).items():
        if times > 1:
            yield f"{what} {value!r} is repeated"


def only(where, parts, kinds):
    for part in parts:
        if part["type"] not in kinds:
            yield f"a component of type {part['type']} cannot stand in {where}"


def check_message(body, files):
    """Check a message as it would stand after a send or an edit."""
    top = body.get("components") or []
    parts = list(walk(top))
    if body.get("flags", 0) & V2:
        if any(body.get(key) for key in ("content", "embeds", "poll", "sticker_ids")):
            yield "a Components V2 message has content, embeds, a poll or stickers"
        yield from count("components", parts, 40, 1)
        yield from only("a message", top, IN_CONTAINER | {CONTAINER})
        total = sum(
            len(part["content"].encode("utf-16-le", "replace")) // 2
            for part in parts
            if part["type"] == TEXT
        )
        if total > 4000:
            yield f"text displays total {total} characters, over 4000"
        yield from _references(parts, files)
    else:
        if not (top or files or body.get("embeds") or (body.get("content") or "").strip()):
            yield "the message is empty"
        yield from length("content", body.get("content"), 2000, 0)
        yield from count("rows", top, 5)
        yield from only("a message without the V2 flag", top, {ROW})
        yield from _embeds(body.get("embeds") or [])
    for part in parts:
        if part["type"] == ROW:
            yield from only("a message's row", part["components"], {BUTTON, *SELECTS})
    yield from _components(parts)
    yield from count("files", files, 10)
    for name, content in files.items():
        if len(content) > FILE_SIZE:
            yield f"file {name} has {len(content)} bytes, over {FILE_SIZE}"
    allowed = body.get("allowed_mentions") or {}
    for kind in ("users", "roles"):
        yield from count(f"allowed {kind}", allowed.get(kind) or [], 100)
        if allowed.get(kind) and kind in allowed.get("parse", ()):
            yield f"allowed_mentions both parses and lists {kind}"


def media_in(parts):
    """Each file or picture, with the component or gallery item that holds it."""
    holders = [*parts, *(item for part in parts for item in part.get("items", ()))]
    return [(each, each[key]) for each in holders for key in ("file", "media") if key in each]


def _references(parts, files):
    urls = [media["url"] for _, media in media_in(parts)]
    if any("hm=signed" in url for url in urls):
        yield "a component holds an attachment's signed address, which expires"
    named = {url.removeprefix("attachment://") for url in urls if url.startswith("attachment://")}
    for name in files.keys() - named:
        yield f"no component refers to file {name}"
    for name in named - files.keys():
        yield f"a component refers to {name}, which is not attached"
    for name in named:
        if not re.fullmatch(r"[A-Za-z0-9_.-]+", name):
            yield f"file name {name!r} cannot be used in attachment://"
    for url in (media["url"] for holder, media in media_in(parts) if "media" in holder):
        name = url.removeprefix("attachment://")
        if name in files and not files[name].startswith(PICTURES.get(name.rpartition(".")[2], ())):
            yield f"{name} is shown as a picture, and is no PNG, JPEG or WebP of that name"


def _embeds(embeds):
    yield from count("embeds", embeds, 10)
    texts = []
    for embed in embeds:
        yield from count("embed fields", embed.get("fields", []), 25)
        texts += [(embed.get("title"), 256), (embed.get("description"), 4096)]
        texts += [(embed.get("footer", {}).get("text"), 2048)]
        texts += [(embed.get("author", {}).get("name"), 256)]
        for field in embed.get("fields", []):
            texts += [(field["name"], 256), (field["value"], 1024)]
    for text, most in texts:
        yield from length("embed text", text, most, 0)
    if sum(len(text or "") for text, _ in texts) > 6000:
        yield "embeds total over 6000 characters"


def _components(parts):
    yield from distinct("custom_id", [part["custom_id"] for part in parts if "custom_id" in part])
    yield from distinct("component id", [part["id"] for part in parts if part.get("id")])
    for part in parts:
        kind, inside = part["type"], part.get("components", [])
        if kind in IN_LABEL or (kind == BUTTON and part["style"] != 5):
            yield from length("custom_id", part.get("custom_id"), 100)
        if kind == ROW:
            buttons = all(each["type"] == BUTTON for each in inside)
            yield from count("components in a row", inside, 5 if buttons else 1, 1)
        elif kind == BUTTON:
            yield from _button(part)
        elif kind in SELECTS or kind in (RADIOS, CHECKBOXES):
            yield from _menu(part)
        elif kind == TEXT:
            yield from length("a text display", part["content"], 4000)
        elif kind == SECTION:
            yield from count("texts in a section", inside, 3, 1)
            yield from only("a section", inside, {TEXT})
            yield from only("a section's accessory", [part["accessory"]], {BUTTON, THUMBNAIL})
        elif kind == CONTAINER:
            yield from count("components in a container", inside, 39, 1)
            yield from only("a container", inside, IN_CONTAINER)
        elif kind == GALLERY:
            yield from count("gallery items", part["items"], 10, 1)
            for item in part["items"]:
                yield from length("alt text", item.get("description"), 1024, 0)
        elif kind == LABEL:
            yield from length("a field's label", part["label"], 45)
            yield from length("a field's description", part.get("description"), 100, 0)
            yield from only("a label", [part["component"]], IN_LABEL)
            if part["component"].get("label"):
                yield "a text input inside a Label has a label of its own"
        elif kind == TEXT_INPUT:
            most = part.get("max_length") or 4000
            if not 0 <= (part.get("min_length") or 0) <= most <= 4000:
                yield "a text input's lengths are outside 0 to 4000"
            yield from length("a text input's value", part.get("value"), most, 0)
            yield from length("a text input's label", part.get("label"), 45, 0)
            yield from length("a placeholder", part.get("placeholder"), 100, 0)


def _button(part):
    yield from length("a button's label", part.get("label"), 80, 0 if part.get("emoji") else 1)
    yield from _emoji(part)
    if part["style"] == 5:
        yield from length("a link", part.get("url"), 512)
        if "custom_id" in part:
            yield "a link button has a custom_id"


def _emoji(part):
    emoji = part.get("emoji") or {}
    name = emoji.get("name") or ""
    if name and not emoji.get("id") and all(unicodedata.category(c)[0] in "LNPZ" for c in name):
        yield f"{name!r} is not an emoji"


def _menu(part):
    least, most = part.get("min_values", 1), part.get("max_values", 1)
    yield from length("a placeholder", part.get("placeholder"), 150, 0)
    if not (0 <= least <= most <= 25 and most >= 1):
        yield f"a menu asks for {least} to {most} values"
    if part["type"] not in (SELECT, RADIOS, CHECKBOXES):
        return
    options = part.get("options") or []
    room = {SELECT: (25, 1), RADIOS: (10, 2), CHECKBOXES: (10, 1)}[part["type"]]
    yield from count("options in a menu", options, *room)
    yield from distinct("option value", [option["value"] for option in options])
    if options and most > len(options):
        yield f"a menu of {len(options)} options allows {most} values"
    if part["type"] != CHECKBOXES:
        yield from count("default options", [o for o in options if o.get("default")], most)
    for option in options:
        yield from length("an option's label", option["label"], 100)
        yield from length("an option's value", option["value"], 100)
        yield from length("an option's description", option.get("description"), 100, 0)
        yield from _emoji(option)


def check_modal(body):
    top = body.get("components") or []
    parts = list(walk(top))
    yield from length("a form's title", body.get("title"), 45)
    yield from length("a form's custom_id", body.get("custom_id"), 100)
    yield from count("components in a form", top, 5, 1)
    yield from only("a form", top, {ROW, LABEL, TEXT})
    yield from _components(parts)
    for part in parts:
        if part.get("disabled"):
            yield "a form holds a disabled component"
        if part["type"] == ROW:
            yield from only("a form's row", part["components"], {TEXT_INPUT})
        if part["type"] in SELECTS and part.get("required", True) and part.get("min_values") == 0:
            yield "a required menu in a form has min_values 0"


def check_choices(choices):
    yield from count("choices", choices, 25)
    for choice in choices:
        for name in _versions(choice, "name"):
            yield from length("a choice's name", name, 100)
        if isinstance(choice["value"], str):
            yield from length("a choice's value", choice["value"], 100, 0)


def check_emoji(name, image):
    if not re.fullmatch(r"\w{2,32}", name, re.ASCII):
        yield f"{name!r} is not a valid name for an emoji"
    if not image.startswith(PNG) or len(image) > 256 * 1024:
        yield f"emoji {name} is no PNG of up to 256 KiB"


def check_commands(commands):
    menus = [command for command in commands if command.get("type") == 2]
    yield from count("user commands", menus, 15)
    for menu in menus:
        yield from length("a user command's name", menu["name"], 32)
        if menu.get("description") or menu.get("options"):
            yield f"user command {menu['name']} has a description or options"
    slash = [command for command in commands if command.get("type", 1) == 1]
    yield from count("slash commands", slash, 100)
    yield from distinct("command", [command["name"] for command in slash])
    for command in slash:
        yield from _option(command, f"/{command['name']}", inside={1, 2})
        if (total := _size(command)) > 8000:
            yield f"/{command['name']} totals {total} characters, over 8000"


def _versions(node, key):
    return [str(node.get(key) or ""), *(node.get(f"{key}_localizations") or {}).values()]


def _size(node):
    own = sum(max(map(len, _versions(node, key))) for key in ("name", "description", "value"))
    return own + sum(_size(each) for key in ("options", "choices") for each in node.get(key) or ())


def _option(node, path, inside):
    """Check a command, group or option; `inside` is which of subcommand and group it may hold."""
    name, options = node["name"], node.get("options") or []
    if not re.fullmatch(r"[-_'\w]{1,32}", name) or name != name.lower():
        yield f"{path} is not a valid name"
    for description in _versions(node, "description"):
        yield from length(f"the description of {path}", description, 100)
    if node.get("description") == "…":  # what discord.py sends in place of none
        yield f"{path} has no description"
    yield from count(f"options of {path}", options, 25)
    yield from distinct(f"option of {path}", [option["name"] for option in options])
    nested = [option["type"] for option in options if option["type"] in (1, 2)]
    if not inside.issuperset(nested) or 0 < len(nested) < len(options):
        yield f"{path} is nested wrongly"
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        yield f"{path} has a required option after an optional one"
    yield from check_choices(node.get("choices") or [])
    if node.get("choices") and node.get("autocomplete"):
        yield f"{path} has both choices and autocomplete"
    if not 0 <= (node.get("min_length") or 0) <= (node.get("max_length") or 6000) <= 6000:
        yield f"the lengths of {path} are outside 0 to 6000"
    if any(abs(node.get(key) or 0) > LARGEST_INTEGER for key in ("min_value", "max_value")):
        yield f"the range of {path} is too wide"
    for option in options:
        deeper = {1} if option["type"] == 2 else set()
        yield from _option(option, f"{path} {option['name']}", deeper)
