"""A town, two dungeons, a faction and a split party, with no paper and nothing typed twice."""

import pytest

from tests.cogs.world.test_dungeons import TRUST, key
from tests.standin import File

MILL = """# Old Mill
## 1. Yard
> Weeds.
- Exits: north to 2
## 2. Loft
> Flour everywhere.
"""
BARROW = """# Barrow
## 1. Threshold
> A low door.
- Exits: east to 2
## 2. Tomb
> A crowned skull.
"""
FOOD = [{"name": "Rations", "quantity": 20}]


class Referee:
    """Plays from the screen, and keeps all that they had to type."""

    def __init__(self, member, typed):
        self.member, self.typed = member, typed

    def card(self, label):
        """The latest that offers it."""
        return next(
            each
            for each in reversed(self.member.seen)
            if any(offer.startswith(label) for offer in (*each.buttons, *each.options))
        )

    async def press(self, label):
        return await self.member.press(self.card(label), label)

    async def pick(self, label):
        return await self.member.pick(self.card(label), label)

    async def act(self, label, **fields):
        if label not in (await self.member.run("/screen")).buttons:
            await self.press("More")
        opened = await self.press(label)
        return await self.fill(opened, **fields) if fields else opened

    async def fill(self, form, **fields):
        menus = "terrain", "kind", "length"
        self.typed += [text for name, text in fields.items() if name not in menus]
        return await self.member.submit(form, **fields)

    async def journey(self, place):
        await self.act("Places")
        await self.pick(place)

    def read(self, words):
        return next(each.text for each in reversed(self.member.seen) if words in each.text)


@pytest.fixture
def quiet(game):
    game.seeded = lambda sides: 1


async def test_four_sessions(quiet, game, discord, server, ref, ann, bob):
    await game.give(ann, traits=["Big"], items=FOOD)
    await game.give(bob, name="Osk", traits=["Sly"], items=FOOD)
    for text in MILL, BARROW:
        await ref.press(await ref.run("/dungeon import", file=key(text)), TRUST)
    await ref.run("/location new name:Harrow description:A market town")
    await ref.run("/clock name:The Hand rises size:4 secret:true days:2 then:They burn the inn")
    main = Referee(ref, typed := [])

    await main.act("Start the session")
    await main.act("Location")
    await main.pick("Harrow")
    await main.press("Put it on the party's map")
    await main.act("Say", text="They took my daughter.", as_="Hob the innkeeper")
    await main.act("Add to the lore", name="Find Tilly", kind="Quest", text="Hob pays 50 coins")
    hand = {"text": "They tax the road", "secret": "The reeve leads them"}
    await main.act("Add to the lore", name="The Red Hand", kind="Faction", **hand)
    await main.act("Hire", name="Dob")
    await main.act("Travel", terrain="road", to="Old Mill", distance="12")
    assert (await ref.run("/screen")).headline == "Old Mill"
    await main.press("Enter")
    await main.act("Start a fight", foes="2 cutthroats")
    await ref.run("/harm character:Dob kind:injury")
    await ref.pick(await ref.run("/party show"), "Dob")
    await main.press("Harm kills them")
    await main.act("End the fight")
    await main.act("Loot", what="60c")
    await main.act("End the session")
    recap = main.read("Session 1 ends")
    for told in "Harrow and Old Mill", "met Hob", "learnt of The Red Hand", "60 coins":
        assert told in recap
    assert "Dob dies (in a fight with Cutthroat 1 and Cutthroat 2)" in recap

    await main.act("Start the session")
    assert "Find Tilly: Hob pays 50 coins" in main.read("Session 2 begins")
    await main.act("Leave the dungeon")
    await main.journey("Harrow")
    await main.act("Pass time", days="2")
    assert "The Hand rises (secret) ▰▱▱▱" in (await ref.run("/screen")).text
    await main.act("End the session")

    await main.act("Start the session")
    (thread := server.general.thread(private=True)).invite_bot()
    apart = Referee(ref.at(thread), typed)
    await apart.act("Split the party")
    await apart.pick("Osk")
    await apart.act("Travel", terrain="forest", to="Barrow", distance="6")
    await apart.press("Enter")
    await apart.act("Say", text="Who wakes me?", as_="Queen Ysolde")
    assert "Ysolde" in (await bob.run("/catchup")).text
    known = await ann.run("/lore show")
    assert "Ysolde" not in known.text
    assert "Barrow" not in (await ann.press(known, "Map")).pictures[0].alt
    await apart.act("Leave the dungeon")
    await apart.journey("Harrow")
    await main.act("Rejoin here")
    await main.press("Tell the whole party")
    await main.act("End the session")
    assert "met Queen Ysolde" in main.read("Session 3 ends")

    await main.act("Start the session")
    cy = server.member("Cy")
    who = await cy.press(main.card("Who is who"), "Who is who")
    for name in "Hob the innkeeper", "Queen Ysolde", "The Red Hand", "Find Tilly", "Barrow":
        assert name in who.text
    hand = await cy.pick(who, "The Red Hand")
    assert "tax the road" in hand.text
    assert not [each for each in cy.seen if "reeve" in each.text or "Hand rises" in each.text]
    await main.journey("Barrow")
    await main.press("Enter")
    await apart.act("Split the party")
    await apart.pick("Osk")
    await apart.press("East")
    assert len(typed) == len(set(typed))

    (saved,) = (await ref.run("/campaign export")).files.values()
    other = discord.server("Another")
    ref, di = other.member("Ref", manager=True), other.member("Di")
    await ref.run("/campaign import", file=File("campaign.json", saved))
    assert "Hob" not in (await di.run("/lore show")).text
    for label in "Bring the lore here", "Tell the whole party":
        await Referee(ref, typed).press(label)
    known = await di.run("/lore show")
    for name in "Hob the innkeeper", "Queen Ysolde", "The Red Hand", "Find Tilly":
        assert name in known.text
    ways = (await di.press(known, "Map")).pictures[0].alt
    assert "Harrow to Old Mill: 12 miles" in ways and "Harrow to Barrow: 6 miles" in ways
    assert "The Hand rises (secret) ▰▱▱▱" in (await ref.run("/clock")).text
    assert "Osk" in (await ref.run("/party show")).text.partition("Apart from the rest")[2]
    apart = Referee(ref.at(other.general.thread()), typed)
    await apart.act("Split the party")
    await apart.pick("Osk")
    assert apart.read("A crowned skull")
