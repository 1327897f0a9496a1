"""/privacy: one's own data, on every server."""

from discord.ext.commands import GroupCog

from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import command
from cogs.core.downloads import attachment
from cogs.core.markup import small
from cogs.core.table import Table
from data.records.characters import Character
from data.store import privacy
from rules import limits
from rules.refusal import Refusal
from rules.text import count


class Privacy(GroupCog, name="privacy", description="Your own data"):
    @command("See what is kept about you")
    def show(self, table: Table) -> Card:
        lines = [
            _held(table),
            "I keep your Discord id and display name, your characters, your place in books, and a "
            "journal of your rolls and changes. I never read messages.",
            f"A server's data goes {limits.DAYS_KEPT} days after I am removed from it.",
            small(
                "/privacy export gives you a copy, and /privacy erase removes it. For anything "
                "else, ask whoever hosts this bot."
            ),
        ]
        return Card("Your data", lines, private=True)

    @command("Get everything that is kept about you as a file")
    def export(self, table: Table) -> Card:
        file = attachment(table, "my-rushlight-data.json", table.look(privacy.everything))
        return Card("Your data", [_held(table)], private=True, files=[file])

    @command("Erase everything that is kept about you, after confirming")
    def erase(self, table: Table) -> Card:
        lines = [
            _held(table),
            "All of it goes for good, on every server, and so does your own game in direct "
            "messages. /character export saves a sheet first.",
            small(
                "What you gave or prepared for a campaign stays with it, as do others' own notes. "
                "Messages already on Discord and the host's backups are out of my reach."
            ),
        ]
        button = Button("Erase my data", erase.to(table.user), "danger")
        return Card("Erase your data?", lines, [[button]], "wary", private=True)


@action("erase")
def erase(table: Table, user: int) -> Card:
    if user != table.user:
        raise Refusal("That button is someone else's; use /privacy erase for your own data.")
    if table.look(privacy.holdings)[0]:
        privacy.erase(table.ledger)
        table.log_nobody()
    return Card("Your data is erased", private=True)


def _held(table: Table) -> str:
    campaigns, kinds, entries = table.look(privacy.holdings)
    characters = count(kinds[Character.kind], "character")
    journal = count(entries, "journal entry", "journal entries")
    return f"You have {characters} and {journal}, in {count(campaigns, 'campaign')}."
