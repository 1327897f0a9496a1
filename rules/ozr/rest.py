"""A night's rest, and a week's."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rules.language import tr
from rules.ozr.adventurer import Adventurer, Trait, crossed_out, swap_trait, useful
from rules.ozr.clock import DAY, TRAVEL_TURN, Minute, next_dawn
from rules.ozr.house import HouseRules
from rules.refusal import Refusal

Length: TypeAlias = Literal["night", "week"]
NIGHTS: dict[Length, int] = {"night": 1, "week": 7}


class Camp(Struct, frozen=True):
    """A party's rest. It runs to dawn, or later if the night would be under eight hours."""

    since: Minute
    length: Length
    care: bool

    @property
    def morning(self) -> int:
        """When its first night ends."""
        return max(next_dawn(self.since), self.since + TRAVEL_TURN)

    @property
    def small_hours(self) -> int:
        """When its one check falls."""
        return self.morning - TRAVEL_TURN // 2

    @property
    def until(self) -> int:
        return self.morning + (NIGHTS[self.length] - 1) * DAY


def rest(adventurer: Adventurer, length: Length, care: bool, house: HouseRules) -> Adventurer:
    if adventurer.harms:
        raise Refusal(
            tr(
                "{name} has harm to settle before resting; choose what it costs first.",
                name=adventurer.name,
            ),
            remedy="sheet",
        )
    for night in range(1, NIGHTS[length] + 1):
        if care and night == NIGHTS["week"]:
            adventurer = _heal(adventurer)
        if adventurer.luck < luck_cap(adventurer, house):
            adventurer = replace(adventurer, luck=adventurer.luck + 1)
    return adventurer


def luck_cap(adventurer: Adventurer, house: HouseRules) -> int:
    """The luck past which rest gives none."""
    if house.only_useful_traits:
        return len(useful(adventurer.traits)) + recoveries(adventurer)
    return len(adventurer.traits)


def recoveries(adventurer: Adventurer) -> int:
    """How many crossed-out traits the player may pick to get back."""
    return min(adventurer.recoveries_due, len(crossed_out(adventurer.traits)))


def recover(adventurer: Adventurer, trait: Trait) -> Adventurer:
    """A trait that comes back brings no luck."""
    traits = swap_trait(adventurer.traits, trait, replace(trait, lost=False))
    return replace(adventurer, traits=traits, recoveries_due=recoveries(adventurer) - 1)


def _heal(adventurer: Adventurer) -> Adventurer:
    lost = crossed_out(adventurer.traits)
    adventurer = replace(adventurer, recoveries_due=min(adventurer.recoveries_due + 1, len(lost)))
    if adventurer.recoveries_due == len(lost):  # there is nothing to choose
        for trait in lost:
            adventurer = recover(adventurer, trait)
    return adventurer
