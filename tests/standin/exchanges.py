"""One interaction, from its delivery to its last follow-up, and the rules for answering it."""

import asyncio
import time

from tests.standin import limits
from tests.standin.faults import Refused
from tests.standin.limits import EPHEMERAL, LOADING
from tests.standin.messages import Form

COMMAND, CLICK, AUTOCOMPLETE, SUBMIT = 2, 3, 4, 5
MESSAGE, DEFER, DEFER_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9


class NoAnswer(AssertionError):
    """The bot let the deadline pass."""


class Exchange:
    def __init__(self, member, kind, data, source=None):
        self.discord, self.member, self.channel = member.discord, member, member.channel
        self.kind, self.data, self.source = kind, data, source
        self.id = self.discord.new_id()
        self.token = f"interaction-token-{self.id}"
        self.delivered_at = None
        self.response = None  # the callback's type
        self.waited = None  # seconds until the callback
        self.original = self.form = None
        self.choices, self.messages = [], []
        self.followups = 0
        self.disturbed = False  # a fault or a second delivery excuses a late or second callback
        self.expired = False  # set it to let the token's 15 minutes pass
        self.answered = asyncio.Event()
        self.continued = asyncio.Event()  # something followed the callback

    def __repr__(self):
        return f"{self.member.name}'s {self.data.get('name') or self.data['custom_id']!r}"

    async def play(self):
        """Deliver it and return what answers it: None if an injected fault lost the reply."""
        discord = self.discord
        discord.exchanges[self.token] = discord.last = self
        discord.inputs += self.kind != AUTOCOMPLETE
        self.deliver()
        if discord.faults.take("twice"):
            self.deliver()
            await discord.gateway.received()
        try:
            await asyncio.wait_for(self.answered.wait(), discord.deadline)
        except TimeoutError:
            if not self.disturbed and not self.answered.is_set():
                discord.breaches.append(f"{self} was not acknowledged in {discord.deadline} s")
                raise NoAnswer(discord.breaches) from None
        await discord.settled()
        if self.response in (DEFER, DEFER_UPDATE) and discord.settled == discord.wait_for_quiet:
            # Silence from another process may only mean that it is still at work.
            await asyncio.wait_for(self.continued.wait(), discord.patience)
            await discord.wait_for_quiet(1)
        if self.response == DEFER and discord.settled == discord.wait_for_nothing:
            await asyncio.wait_for(self.continued.wait(), discord.patience)
        if any(each.loading and not each.deleted for each in self.messages) and not self.disturbed:
            discord.breaches.append(f"{self} was deferred and left thinking")
        return self.answer

    @property
    def answer(self):
        standing = (each for each in self.messages if not each.deleted)
        return self.form or next(standing, self.original)

    def deliver(self):
        self.disturbed |= self.delivered_at is not None
        self.delivered_at = time.monotonic()
        if self.channel.archived:
            self.channel.change(archived=False)
        server = self.channel.server
        heard = self.discord.gateway.dispatch(
            "INTERACTION_CREATE", self.to_json(), server.id if server else 0
        )
        assert heard, f"no shard is connected to hear {self}"

    async def deliver_again(self):
        self.deliver()
        await self.discord.gateway.received()
        await self.discord.settled()
        return self.answer

    def respond(self, kind, body, files):
        uploading = sum(map(len, files.values())) / self.discord.bytes_a_second
        waited = time.monotonic() - self.delivered_at + uploading
        if self.response is not None:
            raise Refused(400, 40060, f"{self} was acknowledged twice", breach=not self.disturbed)
        if waited > self.discord.deadline:
            raise Refused(404, 10062, f"{self} was acknowledged late", breach=not self.disturbed)
        if kind not in self._responses():
            raise Refused(400, 50035, f"{self} cannot be answered with a callback of type {kind}")
        if kind == MESSAGE:
            self.original = self._send(body, files)
        elif kind == DEFER:
            if body.get("flags", 0) & ~EPHEMERAL:
                raise Refused(400, 50035, "a deferral takes no flag but ephemeral")
            self.original = self._send({"flags": body.get("flags", 0) | LOADING}, {})
        elif kind in (DEFER_UPDATE, UPDATE):
            self.original = self.discord.messages[self.source.id]
            if kind == UPDATE:
                Refused.if_any(self.original.edit(body, files))
        elif kind == CHOICES:
            Refused.if_any(limits.check_choices(body["choices"]))
            self.choices = body["choices"]
        else:
            Refused.if_any(limits.check_modal(body))
            first = self.discord.forms.setdefault((self.member.id, body["custom_id"]), body)
            self.form = Form(first, self.source)
        self.response, self.waited = kind, waited
        self.answered.set()

    def follow_up(self, body, files):
        self.check_token()
        if self.response == DEFER and self.original.loading and not self.original.deleted:
            if bool(body.get("flags", 0) & EPHEMERAL) != self.original.private:
                self.discord.breaches.append(f"a follow-up to {self} took its defer's visibility")
            Refused.if_any(self.original.edit(body, files))
            return self.original
        if self.followups >= 5 and not self.channel.is_installed:
            raise Refused(400, 40094, f"{self} has more than 5 follow-ups on a user install")
        self.followups += 1
        return self._send(body, files)

    def find(self, message_id):
        """The message that this interaction's token reaches under that id."""
        self.check_token()
        reached = {str(each.id): each for each in (self.original, *self.messages) if each}
        message = self.original if message_id == "@original" else reached.get(message_id)
        if message is None or message.deleted:
            raise Refused(404, 10008, f"{self} has no message {message_id}", breach=not message)
        return message

    def check_token(self):
        if self.expired:
            raise Refused(401, 50027, "Invalid Webhook Token", breach=False)
        if self.response is None:
            reason = f"{self} was followed up before it was acknowledged"
            raise Refused(404, 10015, reason, breach=not self.disturbed)

    def _responses(self):
        if self.kind == AUTOCOMPLETE:
            return {CHOICES}
        updates = {DEFER_UPDATE, UPDATE} if self.source else set()
        return {MESSAGE, DEFER} | updates | (set() if self.kind == SUBMIT else {MODAL})

    def _send(self, body, files):
        self.messages.append(self.discord.post(self.channel, body, files, self))
        return self.messages[-1]

    def to_json(self):
        member, channel, server = self.member, self.channel, self.channel.server
        installed = {"0": str(server.id if server else 0)}
        body = {
            "id": str(self.id),
            "application_id": str(self.discord.application_id),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": self.data,
            "channel_id": str(channel.id),
            "context": member.context,
            "authorizing_integration_owners": (
                installed if channel.is_installed else {"1": str(member.id)}
            ),
            "app_permissions": str(channel.bot_permissions),
            "attachment_size_limit": self.discord.upload_limits.get(member.id, limits.FILE_SIZE),
            "locale": member.locale,
            "entitlements": [],
        }
        if stated := channel.in_interaction():
            body["channel"] = stated
        if self.source:
            body["message"] = self.source.to_json()
        if server is None:
            return body | {"user": member.user_json()}
        guild = {"id": str(server.id), "locale": "en-GB", "features": []}
        return body | {"guild_id": str(server.id), "guild": guild, "member": member.member_json()}
