"""What a player sees: messages, forms and files."""

import copy
import re
from dataclasses import dataclass

from cogs.core import icons
from tests.standin import limits
from tests.standin.faults import Refused
from tests.standin.limits import BUTTON, EPHEMERAL, LABEL, LOADING, SELECTS, SILENT, TEXT, V2, walk

WHEN = "2025-01-01T00:00:00+00:00"
EMOJI = {":100:": "💯", ":8ball:": "🎱", ":-1:": "👎", ":+1:": "👍", ":smile:": "😄"}
FOR_REFEREE = "-# 🔒\u00a0Only the referee sees this\n"
MARKUP = re.compile(
    r"\\(?P<escaped>[^0-9A-Za-z\s])|(?P<code>```(?s:.+?)```|`[^`]+`)|\*\*|\u200b"
    r"|^(?:> )?(?:#{1,3}|-#) |^> "
    f"|(?:{'|'.join(icons.EMOJI.values())})\u00a0"
    r"|<(?P<command>/[a-z ]+):\d+>|<:d6_[1-6]:\d+>\u00a0"
    f"|(?P<emoji>{'|'.join(map(re.escape, EMOJI))})",
    re.MULTILINE,
)


def as_read(markdown):
    """Drop escapes, bold, headings, subtext and quote marks, icons, dice faces and ids."""
    return MARKUP.sub(
        lambda found: (
            found["escaped"] or found["code"] or found["command"] or EMOJI.get(found["emoji"], "")
        ),
        markdown,
    )


def choose(wanted, parts):
    """The button or option with this label, or else the only one whose label starts so."""
    labels = [part.get("label") or "" for part in parts]
    if wanted in labels:
        return parts[labels.index(wanted)]
    found = [part for part, label in zip(parts, labels, strict=True) if label.startswith(wanted)]
    assert len(found) == 1, f"{wanted!r} matches {len(found)} of {labels}"
    return found[0]


@dataclass
class File:
    """An upload. `size` is what Discord declares, if that is to differ from the truth."""

    name: str
    content: bytes
    size: int | None = None


@dataclass
class Picture:
    png: bytes
    alt: str | None


class Message:
    """One of the bot's messages. It is live: later edits show, except in a `copy()`."""

    def __init__(self, channel, body, files, exchange=None):
        self.discord = channel.discord
        self.id = self.discord.new_id()
        self.channel = channel
        self.exchange = exchange
        self.payload = body
        self.files = files
        self.file_ids = {name: self.discord.new_id() for name in files}
        self.private = bool(body.get("flags", 0) & EPHEMERAL)
        self.deleted = False
        self.edits = 0
        # Members, Roles and "everyone". Only a new message notifies; an edit never does.
        self.mentioned = self._mentioned()
        self.pinged = set() if body.get("flags", 0) & SILENT else self.mentioned
        self.push = as_read(body.get("content") or "")  # a notification shows no component
        self.picks = {}

    def __repr__(self):
        kind = "private" if self.private else "public"
        return f"<{kind} message {self.text!r} buttons={self.buttons} options={self.options}>"

    @property
    def parts(self):
        return list(walk(self.payload.get("components")))

    @property
    def raw(self):
        """The text as sent, markup and all."""
        texts = [part["content"] for part in self.parts if part["type"] == TEXT]
        return "\n".join(filter(None, [self.payload.get("content"), *texts]))

    @property
    def text(self):
        """Its words, without the label that every referee's card has."""
        return as_read(self.raw.removeprefix(FOR_REFEREE))

    @property
    def headline(self):
        found = re.search("^## .*", self.raw, re.MULTILINE)
        return as_read(found[0]) if found else ""

    @property
    def for_referee(self):
        return self.raw.startswith(FOR_REFEREE)

    @property
    def sections(self):
        """The words of each text display."""
        return [as_read(part["content"]) for part in self.parts if part["type"] == TEXT]

    @property
    def quoted(self):
        """The words of its quotations."""
        return as_read("\n".join(re.findall("^> .*", self.raw, re.MULTILINE)))

    @property
    def clickable(self):
        """The commands that it mentions. Each must be registered, under that id."""
        found = re.findall(r"(?<!\\)</([a-z ]+):(\d+)>", self.raw)
        for name, id in found:
            first, *rest = name.split()
            (command,) = [each for each in self.discord.commands if each["name"] == first]
            below = [[o["name"]] for o in command.get("options") or () if o["type"] == 1]
            assert command["id"] == id and rest in (below or [[]]), f"/{name} is no command"
        return [f"/{name}" for name, _ in found]

    @property
    def faces(self):
        """The dice that it shows as emojis of the application's."""
        found = re.findall(r"(?<!\\)<:(d6_[1-6]):(\d+)>", self.raw)
        assert all(self.discord.emojis[name] == int(id) for name, id in found)
        return [int(name[-1]) for name, _ in found]

    @property
    def buttons(self):
        """The labels of the buttons that can be pressed."""
        return [part.get("label", "") for part in self.enabled({BUTTON})]

    @property
    def options(self):
        return [o["label"] for menu in self.enabled(SELECTS) for o in menu.get("options", ())]

    @property
    def pictures(self):
        """What its galleries and thumbnails show."""
        items = [holder for holder, _ in limits.media_in(self.parts) if "media" in holder]
        names = [item["media"]["url"].removeprefix("attachment://") for item in items]
        return [
            Picture(self.files[name], item.get("description"))
            for name, item in zip(names, items, strict=True)
        ]

    @property
    def custom_ids(self):
        return [part["custom_id"] for part in self.parts if "custom_id" in part]

    @property
    def loading(self):
        return bool(self.payload.get("flags", 0) & LOADING)

    def enabled(self, kinds):
        return [part for part in self.parts if part["type"] in kinds and not part.get("disabled")]

    def copy(self):
        """The message as it is now, on a screen that will not refresh."""
        return copy.copy(self)

    def delete(self):
        self.deleted = self.discord.messages[self.id].deleted = True

    def edit(self, changes, uploads):
        """Apply an edit, unless it breaks a limit. Returns the breaches."""
        old = self.payload.get("flags", 0)
        flags = (changes.get("flags") or 0) & ~EPHEMERAL | old & (EPHEMERAL | V2)
        body = {**self.payload, "allowed_mentions": None, **changes, "flags": flags}
        files = self.files
        if "attachments" in changes:
            # New files are numbered from 0. `attachment://` finds an old one only if it is named.
            listed = {int(e["id"]): e.get("filename") for e in changes["attachments"] or ()}
            if listed.keys() - {*range(len(uploads)), *map(self.file_ids.get, files)}:
                raise Refused(400, 50035, "Attachment data not found", breach=False)
            files = {name: files[name] for name in files if listed.get(self.file_ids[name]) == name}
        files = files | uploads
        breaches = list(limits.check_message(body, files))
        if not breaches:
            self.payload, self.files = body, files
            self.file_ids = self.file_ids | {name: self.discord.new_id() for name in uploads}
            self.edits += 1
        return breaches

    def _mentioned(self):
        allowed, raw = self.payload.get("allowed_mentions"), self.raw
        if allowed is None:
            allowed = {"parse": ["users"] if self.exchange else ["users", "roles", "everyone"]}
        parse, pinged = allowed.get("parse", ()), set()
        if "everyone" in parse and re.search("@(everyone|here)", raw):
            pinged.add("everyone")
        for kind, pattern in (("users", r"<@!?(\d+)>"), ("roles", r"<@&(\d+)>")):
            listed = {int(each) for each in allowed.get(kind) or ()}
            for each in map(int, re.findall(pattern, raw)):
                if kind in parse or each in listed:
                    pinged.add(self.discord.mentionable.get(each, each))
        return pinged

    def to_json(self):
        origin = self.exchange and {
            "id": str(self.exchange.id),
            "type": self.exchange.kind,
            "user": self.exchange.member.user_json(),
        }
        components = copy.deepcopy(self.payload.get("components") or [])
        unused = {
            name: self.discord.attachment(File(name, content), self.file_ids[name])
            for name, content in self.files.items()
        }
        uploads = dict(unused)
        for holder, media in limits.media_in(list(walk(components))):
            if upload := uploads.get(name := media["url"].removeprefix("attachment://")):
                unused.pop(name, None)
                media.update(url=upload["url"], proxy_url=upload["url"], attachment_id=upload["id"])
                if "file" in holder:
                    holder.update(name=name, size=upload["size"])
        return {
            **({"interaction_metadata": origin} if origin else {}),
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "author": self.discord.bot_user,
            "type": 0,
            "content": self.payload.get("content") or "",
            "components": components,
            "embeds": self.payload.get("embeds") or [],
            "flags": self.payload.get("flags", 0),
            "attachments": list(unused.values()),  # only those that no component uses
            "timestamp": WHEN,
            "edited_timestamp": None,
            "tts": False,
            "pinned": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
        }


class Form:
    """An open modal. `fields` maps each custom_id to its component."""

    def __init__(self, body, source):
        self.payload = body
        self.source = source
        self.title = body["title"]
        self.custom_id = body["custom_id"]
        parts = list(walk(body["components"]))
        self.fields = {part["custom_id"]: part for part in parts if "custom_id" in part}
        self.labels = [part["label"] for part in parts if part["type"] == LABEL]
        self.text = as_read("\n".join(part["content"] for part in parts if part["type"] == TEXT))

    def __repr__(self):
        return f"<form {self.title!r} fields={list(self.fields)}>"

    def options(self, field):
        return [option["label"] for option in self.fields[field]["options"]]
