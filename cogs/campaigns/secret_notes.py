"""What referees must not forget, and players must not know."""

from cogs.core.actions import action
from cogs.core.cards import Button, Card, Choice, Menu, referee_card
from cogs.core.markup import small
from cogs.core.table import Table
from data.records.base import new_id
from data.records.voices import SecretNote
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, hidden, public

FOR_REFEREES = Card("", ["That is in the journal, for referees alone."], private=True)


def write(table: Table, text: Secret) -> Card:
    table.require_referee()
    table.add(SecretNote(id=new_id(), text=text))
    table.log_secret(f"{table.caller.name} notes: {text}")
    lines = [
        text,
        small("Only referees see it. \v/session start reminds them until it is struck off."),
    ]
    return referee_card("A secret note", lines, [[Button("All secret notes", show.to())]])


def open_part(table: Table, text: Barred) -> str:
    """What everyone may read of a note or a speech. Its ||barred|| parts are logged as secret."""
    shown, secret = public(text), hidden(text)
    if not shown and not secret:
        raise Refusal("That has no words; write some and try again.")
    if secret:
        table.log(kind="change")
        table.log_secret(f"{table.caller.name} adds: {secret}")
    return shown


def reminder(table: Table) -> list[Card]:
    return [show(table)] if table.all(SecretNote) else []


@action("secret-notes", referee=True)
def show(table: Table) -> Card:
    notes = table.all(SecretNote)[::-1]
    choices = [Choice(each.text or "An empty note", str(each.id)) for each in notes]
    menu = Menu("Strike off those that are done with", strike.to(), choices, len(choices))
    lines = [f"• {each.text}" for each in notes] or [
        "None is left. \v/note secret:true writes one."
    ]
    return referee_card("Secret notes", lines, [menu], view=show.to())


@action("secret-strike", referee=True)
def strike(table: Table) -> Card:
    for note in table.all(SecretNote):
        if str(note.id) in table.picked:
            table.delete(note)
            table.log_secret(f"Struck off: {note.text}")
    return show(table)
