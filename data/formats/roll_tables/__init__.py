"""Random tables, from a file of any kind or a form.

`ways` takes the way that an import names: `reading`, which tells the formats apart, or one of the
plain rules in `loose`. Each ends in `mending` and `entries`, and `audit` holds the result against
the file. `rolls` reads odds as people write them.
"""
