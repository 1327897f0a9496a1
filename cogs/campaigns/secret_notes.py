"""What referees must not forget, and players must not know."""

from cogs.core.actions import action
from cogs.core.cards import Button, Card, Choice, Menu, referee_card
from cogs.core.context import Context
from cogs.core.markup import small
from data.records.base import new_id
from data.records.voices import SecretNote
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, hidden, public


def for_referees() -> Card:
    return Card("", [tr("That is in the journal, for referees alone.")], private=True)


def write(ctx: Context, text: Secret) -> Card:
    ctx.require_referee()
    ctx.add(SecretNote(id=new_id(), text=text))
    ctx.log_secret(tr("{name} notes: {text}", name=ctx.caller.name, text=text))
    lines = [
        text,
        small(tr("Only referees see it. \v/session start reminds them until it is struck off.")),
    ]
    return referee_card(tr("A secret note"), lines, [[Button(tr("All secret notes"), show.to())]])


def open_part(ctx: Context, text: Barred) -> str:
    """What everyone may read of a note or a speech. Its ||barred|| parts are logged as secret."""
    shown, secret = public(text), hidden(text)
    if not shown and not secret:
        raise Refusal(tr("That has no words; write some and try again."))
    if secret:
        ctx.log(kind="change")
        ctx.log_secret(tr("{name} adds: {text}", name=ctx.caller.name, text=secret))
    return shown


def reminder(ctx: Context) -> list[Card]:
    return [show(ctx)] if ctx.all(SecretNote) else []


@action("secret-notes", referee=True)
def show(ctx: Context) -> Card:
    notes = ctx.all(SecretNote)[::-1]
    choices = [Choice(each.text or tr("An empty note"), str(each.id)) for each in notes]
    menu = Menu(tr("Strike off those that are done with"), strike.to(), choices, len(choices))
    lines = [f"• {each.text}" for each in notes] or [
        tr("None is left. \v/note secret:true writes one.")
    ]
    return referee_card(tr("Secret notes"), lines, [menu], view=show.to())


@action("secret-strike", referee=True)
def strike(ctx: Context) -> Card:
    for note in ctx.all(SecretNote):
        if str(note.id) in ctx.picked:
            ctx.delete(note)
            ctx.log_secret(tr("Struck off: {text}", text=note.text))
    return show(ctx)
