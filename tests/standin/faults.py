"""Discord's refusals, and the troubles that a test has ordered for coming requests."""

import asyncio
from dataclasses import dataclass, field

# A request is of one or two of these kinds. "edit" is any edit, by token or by channel;
# "channel" is any channel route; "update" is a callback that edits its message.
KINDS = {"login", "register", "callback", "update", "followup", "edit", "delete", "fetch"}
KINDS |= {"channel", "post", "download", "server", "twice", "gateway", "emojis", "upload"}


class Refused(Exception):
    """An error reply. It is a breach unless a careful bot could not have avoided it."""

    def __init__(self, status, code, reason, breach=True, fields=None):
        super().__init__(reason)
        self.status, self.code, self.reason, self.breach = status, code, reason, breach
        self.fields = fields or {}  # for 50035: each faulty field's dotted path, and its reason

    def to_json(self):
        body = {"code": self.code, "message": self.reason}
        for path, reason in self.fields.items():
            node = body.setdefault("errors", {})
            for key in path.split("."):
                node = node.setdefault(key, {})
            node["_errors"] = [{"code": "INVALID", "message": reason}]
        return body | ({"retry_after": 0.05, "global": False} if self.status == 429 else {})

    @classmethod
    def if_any(cls, breaches):
        if reason := "; ".join(breaches):
            raise cls(400, 50035, reason)


@dataclass
class Fault:
    kind: str
    error: Refused | None = None
    applied: bool = False  # the request takes effect although it is answered with the error
    seconds: float = 0
    arrived: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event | None = None

    def release(self):
        self.released.set()

    async def wait(self):
        self.arrived.set()
        await asyncio.sleep(self.seconds)
        if self.released:
            await self.released.wait()


class Faults:
    def __init__(self):
        self.waiting = []
        self.taken = []

    def add(self, fault):
        assert fault.kind in KINDS, f"{fault.kind!r} is not one of {sorted(KINDS)}"
        self.waiting.append(fault)
        return fault

    def take(self, *kinds):
        for index, fault in enumerate(self.waiting):
            if fault.kind in kinds:
                self.taken.append(self.waiting.pop(index))
                return fault
        return None

    def release_all(self):
        for fault in self.taken:
            if fault.released:
                fault.release()
