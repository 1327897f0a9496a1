"""Alembic migrations, run at each start."""
