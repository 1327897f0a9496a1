"""The gateway: sessions, shards, and resuming with replay."""

import asyncio
import contextlib
import json

from aiohttp import WSMsgType, web

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
GUILDS = 1
PRIVILEGED = 1 << 1 | 1 << 8 | 1 << 15


class Link:
    """One WebSocket. Frames go through a queue, so that plain functions can send, in order."""

    def __init__(self, socket):
        self.socket = socket
        self.outbox = asyncio.Queue()
        self.pongs = []

    def send(self, op, body=None):
        self.outbox.put_nowait(json.dumps({"op": op, "d": body}))

    async def write(self):
        with contextlib.suppress(ConnectionError):
            while True:
                frame = await self.outbox.get()
                await (self.socket.send_str(frame) if frame else self.socket.ping())

    async def received(self):
        # The client reads frames in order, so a pong proves that it has read all before it.
        self.pongs.append(pong := asyncio.Event())
        self.outbox.put_nowait(None)
        await pong.wait()


class Session:
    def __init__(self, link, shard, shards):
        self.link, self.shard, self.shards = link, shard, shards
        self.frames = []

    def covers(self, server_id):
        return (server_id >> 22) % self.shards == self.shard

    def dispatch(self, event, body):
        frame = json.dumps({"op": DISPATCH, "t": event, "s": len(self.frames) + 1, "d": body})
        self.frames.append(frame)
        if self.link:
            self.link.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, discord):
        self.discord = discord
        self.sessions = {}
        self.links = set()
        self.identifies = self.resumes = 0
        self.refusal = None  # a close code with which to answer every IDENTIFY
        self.down = False  # no socket can be opened
        self.ignored = set()  # shards whose IDENTIFY gets no answer
        self.changed = asyncio.Event()

    @property
    def live(self):
        return [session for session in self.sessions.values() if session.link]

    def dispatch(self, event, body, server_id):
        """Send to the server's shard, or keep for it to resume. Says whether there is one."""
        hearers = [session for session in self.sessions.values() if session.covers(server_id)]
        if event == "INTERACTION_CREATE" or (self.discord.intents or 0) & GUILDS:
            for session in hearers:
                session.dispatch(event, body)
        return bool(hearers)

    async def received(self):
        """Return when every connected shard has read everything sent so far."""
        async with asyncio.timeout(self.discord.patience):
            await asyncio.gather(*(session.link.received() for session in self.live))

    async def until(self, condition):
        async with asyncio.timeout(self.discord.patience):
            while not condition():
                self.changed.clear()
                await self.changed.wait()

    async def drop(self, code=4000, resumable=True):
        links = list(self.links)
        for session in self.live:
            session.link = None
        if not resumable:
            self.sessions.clear()
        await asyncio.gather(*(link.socket.close(code=code) for link in links))

    async def serve(self, request):
        if self.down:
            return web.Response(status=503)
        if fault := self.discord.faults.take("gateway"):
            await fault.wait()
        socket = web.WebSocketResponse(autoping=False, compress=False, timeout=1)
        await socket.prepare(request)
        self.links.add(link := Link(socket))
        writer = asyncio.create_task(link.write())
        link.send(HELLO, {"heartbeat_interval": 41250})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.PONG:
                    link.pongs.pop(0).set()
                elif frame.type is WSMsgType.TEXT:
                    await self._hear(link, **json.loads(frame.data))
                    self.changed.set()
        finally:
            writer.cancel()
            self.links.discard(link)
            for pong in link.pongs:
                pong.set()
            for session in self.live:
                if session.link is link:
                    session.link = None
            self.changed.set()
        return socket

    async def _hear(self, link, op, d):
        if op == HEARTBEAT:
            link.send(ACK)
        elif op in (IDENTIFY, RESUME) and d["token"] != self.discord.accepted_token:
            await link.socket.close(code=4004)
        elif op == IDENTIFY:
            self.discord.intents = d["intents"]
            if d["intents"] & PRIVILEGED:
                self.discord.breaches.append("the bot asked for a privileged intent")
                await link.socket.close(code=4014)
            elif self.refusal:
                await link.socket.close(code=self.refusal)
            elif d.get("shard", (0, 1))[0] not in self.ignored:
                self._identify(link, *d.get("shard", (0, 1)))
        elif op == RESUME and (session := self.sessions.get(d["session_id"])):
            self.resumes += 1
            session.link = link
            for frame in session.frames[d["seq"] :]:
                link.outbox.put_nowait(frame)
            session.dispatch("RESUMED", {})
        elif op == RESUME:
            link.send(INVALID_SESSION, False)

    def _identify(self, link, shard, shards):
        discord = self.discord
        self.identifies += 1
        self.sessions = {
            key: old
            for key, old in self.sessions.items()
            if old.link or (old.shards == shards and old.shard != shard)
        }
        key = f"session-{self.identifies}"
        session = self.sessions[key] = Session(link, shard, shards)
        servers = [s for s in discord.servers if s.has_bot and s.in_ready and session.covers(s.id)]
        ready = {
            "v": 10,
            "user": discord.bot_user,
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
            "session_id": key,
            "resume_gateway_url": discord.gateway_url,
            "shard": [shard, shards],
            "application": {"id": str(discord.application_id), "flags": 0},
        }
        session.dispatch("READY", ready)
        for server in servers:
            if server.available and discord.intents & GUILDS:
                session.dispatch("GUILD_CREATE", server.to_json() | {"unavailable": False})
