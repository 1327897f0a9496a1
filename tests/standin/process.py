"""Rushlight as a process of its own, pointed at a stand-in."""

import asyncio
import os
import signal
import sys
import tempfile
from pathlib import Path

LAUNCH = Path(__file__).with_name("launch.py")
ROOT = LAUNCH.parents[2]
SETTINGS = {"DISCORD_TOKEN", "DATABASE_URL", "SHARD_COUNT", "SHARD_IDS", "LOG_LEVEL", "RATE_LIMIT"}
SETTINGS |= {"BACKUPS_KEPT", "OFFLINE_SECONDS"}


class BotProcess:
    """`async with BotProcess(discord, folder, RATE_LIMIT="0") as bot:` connects, then kills.

    It runs in `folder`, on `folder/rushlight.db` unless told otherwise. A setting of None is
    left unset. With `python`, it runs what that interpreter has installed, not this checkout.
    """

    def __init__(self, discord, folder, *, python=None, launcher=LAUNCH, prefix=(), **settings):
        self.discord, self.folder = discord, Path(folder)
        self.command = [*prefix, str(python or sys.executable), "-P", str(launcher), discord.url]
        self.database = self.folder / "rushlight.db"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in SETTINGS and not name.lower().endswith("_proxy")
        }
        ours = {
            "DISCORD_TOKEN": discord.token,
            "DATABASE_URL": f"sqlite:///{self.database}",
            "XDG_DATA_HOME": str(self.folder),
            "PYTHONPATH": None if python else str(ROOT),
        }
        merged = inherited | ours | settings
        self.environment = {name: str(value) for name, value in merged.items() if value is not None}
        self.process = self._log = None
        self._output = ""

    async def spawn(self, *arguments):
        """Start it (`run`, unless other arguments are given) without waiting for anything."""
        self._log = tempfile.NamedTemporaryFile(delete=False)  # noqa: SIM115
        self.process = await asyncio.create_subprocess_exec(
            *self.command,
            *map(str, arguments or ["run"]),
            cwd=self.folder,
            env=self.environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
        )
        return self

    async def start(self):
        """Start it and wait until it has identified to the gateway."""
        gateway = self.discord.gateway
        before = gateway.identifies
        await self.spawn()
        ready = asyncio.create_task(gateway.until(lambda: gateway.identifies > before))
        ended = asyncio.create_task(self.process.wait())
        await asyncio.wait([ready, ended], return_when=asyncio.FIRST_COMPLETED)
        ready.cancel()
        ended.cancel()
        if gateway.identifies == before:
            await self.kill()
            raise AssertionError(f"The bot did not connect:\n{self.output}")
        await gateway.received()
        return self

    @property
    def output(self):
        """All that its latest run has written to stdout and stderr."""
        if self._log:
            self._output = Path(self._log.name).read_text(encoding="utf-8", errors="replace")
        return self._output

    async def wait(self):
        """Wait for it to end, and return its exit status."""
        try:
            return await asyncio.wait_for(self.process.wait(), self.discord.patience)
        finally:
            if self.process.returncode is None:
                self.process.kill()
            if self._log:
                self._output, log, self._log = self.output, self._log, None
                log.close()
                Path(log.name).unlink()

    async def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return await self.wait()

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        return await self.wait()

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *error):
        await self.kill()
