"""Turns, travel and days, with their checks and what they use up."""
