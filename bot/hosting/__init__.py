"""Keeping the process running: settings, health, backups and the watchdog."""
