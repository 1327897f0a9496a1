"""Everything secret that a referee can prepare, in every kind of file, with markers in it."""

from tests.data.test_asking import ods, xlsx
from tests.documents import pdf, png, word, zipped

KEY = """# Vault zzimported ||zztyped||
> A summary zzimported.

## The inn zzimported
> A fire zzimported. ||zztyped||

Person: Host zzimported | Stout zzimported ||zztyped||

Quest: Errand zzimported | Fetch it zzimported ||zztyped||

Clock: Flood zzimported (4 segments). All drown zzimported.

Journey: 1 hour of hills to the vault zzimported

## 1. Porch zzimported ||zztyped||
> Cold steps zzimported. ||zztyped||

Pulling the zzimported sconce opens a passage to area 3. ||zztyped

goes on zztyped||

> **GM note:** zzimported ||zztyped||

Exits: 2, 4 (behind the zzimported ||zztyped|| tapestry)
Trap: A zzimported pit ||zztyped|| (injury) | Dust zzimported ||zztyped||

## 2. Hall zzimported
*An aside zzimported.*

Foes: 2 lurkers ||zztyped||
Sign: Slime zzimported ||zztyped||
Treasure: 30c, Ring ||zztyped||

## 3. Crypt zzimported
The chest is trapped (1d6 damage) and holds the zzimported antidote.

## 4. Closet zzimported

## Table: Gossip
1. zzimported
2. zzimported too
"""
FOUNDRY = """{"name": "Finds", "description": "Odds and ends", "formula": "1d1",
"results": [{"range": [1, 1], "text": "A box <section class='secret'>zztyped</section>"}]}"""

_TEXT = "Water drips from the zzimported roof, and something has scratched the wall. ||zztyped||"
_PARTS = [
    (f"{each} zzimported", _TEXT) for each in ("Background", "1. Gate", "2. Well", "3. Cellar")
]
_ROWS = [["d2", "Omen"], [1, "Rain ||zztyped||"], [2, "Sun ||zztyped||"]]


def _each(written):
    return [piece for at, (title, text) in enumerate(_PARTS) for piece in written(at, title, text)]


def _on_paper(at, title, text):
    return (50, 780 - 90 * at, 14, ("b", title)), (50, 755 - 90 * at, 10, text)


_MARKDOWN = "\n\n".join(_each(lambda _, title, text: (f"## {title}", text)))
_HTML = "".join(_each(lambda _, title, text: [f"<h2>{title}</h2><p>{text}</p>"]))
_WORD = word(*_each(lambda _, title, text: (("Heading2", title), ("", text))))
_HELD = f"### Crypt zzimported\n{_TEXT}"  # which the question remarks on
_ZIP = zipped({"mill.md": f"![zzimported](m.png)\n{_MARKDOWN}\n{_HELD}", "m.png": png()})
DOCUMENTS = [
    ("mill-zzimported.zip", _ZIP),
    ("cave-zzimported.pdf", pdf(_each(_on_paper))),
    ("fort-zzimported.docx", _WORD),
    ("tomb-zzimported.html", _HTML),
    ("mine-zzimported.txt", _MARKDOWN.replace("## ", "")),
]
FILES = {
    "dungeon import": [("key.md", KEY), *DOCUMENTS],
    "table import": [
        ("finds.json", FOUNDRY),
        ("omens.csv", "d2,Omens\n1,Crows ||zztyped||\n2,Fog. ||zztyped. Loot: zztyped||\n"),
        ("signs.xlsx", xlsx(Signs=_ROWS)),
        ("portents.ods", ods(_ROWS)),
        ("skies.yaml", "skies:\n  - Rain ||zztyped||\n  - Sun ||zztyped||"),
        ("winds.html", "<h2>Winds</h2><ol><li>Gale ||zztyped||<li>Calm ||zztyped||</ol>"),
        ("tides.txt", ";Tides\n3,High ||zztyped||\n1,Low ||zztyped||"),
    ],
    "npc import": [
        ("npcs.csv", "name,traits,wants\nEel ||zztyped||,Slick ||zztyped||,Fish\n"),
        ("beasts.md", "## Grue\nAC 5, HD 2, Att 1 bite\n\nIt lurks zzimported. ||zztyped||"),
    ],
    "location import": [
        ("fen.csv", "name,table\nFen,Eels ||zztyped|| | 2 eels | Wet ||zztyped||; Fog\n")
    ],
}
PREPARATION = [
    "/npc new name:Lurker traits:Big, Sly description:Pale wants:Food gear:Club ||zztyped||",
    "/table new name:Gossip entries:Rain ||zztyped||; Wind ||zztyped||",
    "/table share Gossip",
    "/table roll Gossip",
    "/table new name:Chests entries:A chest. ||zztyped. Loot: zztyped||; "
    "Wolves. Foes: 2 wolves ||zztyped||. Loot: 5c, Fang ||zztyped||. Sign: Howls ||zztyped||",
    "/table share Chests",
    "/location new name:Moor description:Bleak "
    "table:Eels ||zztyped|| | 2 eels | A wet track; Bats | 3 bats ||zztyped|| | Dung ||zztyped||",
    "/location new name:Waste table:Chests",
    "/location go Moor",
    "/loot Potion ||zztyped||, 9c",
    "/note text:A plot secret:true",
    "/lore add name:Hob kind:person text:A host secret:A spy zzsecret",
    "/time remind text:The tide turns:2",
    "/clock name:Doom size:2 days:1 then:Ruin zzsecret",
    "/clock name:Plot size:2 secret:true",
    "/party hire Lurker",
    "/dungeon new name:Barrow rooms:5",
    "/table new name:Dens entries:A den. Foes: 1d2 bears. Loot: 1d6c. Sign: Fur; "
    "A hole. Foes: a rat. Loot: 1d4c. Sign: Dirt",
    "/table roll Dens",
    "/encounter start Lurker, a spy ||zztyped||",
]
# Things whose very names are secret, until a referee brings them into play.
UNMET = [
    "/npc new name:zzunmet traits:Tall zzunmet",
    "/location new name:zzunmet table:Owls zzunmet; Fog zzunmet",
    "/table new name:zzunmet entries:Mist zzunmet; Hail zzunmet",
    "/lore add name:zzunmet kind:person secret:A ghost",
    "/clock name:zzunmet size:2 days:1 secret:true",
    "/dungeon new name:zzunmet rooms:3",
]
# What befalls a group that plays in a channel of its own.
APART = [
    "/say text:Hush zzchannel as:Hob",
    "/say text:Who goes there? as:zzchannel",
    "/lore add name:Hob text:Seen with zzchannel",
    "/lore add name:Find zzchannel kind:quest text:Soon zzchannel",
    "/clock name:Alarm zzchannel",
    "/ask question:Which zzchannel? choices:Up zzchannel; Down",
    "/call stakes:A fall zzchannel",
    "/party hire zzchannel",
    "/loot Idol zzchannel, 4c",
    "/travel terrain:hills to:Ford zzchannel distance:1",
    "/dungeon new name:Lair zzchannel rooms:3",
    "/dungeon enter Lair zzchannel",
]
