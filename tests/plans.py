"""Walking a plan, and checking that its floor makes sense."""

from msgspec.structs import replace

from rules.dungeon import delve, grid
from rules.dungeon.plan import STEPS, Plan, Room


def walked(plan, moves=10**6, secrets=True):
    """Yields the progress after each move of a party that tries every exit it can."""
    progress, trail = delve.enter(plan, delve.Progress()), []
    yield progress
    for _ in range(moves):
        for way in delve.hidden(plan, progress, progress.here) if secrets else ():
            progress = delve.reveal(progress, way.number)
        new = [w for w in delve.ways(plan, progress) if w.end and w.number not in progress.passed]
        if not (new or trail):
            return
        trail += [new[0].number] if new else []
        yield (progress := delve.go(plan, progress, new[0].number if new else trail.pop()))


def after(plan, moves=10**6, secrets=True):
    return list(walked(plan, moves, secrets))[-1]


def unplaced(plan, headings=True):
    """As a key with no grid would give it."""
    exits = (
        replace(way, doorways=(), corridor=(), heading=way.heading if headings else "")
        for way in plan.exits
    )
    return Plan(tuple(Room(room.number, room.name) for room in plan.rooms), tuple(exits))


def floor(rects):
    return {square for rect in rects for square in grid.squares(rect) if grid.holds(rect, *square)}


def assert_joined_up(rooms, exits):
    """No rooms overlap, and each exit runs unbroken, outside them, from its start to its end."""
    owner = {square: room.number for room in rooms for square in floor(room.floor)}
    assert len(owner) == sum(len(floor(room.floor)) for room in rooms)
    for way in exits:
        path, near, far = floor(grid.floor_of(way)), way.doorways[0], way.doorways[-1]
        assert not path & owner.keys()
        (dx, dy), (to_x, to_y) = STEPS[near.heading], STEPS[far.heading]
        assert owner[near.x - dx, near.y - dy] == way.start
        assert way.end <= 0 or owner[far.x + to_x, far.y + to_y] == way.end
        reached = [(near.x, near.y)]
        for x, y in reached:
            beside = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & path
            path -= beside
            reached += beside
        assert (far.x, far.y) in reached
