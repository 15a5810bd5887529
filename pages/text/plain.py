import regex

# Control characters, lone surrogates (which no database stores) and direction overrides.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]")


def one_line(text: str, limit: int) -> str:
    """Outside text made safe to store: printable, single-spaced, at most `limit` characters."""
    line = " ".join((text if text.isprintable() else _UNPRINTABLE.sub(" ", text)).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"
