"""Character sheets as a PDF, a page to each, with room for a pencil."""
