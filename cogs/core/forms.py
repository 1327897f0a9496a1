"""Forms that can be opened again: one that came too late for Discord, or one that was refused.

They are kept in memory only, so a restart loses the latest drafts and nothing else.
"""

from collections.abc import Mapping

from cachetools import FIFOCache

from cogs.core.cards import Button, Form
from cogs.core.context import Caller
from data.store.ledger import Place
from rules.language import tr
from rules.refusal import Refusal

AGAIN = "form-again:"

_KEPT = 300


class Forms:
    def __init__(self) -> None:
        self._kept = FIFOCache[tuple[Place, str], Form](_KEPT)

    def opened(self, caller: Caller, form: Form) -> None:
        self._keep(caller, form.action, form)

    def button(self, caller: Caller, form: Form, label: str) -> Button:
        id = f"{AGAIN}{caller.interaction}"
        self._keep(caller, id, form)
        return Button(label, id, "main")

    def mend(self, caller: Caller, action: str, typed: Mapping[str, str]) -> list[Button]:
        """A button that brings a refused form back as it was filled in."""
        if not typed or not (form := self._kept.get((caller.place, action))):
            return []
        fields = [
            each._replace(value=typed.get(each.name, "")[: each.limit]) for each in form.fields
        ]
        return [self.button(caller, form._replace(fields=fields), tr("Edit and try again"))]

    def reopen(self, caller: Caller, id: str) -> Form:
        if not (form := self._kept.get((caller.place, id))):
            raise Refusal(
                tr("That form has expired; use the same command or button to open a new one.")
            )
        return form

    def _keep(self, caller: Caller, id: str, form: Form) -> None:
        self._kept[caller.place, id] = form
