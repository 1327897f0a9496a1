"""The database. Commands see a `Ledger`; the `Store` alone decides when to commit."""
