"""Earlier names of `cogs.core.jobs`, until their last users have moved."""

from cogs.core.jobs import Job as Errand
from cogs.core.jobs import start_job as hand_over

__all__ = ["Errand", "hand_over"]
