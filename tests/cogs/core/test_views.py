"""A page button draws the same card as the command that first showed it."""

import pytest


@pytest.mark.parametrize(
    ("line", "view"),
    [
        ("/book endings", "book-endings:0"),
        ("/book list", "books:0"),
        ("/character list", "characters"),
        ("/location list", "locations"),
        ("/npc list", "npcs"),
        ("/safety list", "safety"),
        ("/waiting", "waiting"),
    ],
)
async def test_a_view_draws_its_commands_card_again(game, ref, line, view):
    await game.give(ref)
    await ref.run("/harm")
    card = await ref.run(line)
    again = await ref.forge(f"{view}@1")
    assert (again.text, again.buttons, again.private) == (card.text, card.buttons, card.private)


async def test_the_partys_choices_are_drawn_as_they_stand(game, ann):
    await game.give(ann, traits=["Big"])
    assert (await ann.forge("choices@1")).text.startswith("Everyone has chosen")
    await game.give(ann, name="Osk", traits=["Big", ""])
    assert (await ann.forge("choices@1")).text.startswith("Choices to make\nOsk")


async def test_the_latest_checks_are_drawn_again_in_private(game, ref):
    game.rolls(2)
    await ref.run("/explore")
    card = await ref.forge("checks:0@1")
    assert card.private
    assert card.text.splitlines() == ["The latest checks", "06:10 · rolled 2 · nothing"]
