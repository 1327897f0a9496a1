"""/table: `rolls` rolls on one, `cards` shows and changes one, and `commands` leads to both."""
