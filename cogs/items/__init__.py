"""/item and /coins, with loot, the shop and followers' packs."""
