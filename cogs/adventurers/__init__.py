"""An adventurer's sheet, and making a new one."""
