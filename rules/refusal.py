"""The one error that is meant for people."""


class Refusal(Exception):
    """Something cannot be done. Its text is one sentence: the cause, then the next step."""
