"""The icons. Each means one thing wherever it appears, and always stands beside words."""

from typing import Literal, TypeAlias

Icon: TypeAlias = Literal[
    "roll",
    "success",
    "failure",
    "waiting",
    "luck",
    "injury",
    "exhaustion",
    "xp",
    "coins",
    "gear",
    "armour",
    "fight",
    "exit",
    "light",
    "time",
    "referee",
]

EMOJI: dict[Icon, str] = {
    "roll": "🎲",
    "success": "✅",
    "failure": "❌",
    "waiting": "⏳",
    "luck": "🍀",
    "injury": "🩸",
    "exhaustion": "💤",
    "xp": "⭐",
    "coins": "🪙",
    "gear": "🎒",
    "armour": "🛡️",
    "fight": "⚔️",
    "exit": "🚪",
    "light": "🔥",
    "time": "🕰️",
    "referee": "🔒",
}
