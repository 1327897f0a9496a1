"""/npc, /location, /table and /loot."""
