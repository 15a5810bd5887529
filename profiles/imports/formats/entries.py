"""What every reader produces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, TextIO

from profiles.imports import limits

FOLDER_SEPARATOR = " / "
UNDECODABLE = "\N{REPLACEMENT CHARACTER}"

CUT_SHORT = "The file is cut short. Export or copy it again."
UNKNOWN = "This is not a history or bookmarks file of a kind that Kith knows."


class RefusedError(Exception):
    """The file as a whole cannot be imported. The message is fit to show, and names the cause."""


class Filing(NamedTuple):
    """What makes an entry a bookmark."""

    folder: str = ""
    tags: Sequence[str] = ()
    note: str = ""


@dataclass(slots=True)
class Entry:
    """One visit or bookmark, as the file has it. Nothing in it has been checked."""

    url: str
    title: str = ""
    at: datetime | None = None
    filing: Filing | None = None
    line: int | None = None
    fault: str = ""  # Why it must be skipped, if the reader already knows
    file: str = ""  # Which of an archive's files it is in

    @property
    def length(self) -> int:
        folder, tags, note = self.filing or Filing()
        return sum(map(len, [self.url, self.title, folder, note, *tags]))


class Remark(str):
    """Something about the file that the member should know, though it can be imported."""


Items = Iterator[Entry | Remark]


class Contents(NamedTuple):
    format: str
    items: Items  # Read lazily, and in the same order every time


def text(value: object) -> str:
    """Exporters write null, false or a number where they have no text."""
    return value if isinstance(value, str) else ""


def folder_path(names: Sequence[str]) -> str:
    if len(names) > limits.MAX_FOLDER_DEPTH:
        raise RefusedError(limits.TOO_DEEP)
    return FOLDER_SEPARATOR.join(name.strip()[:200] for name in names if name.strip())


def lines_of(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(limits.MAX_PIECE_LENGTH + 1):
        if len(line) > limits.MAX_PIECE_LENGTH:
            raise RefusedError(limits.PIECE_TOO_LARGE)
        yield line
