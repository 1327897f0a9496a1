"""Random play in SimCord, which raises if we break one of Discord's rules as it reads them."""

import logging
import random

from scripts.gallery.scenes import party
from tests.simulated import simulated
from tests.standin.limits import BUTTON, SELECT, TEXT_INPUT, walk

STEPS = 150
PLAYERS = [
    *((name, {}) for name in ("/save", "/sheet", "/harm", "/help", "/waiting", "/journal show")),
    ("/roll", {"dice": "2d6+1"}),
    ("/book play", {}),
    ("/solo", {}),
]
REFEREES = [
    ("/call", {"stakes": "The *bridge* falls", "harm": "injury"}),
    ("/encounter start", {"foes": "3 goblins, ogre"}),
    ("/loot", {"what": "30 coins, a comb"}),
    ("/dungeon new", {"rooms": 6}),
    ("/party show", {}),
]


async def use(source, member, message):
    """Press or pick at random, and fill in any form."""
    control = source.choice(message.parts(BUTTON) + message.parts(SELECT))
    if control["type"] == BUTTON:
        await member.click(message, control)
    else:
        await member.select(message, control, [source.choice(control["options"])])
    if member.form:
        fields = list(walk(member.form.modal["components"]))
        typed = {each["custom_id"]: "3" for each in fields if each["type"] == TEXT_INPUT}
        picked = {e["custom_id"]: [e["options"][0]["value"]] for e in fields if e["type"] == SELECT}
        await member.submit(**typed, **picked)


async def test_random_play_is_answered_and_logs_no_error(caplog):
    source, clicks = random.Random(1), 0
    async with simulated() as new_server:
        server = new_server()
        await party(server)
        commands = [(server.ann, *each) for each in PLAYERS] + [(server.ref, *e) for e in REFEREES]
        source.shuffle(commands)
        for member, command, options in commands:
            await member.run(command, **options)
            for _ in range(STEPS // len(commands)):
                who = source.choice([member, member, server.ref, server.bob])
                if live := [e for e in who.seen[-4:] if e.parts(BUTTON) or e.parts(SELECT)]:
                    await use(source, who, source.choice(live))
                    clicks += 1
    assert clicks > STEPS // 2
    assert [each.getMessage() for each in caplog.records if each.levelno >= logging.ERROR] == []
