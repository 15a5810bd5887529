"""Reads the lists in a JSON file an item at a time, since a history may not fit in memory."""

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn, TextIO

from profiles.imports import limits
from profiles.imports.formats.entries import CUT_SHORT, RefusedError

CHUNK_LENGTH = 2**18
LONGEST_TOKEN = len(r"\ud83d\udd8b")

_SPACE = re.compile(r"\s*")
_decode = json.JSONDecoder(strict=False).raw_decode


class JsonStream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._buffer = ""
        self._at = 0
        self._lines_dropped = 0

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> Any:
        """The next value, whole."""
        self.peek()
        while True:
            try:
                value, end = _decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                near_end = len(self._buffer) - error.pos <= LONGEST_TOKEN
                if not near_end and not error.msg.startswith("Unterminated"):
                    self._refuse(error.pos)
                if not self._read_more():
                    raise RefusedError(CUT_SHORT) from None
            except RecursionError:
                raise RefusedError(limits.TOO_DEEP) from None
            except ValueError:  # A number thousands of digits long
                self._refuse(self._at)
            else:
                # A number at the edge of the buffer may go on beyond it.
                if len(self._buffer) - end > LONGEST_TOKEN or not self._read_more():
                    self._at = end
                    return value

    def items(self) -> Iterator[Any]:
        """The items of the list that comes next."""
        for _ in self._members("[", "]"):
            yield self.value()

    def keys(self) -> Iterator[Any]:
        """The keys of the object that comes next. After each, the caller reads its value."""
        for _ in self._members("{", "}"):
            key = self.value()
            self._expect(":")
            yield key

    def skip(self) -> None:
        for _ in self.items() if self.peek() == "[" else [self.value()]:
            pass

    def finish(self) -> None:
        if self.peek():
            self._refuse(self._at)

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._expect(",")
        self._at += 1

    def _expect(self, character: str) -> None:
        if not self.peek():
            raise RefusedError(CUT_SHORT)
        if self.peek() != character:
            self._refuse(self._at)
        self._at += 1

    def _read_more(self) -> bool:
        unread = len(self._buffer) - self._at
        if unread >= limits.MAX_PIECE_LENGTH:
            raise RefusedError(limits.PIECE_TOO_LARGE)
        # Doubling keeps the time linear when one value spans many chunks.
        if more := self._stream.read(max(CHUNK_LENGTH, unread)):
            self._lines_dropped += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _refuse(self, position: int) -> NoReturn:
        line = self._lines_dropped + self._buffer.count("\n", 0, position) + 1
        raise RefusedError(f"The file is damaged: line {line:,} is not valid JSON.") from None
