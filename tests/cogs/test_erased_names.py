"""An erasure finds every name by which other people's entries know someone."""

from typing import Annotated

from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.context import Person
from tests.direct import ANN, BOB, NAMES, REF, text
from tests.stored import contents


async def test_a_name_that_was_undone_is_erased(direct, database):
    await direct.give(ANN, "Quillon")
    await direct.run(REF, "/coins add amount:1 character:Quillon")
    await direct.run(ANN, "/character edit name:Moonpebble")
    await direct.run(REF, "/coins add amount:1 character:Moonpebble")
    for user in REF, ANN, REF, ANN:
        assert "Taken back" in text(await direct.run(user, "/undo"))
    await direct.erase(ANN)
    left = str(await contents(database))
    assert [name for name in ("Quillon", "Moonpebble") if name in left] == []


async def test_a_former_display_name_is_erased(direct, database, monkeypatch):
    await direct.give(BOB, "Osk")
    await direct.run(BOB, "/character lend", to=Person(ANN, "Annabelle"))
    monkeypatch.setitem(NAMES, ANN, "Nan")
    await direct.run(ANN, "/note Hello")
    await direct.erase(ANN)
    assert "Annabelle" not in str(await contents(database))


async def test_whoever_an_option_names_is_erased_with_no_help_from_the_command(direct, database):
    class Manners:
        @command("A test")
        def bow(self, ctx, to: Annotated[Person, Option("Whom")]):
            ctx.log(f"Bob bows to {to.name}")
            return Card("Done")

    await direct.path.command(direct.caller(BOB), Manners.bow, {"to": Person(ANN, "Annabelle")})
    await direct.erase(ANN)
    assert "Bob bows to (erased)" in str(await contents(database))
