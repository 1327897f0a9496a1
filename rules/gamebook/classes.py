"""Our six classes, in the order of a die's faces. They are not the printed book's.

The numbers are tuned against the shipped adventure, where each starting item opens its own choices.
"""

from rules.gamebook.creation import HeroClass
from rules.gamebook.hero import WCF1
from rules.language import Marked, later, tr

CLASSES = (
    HeroClass("Soldier", hit=3, dex=2, wit=1, vigor=9, about=later("Hits hard, thinks later.")),
    HeroClass(
        "Thief",
        hit=1,
        dex=5,
        wit=2,
        vigor=6,
        items=("Lockpick",),
        about=later("Slips past most fights."),
    ),
    HeroClass(
        "Druid", hit=2, dex=3, wit=2, vigor=7, tags=(WCF1,), about=later("Ready for anything.")
    ),
    HeroClass(
        "Wizard", hit=1, dex=2, wit=4, vigor=6, tags=(WCF1,), about=later("Frail, and clever.")
    ),
    HeroClass(
        "Hunter",
        hit=2,
        dex=4,
        wit=1,
        vigor=8,
        items=("Snare wire",),
        about=later("Quick, and no talker."),
    ),
    HeroClass(
        "Pilgrim",
        hit=1,
        dex=2,
        wit=2,
        vigor=10,
        items=("Psalter",),
        about=later("Prays, and endures."),
    ),
)


def about(hero_class: HeroClass) -> str:
    """Ours is translated. A class's name is not, as a book's gates ask for it."""
    return tr(Marked(hero_class.about)) if hero_class in CLASSES else hero_class.about
