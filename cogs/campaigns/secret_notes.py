"""What referees must not forget, and players must not know."""

from cogs.core.actions import action
from cogs.core.cards import Button, Card, Choice, Menu
from cogs.core.markup import small
from cogs.core.table import Table
from data.records.base import new_id
from data.records.voices import SecretNote


def write(table: Table, text: str) -> Card:
    table.require_referee()
    table.add(SecretNote(id=new_id(), text=text))
    table.log_secret(f"{table.caller.name} notes: {text}")
    lines = [
        text,
        small("Only referees see it. \v/session start reminds them until it is struck off."),
    ]
    return Card("A secret note", lines, [[Button("All secret notes", show.to())]], private=True)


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
    return Card("Secret notes", lines, [menu], private=True, view=show.to())


@action("secret-strike", referee=True)
def strike(table: Table) -> Card:
    for note in table.all(SecretNote):
        if str(note.id) in table.picked:
            table.delete(note)
            table.log_secret(f"Struck off: {note.text}")
    return show(table)
