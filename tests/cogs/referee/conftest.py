import pytest

PACK = [{"name": "Torches", "quantity": 6}, {"name": "Rations", "quantity": 2}, "Shield"]


@pytest.fixture
async def party(game, server, ann, bob):
    """Four players, whose adventurers have luck 2, two traits and two days of food."""
    players = [ann, bob, server.member("Cy"), server.member("Di")]
    for player, name in zip(players, ("Maud", "Osk", "Pell", "Wren"), strict=True):
        await game.give(player, name=name, luck=2, traits=["Big", "Quick"], items=PACK)
    return players
