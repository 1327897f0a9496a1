"""A dungeon's key, for tests of reading it and of playing it."""

MILL = """\
# The Drowned Mill
Wandering: Mill cellar

> The door hangs by one hinge.

The miller drowned his partner.

## The village
Nobody will say his name.
> “You're not going up there?”

## 1. Wheel room
> Water to the ankle. The wheel turns, though the race is dry.

The miller's key hangs behind the wheel.
- Trap: The floor gives way (injury)
- Sign: The boards sag.
- Exits: 2 (north, door), 3 (secret), outside (south)

## 2. Granary
> Sacks, slit open from the inside.
- Foes: 2 ghouls, Miller
- Sign: Something chews.
- Treasure: 30c, Silver mitre (200c)
- Exits: 4 (stairs down)

## 3. Counting room
> A desk, and a ledger still wet.

If they read it:
> Every line is the same name.

## 4. Cellar
- Treasure: [[Flotsam]]
- Exits: 5 (east, locked door)

## 5. Race
> A dry channel.

## NPC: Miller
White to the elbows.
- Traits: Strong, Scary
- Wants: the wheel stopped

## Location: Mill cellar
- 1-3: Eels cross the floor | 2 mill eels | A wet track
- 4-6: The miller's partner | ghoul

## Table: Flotsam
- 5c, Rope
- 5c, Mallet
"""
