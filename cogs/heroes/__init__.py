"""/hero: the sheet for a printed gamebook."""
