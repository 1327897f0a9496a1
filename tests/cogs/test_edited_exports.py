"""A campaign file that someone has edited is refused by its field, or else it plays."""

import json
import os
import random
import re
from copy import deepcopy
from pathlib import Path

import pytest

from bot.terminal.screen import controls
from tests.dice import seeded
from tests.direct import refused, text

EXPORT = json.loads((Path(__file__).parents[1] / "data/formats/campaign-1.json").read_bytes())
ROUNDS = int(os.environ.get("EDITED_EXPORTS", 4))  # of 25 files each
REFEREE, PLAYER = 1, 2
NUMBERS = -1, 0, 1, 2, 5, 6, 7, 12, 30, 31, 999, 1_000, 10**9, 2**50, 2**63 - 1, 2**63
PLAY = {
    PLAYER: "/waiting /sheet /save /harm /rest /odds /hit_5_again:true /wit_3 /book_play "
    "/book_play_together:true /book_endings /book_restart /hero_new /character_list /undo",
    REFEREE: "/waiting /party_show /encounter_show /call /explore /travel_road /time_show "
    "/rest_party:true /time_pass_days:2 /npc_list /location_list /safety_list /xp_party:true "
    "/encounter_end /journal_show /session_end /session_start /undo /campaign_show",
}


def places(value, path=()):
    if path:
        yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def edit(campaign, source):
    """Change one value as a person might, and return its path."""
    paths = [p for p in places(campaign) if p[0] in ("records", "rules") and len(p) > 2]
    paths += [p for p in places(campaign) if p[:2] == ("journal", 0) and len(p) > 2]
    *way, last = path = source.choice(paths)
    holder = campaign
    for step in way:
        holder = holder[step]
    was = holder[last]
    ids = re.findall(r"\d{15,}", json.dumps(campaign["records"]))
    match was:
        case _ if source.random() < 0.08:
            del holder[last]
            return path
        case bool():
            now = not was
        case int() if was > 10**14:
            now = source.choice([*NUMBERS, *map(int, ids)])
        case int():
            now = source.choice([*NUMBERS, was + 1, was - 1])
        case str():
            now = source.choice(["", " ", "x" * 101, "x" * 30_000, "wit", "hero", "injury", "fled"])
        case list():
            now = source.choice([[], was * 2, was * 4, was * 60, was[1:], was[::-1]])
        case _:
            now = source.choice([None, {}, 1, "injury"])
    holder[last] = now
    return path


async def play(direct, skipped=()):
    for user, lines in PLAY.items():
        for line in (each for each in lines.split() if each not in skipped):
            card = await direct.run(user, line.replace("_", " "))
            if line in ("/waiting", "/encounter_show", "/sheet") or line.startswith("/book_play"):
                await press_on(direct, user, card, 3)


async def press_on(direct, user, card, depth):
    for each in [card, *direct.posts] if depth else []:
        found = controls(each)
        for control in found[:1] + found[1:][-1:]:
            after = await direct.click(user, control.action, *filter(None, [control.value]))
            await press_on(direct, user, after, depth - 1 if control is found[0] else 0)


async def take_in(direct, home, campaign):
    channel = EXPORT["records"]["encounter"][0]["channel"]
    server = direct.elsewhere(home, channel=channel)
    server.managers = {REFEREE, *server.managers}
    return server, await server.take_in(json.dumps(campaign).encode())


@pytest.mark.parametrize("seed", range(ROUNDS))
async def test_it_is_refused_by_its_field_or_plays(direct, seed):
    source, played = random.Random(seed), 0
    valid = EXPORT
    if seed % 2:  # one of today's, from the middle of play
        server, _ = await take_in(direct, 999, EXPORT)
        server.path.dice = seeded(seed)
        await play(server, ("/undo", "/encounter_end", "/book_restart"))
        valid = json.loads((await server.run(REFEREE, "/campaign export")).files[0].content)
    for home in range(1_000, 1_025):
        path = edit(campaign := deepcopy(valid), source)
        server, card = await take_in(direct, home, campaign)
        if refused(card):
            # A value that is wrong only beside another may be refused by that one's name.
            fields = {p[-1] for p in places(valid) if p[:3] == path[:3]} | set(path[2:])
            named = set(re.findall(r"\w+", " ".join(re.findall("“(.*?)”", text(card)))))
            assert named & fields or len(path) == 3, (path, text(card))
            assert await server.records() == []
        else:
            print(path)  # shown if the test fails
            await play(server)
            played += 1
    assert 0 < played < 25


def a_wit(campaign, rolled):
    campaign["records"]["attempt"][0]["test"] = {"type": "wit", "wit": 3, "rolled": rolled}


@pytest.mark.parametrize(
    ("spoil", "field"),
    [
        (lambda c: a_wit(c, [1, 1, 2, 2, 4, 4, 6, 6, 1, 2, 4, 6]), "rolled"),
        (lambda c: a_wit(c, []), "rolled"),
        (lambda c: a_wit(c, [-1, 1, 3]), "rolled"),
        (lambda c: c["records"]["printed-book"][0].update(roll={"faces": [30, 1]}), "faces"),
        (lambda c: c["records"]["clock"][0].update(id=2), "id"),
        (lambda c: c["records"]["clock"][0].update(now=2**50), "now"),
        (lambda c: c["records"]["session"][0].update(number=2**50), "number"),
        (lambda c: c["records"]["topic"][0].update(treatment="x" * 500), "treatment"),
        (lambda c: c["records"]["player"][0].update(id=5), "id"),
    ],
)
async def test_what_play_cannot_lead_to_is_refused(direct, spoil, field):
    spoil(campaign := deepcopy(EXPORT))
    _, card = await take_in(direct, 1_000, campaign)
    assert refused(card)
    assert field in " ".join(re.findall("“(.*?)”", text(card)))
