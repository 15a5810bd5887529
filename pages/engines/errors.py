"""How an engine can fail. Each message is fit to show, and quotes no query, key or reply."""


class EngineError(Exception):
    """The engine may be ailing, or this query may have upset it. A run of these pauses it."""


class OutageError(EngineError):
    """No query would fare better, so the engine is paused at once."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class EmptyOrBlockedError(EngineError):
    """A run of these means that the engine is down, but never pauses it."""


class QueryRefusedError(EngineError):
    """Says nothing about the engine's health."""


BAD_KEY = "It refused Kith's key."
NO_CREDIT = "Its credit is used up."
REFUSED = "It did not accept this search."
TOO_MANY = "It has had too many searches."
TOO_SLOW = "It took too long to answer."
UNREACHABLE = "It could not be reached."
UNREADABLE = "Its answer could not be read."
