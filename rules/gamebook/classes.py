"""Our six classes, in the order of a die's faces. They are not the printed book's."""

from rules.gamebook.creation import HeroClass
from rules.gamebook.hero import WCF1

CLASSES = (
    HeroClass("Soldier", hit=3, dex=2, wit=1, vigor=10, about="Hits hard and lasts."),
    HeroClass("Thief", hit=2, dex=4, wit=2, vigor=7, about="Slips past what others fight."),
    HeroClass("Druid", hit=2, dex=3, wit=2, vigor=8, tags=(WCF1,), about="Ready for anything."),
    HeroClass("Wizard", hit=1, dex=2, wit=4, vigor=7, tags=(WCF1,), about="Frail, and clever."),
    HeroClass("Hunter", hit=3, dex=3, wit=1, vigor=8, about="Quick of hand and foot."),
    HeroClass("Pilgrim", hit=2, dex=2, wit=3, vigor=9, about="Patient, and hard to kill."),
)
