"""The form that imports a bestiary by example."""

from bot.terminal.screen import controls
from cogs.core.dispatcher import Click
from data.records.referee import Npc
from tests.direct import REF, text, upload

FILE = "## Eel, lone\nMight 9\nPluck 2\n## Pike, sly\nMight 9\nPluck 5\n## Lairs\nMud."


async def test_the_form_imports_and_a_refused_one_can_be_sent_again(direct):
    game = direct
    card = await game.run(REF, "/npc import", file=upload(FILE.encode(), "fen.md"))
    (button,) = [each for each in controls(card) if each.label == "Import by example…"]

    async def sent(action, **typed):
        return (await game.path.click(game.caller(REF), Click(action, (), typed, True))).reply

    form = await sent(button.action)
    assert "no monsters like" in text((await sent(form.action, names="Newt")).card)
    assert "limit is 3 examples" in text((await sent(form.action, names="A\nB\nC\nD")).card)
    card = (await sent(form.action, names="Eel\n", dice="Pluck:")).card
    assert card.private
    assert "Pike has 5 traits" in text(card)
    kept = await game.look(lambda ledger: ledger.all(Npc))
    assert {each.entry.name: len(each.entry.traits) for each in kept} == {"Eel": 2, "Pike": 5}


async def test_a_doubtful_reading_waits_to_be_kept(direct):
    game = direct
    file = "## Eel\nHD 2\n## Pike\nHD 5\n## Roll 2d6; then run\nHD 1\n"
    card = await game.run(REF, "/npc import", file=upload(file.encode(), "fen.md"))
    (button,) = [each for each in controls(card) if each.label == "Import by example…"]

    async def sent(action, **typed):
        return (await game.path.click(game.caller(REF), Click(action, (), typed, True))).reply

    card = (await sent((await sent(button.action)).action, names="Eel", dice="HD")).card
    assert card.private
    assert "Pike has 5 traits" in text(card)
    assert not await game.look(lambda ledger: ledger.all(Npc))
    await game.press(REF, card, "Keep")
    kept = await game.look(lambda ledger: ledger.all(Npc))
    assert {"Eel", "Pike"} <= {each.entry.name for each in kept}
