"""Leaks that mypy must refuse. CI checks this file, and fails on an unused `ignore`."""

from msgspec.structs import replace

from cogs.core.cards import Button, Card, Choice, Field, Form, Menu, referee_card
from cogs.core.context import Context
from cogs.core.markup import bold, icon, prose, quote, sections
from data.records.campaign import Campaign
from rules.language import tr, trn
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, hidden, public
from rules.text import fold, listed, shorten


def leaks(ctx: Context, campaign: Campaign, notes: Secret, entry: Barred) -> None:
    Card(notes)  # type: ignore[arg-type]
    Card(entry)  # type: ignore[arg-type]
    Card(hidden(entry))  # type: ignore[arg-type]
    Card(f"{notes}")  # type: ignore[arg-type]
    Card(f"Notes: {notes}.")  # type: ignore[arg-type]
    Card(f"Notes: {[notes]!r}")  # type: ignore[arg-type]
    Card(str(notes))  # type: ignore[arg-type]
    Card(", ".join(each for each in ("a", notes)))  # type: ignore[arg-type]
    Card(bold(shorten(notes)))  # type: ignore[arg-type]
    Card(listed(["a", notes]))  # type: ignore[arg-type]
    Card(tr("It is {what}.", what=notes))  # type: ignore[arg-type]
    Card(trn("{n} {what}", "{n} of {what}", 2, what=entry))  # type: ignore[arg-type]
    Card(icon("exit", quote(prose(notes))))  # type: ignore[arg-type]
    Card("", sections(["a"], [notes]))  # type: ignore[arg-type]
    Card("", above=notes)  # type: ignore[arg-type]
    Card(fold(notes))  # type: ignore[arg-type]
    Card(public(notes))  # type: ignore[arg-type]
    Card(public(entry.partition(",")[2]))  # type: ignore[arg-type]
    Card("", [notes])  # type: ignore[list-item]
    Card("", [], [[Button(notes, "")]])  # type: ignore[arg-type]
    Card("", [], [Menu("", "", [Choice("", "", notes)])])  # type: ignore[arg-type]
    Form("", "", [Field("", "", notes)])  # type: ignore[arg-type]
    Refusal(f"It is {notes}")  # type: ignore[arg-type]
    ctx.log(notes)  # type: ignore[arg-type]
    replace(campaign, name=notes)  # type: ignore[misc]


def proper_uses(ctx: Context, notes: Secret, entry: Barred) -> None:
    Card(public(entry), [ctx.reveal(notes), f"{len(notes)} letters"])
    referee_card(f"Notes: {bold(notes)}", [entry], [[Button(notes, "")]])
    ctx.log_secret(notes, entry)
    referee_card(icon("exit", notes), sections([quote(prose(entry))], ["a", notes]), above=notes)
