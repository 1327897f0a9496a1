"""What a player can do. Each action returns once the bot has finished with it."""

from tests.standin import limits, options
from tests.standin.exchanges import AUTOCOMPLETE, CLICK, COMMAND, SUBMIT, Exchange
from tests.standin.messages import WHEN, File, Message, choose

MANAGE_SERVER, EXTERNAL_APPS = 1 << 5, 1 << 50
MEMBERS_MAY = 1 << 10 | 1 << 11 | 1 << 31 | 1 << 38 | EXTERNAL_APPS


class Suggestion(str):
    """An autocomplete choice's name, with what choosing it would send as `value`."""

    def __new__(cls, choice):
        self = super().__new__(cls, choice["name"])
        self.value = choice["value"]
        return self


class Member:
    """A user in one channel. The same user elsewhere compares equal.

    A mistake that Discord's client would not allow, such as a missing option or a button that
    is not there, raises AssertionError. Write `class_=` for an option named after a keyword.
    """

    def __init__(self, channel, user_id, name, manager=False, roles=()):
        self.discord, self.channel = channel.discord, channel
        self.id, self.name, self.manager, self.roles = user_id, name, manager, list(roles)
        self.mention = f"<@{user_id}>"

    @property
    def locale(self):
        return self.discord.locales.get(self.id, "en-GB")

    @locale.setter
    def locale(self, locale):
        self.discord.locales[self.id] = locale

    def __repr__(self):
        return f"<{self.name} in {self.channel.name}>"

    def __eq__(self, other):
        return isinstance(other, Member) and other.id == self.id

    def __hash__(self):
        return hash(self.id)

    def at(self, channel):
        known = channel.server.members.get(self.id) if channel.server else None
        standing = (known.manager, known.roles) if known else ()
        return Member(channel, self.id, self.name, *standing)

    def dm(self):
        """This user in their DM with the bot."""
        return self.discord.mentionable[self.id]

    @property
    def seen(self):
        """The public messages in this channel and this user's private ones, in order."""
        return [each for each in self.channel.history if not each.deleted and self._sees(each)]

    async def run(self, line, /, *, unchecked=False, **values):
        path, rest = options.find(self.discord.commands, line)
        values = options.parse(path, rest) | _named(values)
        if not unchecked:
            options.check(path, values)
            self._check_offered(path[0])
        self.discord.used.add("/" + " ".join(level["name"] for level in path))
        resolved = {}
        data = options.encode(path, values, self._resolver(resolved))
        return await Exchange(self, COMMAND, data | {"resolved": resolved}).play()

    async def right_click(self, member, name):
        """Use an entry under Apps in a member's menu."""
        (command,) = [e for e in self.discord.commands if (e["name"], e["type"]) == (name, 2)]
        self._check_offered(command)
        resolved = {}
        data = {"id": command["id"], "name": name, "type": 2, "resolved": resolved}
        data["target_id"] = self._resolver(resolved)(member)
        return await Exchange(self, COMMAND, data).play()

    async def complete(self, line, option, typed="", /, **values):
        path, rest = options.find(self.discord.commands, line)
        assert options.declared(path)[option].get("autocomplete"), f"{option} has no autocomplete"
        values = options.parse(path, rest) | _named(values) | {option: typed}
        data = options.encode(path, values, self._resolver({}), focused=option)
        exchange = Exchange(self, AUTOCOMPLETE, data)
        await exchange.play()
        return [Suggestion(choice) for choice in exchange.choices]

    async def press(self, message, label):
        button = choose(label, self._on(message, {limits.BUTTON}))
        return await self._click(message, button["type"], button["custom_id"])

    async def pick(self, message, *wanted, menu=None):
        """Pick labels, members, roles or channels. `menu` counts the message's menus from 0."""
        menus = self._on(message, limits.SELECTS)
        if menu is not None:
            chosen = menus[menu]
        elif wanted and isinstance(wanted[0], str):
            every = [o | {"menu": each} for each in menus for o in each.get("options", ())]
            chosen = choose(wanted[0], every)["menu"]
        else:
            (chosen,) = [each for each in menus if not wanted or "options" not in each]
        least, most = chosen.get("min_values", 1), chosen.get("max_values", 1)
        assert least <= len(wanted) <= most, f"the menu takes {least} to {most} values"
        resolved = {}
        values = options.picked(chosen, wanted, self._resolver(resolved))
        # A menu shows its pick until its message is edited, and sends only a change of pick.
        shown, held = self.discord.messages[message.id], (self.id, chosen["custom_id"])
        edits = shown.edits
        assert shown.picks.get(held) != (edits, values), f"{wanted} is still picked on {message!r}"
        answer = await self._click(
            message, chosen["type"], chosen["custom_id"], values=values, resolved=resolved
        )
        shown.picks[held] = edits, values
        return answer

    async def forge(self, custom_id, values=(), message=None):
        """Send a click that no button offered. Without a message, it comes from a private one."""
        if message is None:
            text = {"type": limits.TEXT, "content": "A forged click"}
            body = {"components": [text], "flags": limits.EPHEMERAL | limits.V2}
            message = Message(self.channel, body, {})
            self.discord.messages[message.id] = message
        if values:
            return await self._click(message, limits.SELECT, custom_id, values=list(values))
        return await self._click(message, limits.BUTTON, custom_id)

    async def submit(self, form, /, *, unchecked=False, **values):
        values, resolved = _named(values), {}
        assert values.keys() <= form.fields.keys(), f"the form's fields are {list(form.fields)}"
        parts = [
            options.fill(part, values, self._resolver(resolved), not unchecked)
            for part in form.payload["components"]
        ]
        self.discord.used.add(form.custom_id)
        data = {"custom_id": form.custom_id, "components": parts, "resolved": resolved}
        return await Exchange(self._beside(form.source), SUBMIT, data, form.source).play()

    async def _click(self, message, kind, custom_id, **more):
        self.discord.used.add(custom_id)
        data = {"component_type": kind, "custom_id": custom_id, **more}
        return await Exchange(self._beside(message), CLICK, data, message).play()

    def _beside(self, message):
        """A click comes from the message's channel, if that is in this member's server."""
        if message and self.channel.server and message.channel.server is self.channel.server:
            return Member(message.channel, self.id, self.name, self.manager, self.roles)
        return self

    def _sees(self, message):
        return not message.private or not message.exchange or message.exchange.member == self

    def _on(self, message, kinds):
        assert isinstance(message, Message), f"{message!r} is not a message"
        assert self._sees(message) and not message.deleted, f"{self.name} cannot see {message!r}"
        assert message.enabled(kinds), f"there is nothing of that kind on {message!r}"
        return message.enabled(kinds)

    def _check_offered(self, command):
        name = command["name"]
        assert self.context in (command.get("contexts") or (0, 1)), f"/{name} is not offered here"
        installs = command.get("integration_types") or (0,)
        assert self.channel.is_installed or 1 in installs, f"/{name} is not user-installable"
        needed = int(command.get("default_member_permissions") or 0)
        assert self.context or not needed & ~self.permissions, f"/{name} is hidden from {self}"

    def _resolver(self, resolved):
        def resolve(thing):
            if isinstance(thing, File):
                kind, body = "attachments", self.discord.attachment(thing, self.discord.new_id())
            elif isinstance(thing, Member):
                kind, body = "users", thing.user_json()
                if self.channel.server and thing.id in self.channel.server.members:
                    member = thing.at(self.channel).member_json()
                    resolved.setdefault("members", {})[body["id"]] = member
            else:
                kind, body = "channels" if hasattr(thing, "history") else "roles", thing.to_json()
            resolved.setdefault(kind, {})[body["id"]] = body
            return body["id"]

        return resolve

    @property
    def context(self):
        """0 in a server, 1 in the DM with the bot, 2 in any other DM."""
        return 0 if self.channel.server else 1 if self.channel.bot_is_here else 2

    @property
    def permissions(self):
        denied = 0 if self.channel.external_apps else EXTERNAL_APPS
        return MEMBERS_MAY & ~denied | (MANAGE_SERVER if self.manager else 0)

    def user_json(self):
        names = {"username": f"user{self.id}", "global_name": self.name, "discriminator": "0"}
        return {"id": str(self.id), "avatar": None, **names}

    def member_json(self):
        return {
            "user": self.user_json(),
            "roles": [str(role.id) for role in self.roles],
            "permissions": str(self.permissions),
            "joined_at": WHEN,
            "flags": 0,
        }


def _named(values):
    return {
        name.removesuffix("_"): value.value if isinstance(value, Suggestion) else value
        for name, value in values.items()
    }
