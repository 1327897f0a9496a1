"""Servers, channels, threads and roles."""

from tests.standin.members import Member
from tests.standin.messages import WHEN

TEXT_CHANNEL, DM, VOICE, GROUP_DM, THREAD, PRIVATE_THREAD, FORUM = 0, 1, 2, 3, 11, 12, 15
VIEW, SEND, ATTACH, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 15, 1 << 38
EVERYDAY = VIEW | SEND | SEND_IN_THREADS | ATTACH | 1 << 14 | 1 << 16 | 1 << 31 | 1 << 50


class Channel:
    """A channel, thread or DM. A thread is also bound by its parent's `bot_may_…` switches."""

    def __init__(self, discord, name, kind=TEXT_CHANNEL, server=None, parent=None):
        self.discord, self.name, self.kind = discord, name, kind
        self.server, self.parent = server, parent
        self.id = discord.new_id()
        self.bot_may_post = self.bot_may_see = self.bot_may_attach = True
        self.external_apps = True  # whether members have Use External Apps
        self.bot_is_invited = kind != PRIVATE_THREAD
        self.archived = self.locked = False
        # The only fields that interactions state, if not all. Discord promises ("id", "type").
        self.stated = None
        self.history = []
        discord.channels[self.id] = self

    def __repr__(self):
        return f"<#{self.name}>"

    @property
    def messages(self):
        return [each for each in self.history if not each.private and not each.deleted]

    @property
    def last(self):
        return self.messages[-1]

    def thread(self, name="thread", *, private=False):
        kind = PRIVATE_THREAD if private else THREAD
        return self.server.add(Channel(self.discord, name, kind, self.server, self))

    def invite_bot(self):
        self.bot_is_invited = True
        self.server.tell("THREAD_CREATE", self.to_json())

    def remove_bot(self):
        self.bot_is_invited = False
        change = {"id": str(self.id), "guild_id": str(self.server.id), "member_count": 1}
        removed = {"removed_member_ids": [str(self.discord.application_id)]}
        self.server.tell("THREAD_MEMBERS_UPDATE", change | removed)

    def change(self, **state):
        """Set `archived` or `locked`. A new message or an interaction unarchives a thread."""
        vars(self).update(state)
        if self.bot_is_invited:
            self.server.tell("THREAD_UPDATE", self.to_json())

    @property
    def bot_is_here(self):
        return self.server.has_bot if self.server else self.kind == DM

    @property
    def is_installed(self):
        """Whether the app is here by more than a user's own install."""
        return self.bot_is_here or bool(self.server and self.server.has_commands)

    @property
    def forces_private(self):
        return not (self.is_installed or self.external_apps)

    @property
    def bot_permissions(self):
        """As an interaction states them, which is no proof of being in the server or thread."""
        bits = self.parent.bot_permissions if self.parent else EVERYDAY
        if not (self.is_installed and self.bot_may_see):
            bits &= ~(VIEW | SEND | SEND_IN_THREADS)
        if not self.bot_may_attach:
            bits &= ~ATTACH
        return bits if self.bot_may_post else bits & ~(SEND | SEND_IN_THREADS)

    def in_interaction(self):
        """A partial channel. That of a voice channel's chat has no bitrate."""
        body = {k: v for k, v in self.to_json().items() if k not in ("bitrate", "user_limit")}
        return body if self.stated is None else {key: body[key] for key in self.stated}

    def to_json(self):
        body = {"id": str(self.id), "type": self.kind, "name": self.name}
        if self.kind == VOICE:
            body |= {"bitrate": 64_000, "user_limit": 0}
        if self.server is None:
            return body | {"recipients": [], "owner_id": "1", "icon": None}
        body |= {"guild_id": str(self.server.id), "permissions": str(EVERYDAY)}
        if self.parent is None:
            denied = {"id": str(self.discord.application_id), "type": 1, "allow": "0"}
            denied["deny"] = str(EVERYDAY & ~self.bot_permissions)
            return body | {"position": 0, "parent_id": None, "permission_overwrites": [denied]}
        if self.kind == PRIVATE_THREAD and self.bot_is_invited:
            body["member"] = {"join_timestamp": WHEN, "flags": 0}
        return body | {
            "parent_id": str(self.parent.id),
            "owner_id": "1",
            "message_count": 0,
            "member_count": 1,
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 1440,
                "archive_timestamp": WHEN,
            },
        }


class Role:
    def __init__(self, role_id, name, permissions=0):
        self.id, self.name, self.permissions = role_id, name, permissions
        self.mention = f"<@&{role_id}>"

    def to_json(self):
        return {"id": str(self.id), "name": self.name, "permissions": str(self.permissions)}


class Server:
    """A guild. Without the bot, its members reach the app as a user install."""

    def __init__(self, discord, server_id, name, has_bot):
        self.discord, self.id, self.name, self.has_bot = discord, server_id, name, has_bot
        self.has_commands = False  # true for a server install that lacks the bot scope
        self.uploads_limited = False  # Discord refuses every file sent here
        self.available = True
        self.in_ready = True  # false leaves it out of READY, though the bot was never removed
        self.roles = [Role(server_id, "@everyone", EVERYDAY)]
        self.general = Channel(discord, "general", server=self)
        self.channels = [self.general]
        self.members = {}

    def member(self, who, *, manager=False, roles=()):
        """A new user by name, or a user from elsewhere, acting in `general`."""
        user = self.discord.user(who) if isinstance(who, str) else who
        self.members[user.id] = Member(self.general, user.id, user.name, manager, roles)
        return self.members[user.id]

    def channel(self, name, kind=TEXT_CHANNEL):
        return self.add(Channel(self.discord, name, kind, self))

    def forum_post(self, name="post"):
        return self.add(Channel(self.discord, "forum", FORUM, self)).thread(name)

    def role(self, name):
        role = Role(self.discord.new_id(), name)
        self.roles.append(role)
        self.discord.mentionable[role.id] = role
        self.tell("GUILD_ROLE_CREATE", {"guild_id": str(self.id), "role": role.to_json()})
        return role

    def add(self, channel):
        self.channels.append(channel)
        if channel.bot_is_invited:
            self.tell("THREAD_CREATE" if channel.parent else "CHANNEL_CREATE", channel.to_json())
        return channel

    def add_bot(self):
        self.has_bot = True
        self.tell("GUILD_CREATE", self.to_json())

    def remove_bot(self):
        self.tell("GUILD_DELETE", {"id": str(self.id)})
        self.has_bot = False

    def begin_outage(self):
        self.available = False
        self.tell("GUILD_DELETE", {"id": str(self.id), "unavailable": True})

    def end_outage(self):
        self.available = True
        self.tell("GUILD_CREATE", self.to_json() | {"unavailable": False})

    def tell(self, event, body):
        if self.has_bot:
            self.discord.gateway.dispatch(event, body, self.id)

    def to_json(self):
        bot = {"user": self.discord.bot_user, "roles": [], "joined_at": WHEN, "flags": 0}
        threads = (each for each in self.channels if each.parent and each.bot_is_invited)
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": "1",
            "member_count": len(self.members) + 1,
            "members": [bot],
            "roles": [role.to_json() for role in self.roles],
            "channels": [each.to_json() for each in self.channels if not each.parent],
            "threads": [each.to_json() for each in threads if not each.archived],
        }
