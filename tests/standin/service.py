"""The stand-in itself: its state, its socket, and the switches that a test throws."""

import asyncio
import time
from urllib.parse import quote

from aiohttp import web

from tests.standin import launch, limits, rest
from tests.standin.faults import Fault, Faults, Refused
from tests.standin.gateway import Gateway
from tests.standin.members import Member
from tests.standin.messages import Message
from tests.standin.places import DM, GROUP_DM, Channel, Server

DISCORD_EPOCH = 1_420_070_400_000


class StandIn:
    def __init__(self):
        self._last_id = 0
        self.application_id = self.new_id()
        self.bot_user = {"id": str(self.application_id), "username": "Rushlight", "bot": True}
        self.bot_user |= {"discriminator": "0", "avatar": None}
        self.token = self.accepted_token = "stand-in.token.not-a-real-one"
        self.installs = {0, 1}  # what the developer portal allows: 0 servers, 1 users
        # The portal's other settings: each install's defaults, and fields of the application.
        self.install_defaults = {
            0: {"scopes": ["applications.commands"], "permissions": "0"},
            1: {"scopes": ["applications.commands"], "permissions": "0"},
        }
        self.application = {}
        self.logins_left = 1000
        self.locales = {}  # by user
        self.unplugged = False
        self.upload_limits = {}  # by user id, for those whom Nitro allows larger files
        self.shards = 1  # the count that Discord recommends
        self.deadline = 3.0
        self.bytes_a_second = 125_000  # the host's line: a first response's files count against it
        self.patience = 60.0  # how long any other wait may last before the test fails
        self.settled = self.wait_for_quiet

        self.breaches = []
        self.commands = []
        # The application's own, by name: at first, as after an earlier run. Uploads are kept too.
        self.emojis = {f"d6_{face}": self.new_id() for face in range(1, 7)}
        self.emoji_images = {}
        self.intents = None
        self.inputs = 0
        self.used = set()  # names such as "/item add", and custom_ids
        self.requests = []  # (method, path)
        self.uploaded = []  # the names of the files in those requests
        self.last = None  # the latest Exchange

        self.servers = []
        self.channels, self.messages, self.exchanges = {}, {}, {}
        self.forms = {}  # by user and custom_id: what a phone first saw, and shows ever after
        self.mentionable, self.uploads = {}, {}
        self.gateway, self.faults = Gateway(self), Faults()
        self.busy, self.active_at = 0, 0.0

    async def start(self):
        server = web.Server(self.serve, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.url, self.gateway_url = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}/gateway"
        return self

    async def serve(self, request):
        if self.unplugged:
            request.transport.abort()
            return web.Response()
        return await rest.serve(self, request)

    async def stop(self):
        self.faults.release_all()
        await self.gateway.drop(1001)
        await self._runner.cleanup()

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *error):
        await self.stop()

    def point_here(self):
        """Send this process's discord.py here."""
        launch.point_at(self.url)

    async def connected(self, shards=1):
        """Wait for this many shards to be connected and to have read all that was sent."""
        await self.gateway.until(lambda: len(self.gateway.live) >= shards)
        await self.gateway.received()

    async def wait_for_quiet(self, seconds=0.15):
        """Wait until the bot has made no request for a while."""
        began = time.monotonic()
        async with asyncio.timeout(self.patience):
            while True:
                await asyncio.sleep(seconds / 3)
                if not self.busy and time.monotonic() - max(began, self.active_at) >= seconds:
                    return

    async def wait_for_nothing(self):
        """For `settled`, in a test that keeps the bot too busy ever to be quiet."""

    # People and places

    def server(self, name="Server", *, bot=True, shard=None):
        """A new server. `bot=False` makes it a user install's; `shard=(1, 2)` is shard 1 of 2."""
        server_id = self.new_id()
        if shard:
            server_id += (shard[0] - (server_id >> 22)) % shard[1] << 22
            self._last_id = server_id
        server = Server(self, server_id, name, has_bot=False)
        self.servers.append(server)
        if bot:
            server.add_bot()
        return server

    def user(self, name):
        """A new user, in their DM with the bot."""
        user = Member(Channel(self, f"DM with {name}", DM), self.new_id(), name)
        self.mentionable[user.id] = user
        return user

    def group_dm(self):
        """A DM between users, which only a user install reaches: `ann.at(discord.group_dm())`."""
        return Channel(self, "group", GROUP_DM)

    # Faults. The kinds of request are listed in faults.KINDS; see also Server and Exchange.

    def fail(self, kind, status, code=0, times=1, *, applied=False, fields=None):
        """Answer the next requests of a kind with an error; if `applied`, after obeying them."""
        for _ in range(times):
            error = Refused(status, code, "An injected fault", breach=False, fields=fields)
            self.faults.add(Fault(kind, error, applied))

    def delay(self, kind, seconds):
        """Wait before applying the next request of a kind, so that later ones overtake it."""
        self.faults.add(Fault(kind, seconds=seconds))

    def hold(self, kind):
        """Hold the next request of a kind: `await held.arrived.wait()`, then `held.release()`."""
        return self.faults.add(Fault(kind, released=asyncio.Event()))

    def deliver_twice(self):
        """Send the next interaction twice at once. For later: `discord.last.deliver_again()`."""
        self.faults.add(Fault("twice"))

    async def drop_gateway(self, code=4000, *, resumable=True):
        """Close every shard's socket. What happens meanwhile is replayed when it resumes."""
        await self.gateway.drop(code, resumable)

    async def unplug(self):
        """Lose the network, and every session with it: each connection is cut unanswered."""
        self.unplugged = True
        await self.drop_gateway(resumable=False)

    def plug_in(self):
        self.unplugged = False

    def reject_token(self):
        self.accepted_token = None

    # For the other parts of the stand-in

    def new_id(self):
        now = int(time.time() * 1000) - DISCORD_EPOCH << 22
        self._last_id = max(self._last_id + 1, now)
        return self._last_id

    def post(self, channel, body, files, exchange=None):
        if not body.get("flags", 0) & limits.LOADING:
            Refused.if_any(limits.check_message(body, files))
        if channel.archived:
            channel.change(archived=False)
        if exchange and channel.forces_private:
            body = body | {"flags": body.get("flags", 0) | limits.EPHEMERAL}
        message = Message(channel, body, files, exchange)
        self.messages[message.id] = message
        channel.history.append(message)
        return message

    def attachment(self, file, attachment_id):
        self.uploads[attachment_id] = file.content
        name = quote(file.name, safe="")
        url = f"{self.url}/attachments/{attachment_id}/{name}?ex=0&is=0&hm=signed"
        size = len(file.content) if file.size is None else file.size
        about = {"id": str(attachment_id), "filename": file.name, "size": size}
        return about | {"url": url, "proxy_url": url}
