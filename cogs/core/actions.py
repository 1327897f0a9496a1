"""What buttons, menus and forms do. Their ids are `name:argument:...`, so they outlive restarts.

Posted buttons are stored data: once released, an action keeps its name and its arguments.
"""

import inspect
import re
import zlib
from collections.abc import Callable
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from cogs.core.cards import Reply
from cogs.core.context import Context
from cogs.core.fit import PAGE_MARK
from rules.language import tr
from rules.refusal import Refusal

P = ParamSpec("P")
R = TypeVar("R", bound=Reply, covariant=True)

ACTIONS: dict[str, "Action[..., Reply]"] = {}

_LONGEST = 92  # of Discord's 100, which leaves room for a page
_PATTERNS = {int: r"-?[0-9]{1,19}", bool: "[01]", str: r"[\w .-]*"}
_PAGE = re.compile(rf"(.*?)(?:{PAGE_MARK}(-?[0-9]{{1,6}}))?", re.DOTALL)


def gone() -> Refusal:
    """For a click whose record is no more, or never was this campaign's."""
    return Refusal(tr("That card is out of date; run its command again, or see \v/waiting."))


class ActionId(Generic[P]):
    """An action's name and arguments: all that is needed to post its button."""

    def __init__(self, name: str, signature: Callable[Concatenate[Context, P], object]) -> None:
        self.name = name
        parameters = list(inspect.signature(signature, eval_str=True).parameters.values())[1:]
        self.types: list[type] = [parameter.annotation for parameter in parameters]
        self.pattern = re.compile("".join(f":({_PATTERNS[each]})" for each in self.types))

    def to(self, *arguments: P.args, **_: P.kwargs) -> str:
        """The id for a control. It names records and steps, and never holds users' text."""
        values = (int(each) if isinstance(each, bool) else each for each in arguments)
        tail = "".join(f":{value}" for value in values)
        assert self.pattern.fullmatch(tail) and len(self.name + tail) <= _LONGEST
        return self.name + tail


class Action(ActionId[P], Generic[P, R]):
    def __init__(
        self, name: str, handler: Callable[Concatenate[Context, P], R], referee: bool
    ) -> None:
        super().__init__(name, handler)
        self.handler = handler
        self.referee = referee

    def __call__(self, ctx: Context, /, *arguments: P.args, **named: P.kwargs) -> R:
        return self.handler(ctx, *arguments, **named)

    def run(self, ctx: Context, tail: str) -> Reply:
        if self.referee:
            ctx.require_referee()
        if not (found := self.pattern.fullmatch(tail)):
            raise gone()
        pairs = zip(self.types, found.groups(), strict=True)
        arguments: list[Any] = [text if kind is str else kind(int(text)) for kind, text in pairs]
        if any(isinstance(each, int) and abs(each) >= 2**63 for each in arguments):
            raise gone()
        handler: Callable[..., Reply] = self.handler
        return handler(ctx, *arguments)


def declare(name: str) -> Callable[[Callable[Concatenate[Context, P], None]], ActionId[P]]:
    """Give an action its id in a module that lies below its handler's. Pass it to `action`."""
    return lambda signature: ActionId(name, signature)


def action(
    name: str | ActionId[...], *, referee: bool = False
) -> Callable[[Callable[Concatenate[Context, P], R]], Action[P, R]]:
    """Register a handler whose arguments are ints, bools or short words. Any may be forged."""

    def register(handler: Callable[Concatenate[Context, P], R]) -> Action[P, R]:
        registered = Action(name if isinstance(name, str) else name.name, handler, referee)
        assert registered.name not in ACTIONS, f"two actions are called {registered.name}"
        assert isinstance(name, str) or name.types == registered.types, "not as it was declared"
        ACTIONS[registered.name] = registered
        return registered

    return register


def split_page(custom_id: str) -> tuple[str, int]:
    found = _PAGE.fullmatch(custom_id)
    assert found
    return found[1], int(found[2] or 1)


def perform(ctx: Context, custom_id: str) -> Reply:
    name, colon, tail = custom_id.partition(":")
    if name not in ACTIONS:
        raise gone()
    return ACTIONS[name].run(ctx, colon + tail)


def key(*values: object) -> str:
    """A short stand-in for values: a name in a menu, or the state that a button was drawn for."""
    return f"{zlib.crc32(repr(values).encode()):08x}"
