"""Random tables: `table` is what one is, `building` checks one, and `rolling` rolls on it."""
