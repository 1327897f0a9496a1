"""Random tables, from Markdown, plain lines, CSV and Foundry's JSON. `reading` tells which."""
