"""The lists, loot, foes and deadlines of a campaign in another language, through its commands."""

import pytest

from data.languages import language_for
from rules.ozr import lists

LOCALES = "de", "pt-BR", "fr", "es-ES"
# A line of loot, and one of foes with a name that it gives; a deadline; some food.
TYPED = {
    "de": ("30 Münzen und 2 Fackeln", "3 Wölfe und 1 Oger", "Wolf", "2 Tage", "Roggenbrot"),
    "pt-BR": ("30 moedas e 2 tochas", "3 lobos e 1 ogro", "Lobo", "2 dias", "Maçãs"),
    "fr": ("30 pieces et 2 torches", "3 loups et 1 ogre", "Loup", "2 jours", "Pain"),
    "es-ES": ("30 monedas y 2 antorchas", "3 ladrones y 1 ogro", "Ladrón", "2 días", "Pan"),
}


@pytest.fixture(params=LOCALES)
async def locale(request, ref):
    """The campaign's. Its referee and players read English."""
    await ref.run("/campaign rules", language=language_for(request.param).code)
    return request.param


async def carried(game, member):
    return [item["name"] for item in (await game.sheet(member))["items"]]


async def test_the_form_gives_a_kit_in_the_campaigns_language(game, locale, ann):
    called = language_for(locale).name
    await ann.submit(await ann.run("/character new"), name="Maud", trait=called("Strong"))
    kit = "Torches", "Rations", "Sword", "Rope (50 ft)", "Tinderbox", "Backpack"
    assert await carried(game, ann) == list(map(called, kit))
    assert (await game.sheet(ann))["traits"][0]["name"] == called("Strong")
    assert called("Spear") in await ann.complete("/item buy", "name", called("Spear")[:4])


async def test_so_do_the_menus_and_the_shop(game, locale, ann):
    called = language_for(locale).name
    card = await ann.run("/character new name:Maud")
    for name in "Nimble", "Spear", "Chalk":
        await ann.pick(card, called(name))
    await ann.run("/coins add amount:500")
    shop = await ann.run("/item buy")
    assert len(shop.options) == len(lists.WARES)
    await ann.pick(shop, f"{called('Helmet')}: 10c")
    for name in "Tochas", "torch", called("Spear"):
        await ann.run("/item buy", name=name)
    sheet = await game.sheet(ann)
    held = {item["name"]: item.get("quantity", 1) for item in sheet["items"]}
    wanted = {"Torches": 18, "Rations": 7, "Spear": 2, "Chalk": 12, "Helmet": 1}
    assert held == {called(name): number for name, number in wanted.items()}
    assert sheet["traits"][0]["name"] == called("Nimble")


async def test_what_a_referee_types(game, locale, ref, ann):
    loot, foes, foe, due, food = TYPED[locale]
    await game.give(ann)
    await ann.run("/item add", name=food)
    assert "Counts as food" in (await ann.run("/item show", name=food)).text
    assert f"{language_for(locale).name('Torches')} ×2" in (await ref.run("/loot", what=loot)).text
    assert "<t:" in (await ref.run("/call", due=due)).raw
    await ref.run("/encounter start", foes=foes)
    assert any(f"{foe} 1" in message.text for message in ref.channel.messages)
