"""/explore, /travel and /time: turns and days, with their checks and what they use up."""
