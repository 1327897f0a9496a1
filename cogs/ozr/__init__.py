"""OZR for players: saves, harm, gear, rest and xp."""
