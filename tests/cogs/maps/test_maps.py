"""Maps in ink, in characters and in words."""

import io
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from msgspec.structs import replace
from PIL import Image
from reportlab.pdfbase.ttfonts import TTFontFile
from rich.cells import cell_len

from cogs.core.cards import Card
from cogs.core.fit import fit
from cogs.core.markup import small
from cogs.maps import pens
from cogs.maps.pictures import party_map, referee_map
from data.formats import lettering
from rules import limits
from rules.dungeon import delve
from rules.dungeon.digging import dig
from rules.dungeon.plan import OUTSIDE, Doorway, Exit, Plan, Rect, Room
from rules.text import clean
from tests.dice import seeded
from tests.direct import Direct
from tests.plans import after, unplaced

MILL = Plan(
    (Room(1, "Wheel room"), Room(2, "Granary"), Room(3, "Counting room"), Room(4, "Loft")),
    (
        Exit(1, 1, OUTSIDE, "stairs up", "west"),
        Exit(2, 1, 2, "door", "east"),
        Exit(3, 1, 3, "door", "south", secret=True),
        Exit(4, 2, 4, "portcullis", "north"),
    ),
)


def shown(picture):
    return picture.paint(picture.subject), picture.alt, picture.sketch(picture.subject, 72)


def seen(plan, progress, close=False):
    return shown(party_map(delve.known(plan, progress), close))


def otherwise(plan, progress):
    """A dungeon with the same seen parts, and everything else different."""
    rooms = [room for room in plan.rooms if room.number in progress.seen]
    exits = [way for way in plan.exits if way.number in progress.passed]
    placed = bool(rooms[0].floor)
    for room in progress.seen:
        vault = 1_000 + room
        rooms.append(Room(vault, "Vault", floor=(Rect(900, room, 9, 9),) * placed))
        hole = (Doorway(room, 0, "north"),) * placed
        exits.append(Exit(vault, room, vault, "door", "north", True, doorways=hole))
        exits.append(Exit(vault + 500, room, vault, "door", "west", note="x", doorways=hole))
        for way in delve.ways(plan, delve.arrive(progress, room)):
            if way.number not in progress.passed:
                beyond = {"doorways": way.doorways[:1], "corridor": (Rect(700, 0, 50),) * placed}
                exits.append(replace(way, number=2_000 + len(exits), end=vault, **beyond))
    return Plan(tuple(rooms), tuple(reversed(exits)))


@pytest.mark.parametrize("form", [lambda p: p, unplaced, lambda p: unplaced(p, headings=False)])
@pytest.mark.parametrize("moves", [0, 3, 14])
def test_dungeons_that_differ_only_in_what_is_unseen_look_the_same_to_players(form, moves):
    plan = form(dig(seeded(moves), 20))
    progress = after(plan, moves, secrets=False)
    other = otherwise(plan, progress)
    for close in True, False:
        assert seen(plan, progress, close) == seen(other, progress, close)
    ours, theirs = (referee_map(delve.whole(each, progress)) for each in (plan, other))
    assert ours.subject != theirs.subject


def test_a_secret_door_shows_once_it_is_revealed():
    before = delve.enter(MILL, delve.Progress())
    hidden, found = seen(MILL, before), seen(MILL, delve.reveal(before, 3))
    assert all(one != other for one, other in zip(hidden, found, strict=True))
    assert "south secret door, not tried" in found[1]


def test_the_words_and_the_characters():
    _, alt, lines = seen(MILL, after(MILL, 1, secrets=False))
    assert alt == (
        "The party's map, with 2 rooms seen. The party is in: Granary. "
        "Ways from there: north portcullis, not tried; west door to Wheel room."
    )
    assert lines == [
        "                          ##??##",
        "  ##############      ######::######",
        "####. . . . . ########## Granary. ##",
        "  <<Wheel room[]. . . . . . @ . . ##",
        "####. . . . . ##########. . . . . ##",
        "  ##############      ##############",
        "@ the party  ?? not tried  [] door  :: portcullis  << up",
    ]


def test_the_party_and_the_ways_not_tried_are_red():
    def red(progress):
        return Image.open(io.BytesIO(seen(MILL, progress)[0])).histogram()[pens.RED]

    all_seen = after(MILL)
    assert red(delve.arrive(all_seen, OUTSIDE)) == 0 < red(all_seen)
    assert red(delve.arrive(after(MILL, 0), OUTSIDE)) > 0


@pytest.mark.parametrize(
    "name", ["", "\x1b[31m", "[red]{x}%s", "龍の間", "Café Łódź", "W" * 100, "a b " * 25, "\u0301"]
)
def test_any_name_is_drawn_within_its_room(name):
    def pictures(name):
        plan = Plan((Room(1, name),))
        png, _, lines = seen(plan, after(plan))
        image = Image.open(io.BytesIO(png))
        return image.crop((0, 0, image.width // 3 - 5, image.height)).tobytes(), lines

    (rock, lines), (usual, walls) = pictures(clean(name)), pictures("Hall")
    assert rock == usual
    assert [len(line) for line in lines] == [len(line) for line in walls]
    assert all(line.isprintable() and cell_len(line) == len(line) for line in lines)


def test_the_font_has_every_letter_that_we_draw():
    ours = {ord(each) for each in lettering.with_gaps("".join(map(chr, range(0xD800))))}
    for bold in False, True:
        assert ours <= set(TTFontFile(str(lettering.path(bold))).charToGlyph)


@pytest.mark.parametrize("name", ["Café Łódź", "Κρύπτη", "Склеп", "Hầm mộ"])
def test_accents_greek_and_cyrillic_are_written_out(name):
    plan = Plan((Room(1, f"{name} 💀"),))
    picture = party_map(delve.known(plan, after(plan)))
    assert name.split()[0] in "".join(shown(picture)[2]) and not picture.legend
    assert shown(picture)[0] == seen(Plan((Room(1, name),)), after(plan))[0]
    assert shown(picture)[0] != seen(Plan((Room(1, name[:-1]),)), after(plan))[0]


def test_another_script_is_a_number_that_the_card_explains():
    plan = Plan((Room(7, "Hall"), Room(9, "龍の間"), Room(3, "秘密")), (Exit(1, 7, 9),))
    picture = party_map(delve.known(plan, delve.go(plan, delve.enter(plan, delve.Progress()), 1)))
    assert "#2" in "".join(shown(picture)[2])
    assert fit(fit(Card("Map", picture=picture))).lines == [small("#2 龍の間")]


@pytest.mark.parametrize("span", [40, limits.GRID])
def test_a_picture_stays_within_its_limits(span):
    ends = Rect(-span, -span, 3, 3), Rect(span - 3, span - 3, 3, 3)
    plan = Plan(tuple(Room(number, floor=(each,)) for number, each in enumerate(ends, 1)))
    png, _, lines = shown(referee_map(delve.whole(plan, after(plan))))
    assert max(Image.open(io.BytesIO(png)).size) <= limits.PICTURE_SIDE
    assert max(map(len, lines)) <= 72


@pytest.mark.parametrize("exits", [(), (Exit(1, 1, 2),)])
def test_rooms_that_lie_far_apart_cost_little_memory(exits, monkeypatch):
    ends = Rect(-1900, -1900, 3, 3), Rect(1900, 1900, 3, 3)
    plan = Plan(tuple(Room(number, floor=(each,)) for number, each in enumerate(ends, 1)), exits)
    sizes, new = [], Image.new
    monkeypatch.setattr(Image, "new", lambda m, size, *a: sizes.append(size) or new(m, size, *a))
    tracemalloc.start()
    try:
        shown(referee_map(delve.whole(plan, after(plan))))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * 2**20 and max(map(max, sizes)) <= limits.PICTURE_SIDE


def test_a_close_map_stays_small_however_much_is_seen():
    plan = dig(seeded(1), 60)
    png, _, lines = seen(plan, after(plan, 100), close=True)
    assert max(Image.open(io.BytesIO(png)).size) <= 900
    assert len(lines) < 23
    assert "@" in "".join(lines[:19])


async def test_a_large_map_is_drawn_in_another_process_and_looks_the_same():
    plan = dig(seeded(1), 60)
    picture = referee_map(delve.whole(plan, delve.Progress()))
    assert picture.slow and not party_map(delve.known(plan, after(plan)), close=True).slow
    card = await (direct := Direct(None)).path.painted(
        direct.caller(1), Card("Map", picture=picture)
    )
    assert card.picture.png == picture.paint(picture.subject)


def test_pillow_is_not_loaded_until_a_map_is_drawn():
    script = "import sys, bot.discord.client, cogs.maps.pictures; sys.exit('PIL' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3]).returncode
        == 0
    )
