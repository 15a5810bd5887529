"""The ZIPs of Google Takeout, Pocket and Safari.

They may also hold passwords, cards and mail, so here alone a file is chosen by its name.
Nothing is unpacked to the disk.
"""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from profiles.imports import limits
from profiles.imports.formats.entries import Entry, Items, RefusedError, Remark

MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MAX_FILES = 1000

# Google and Safari translate the names, and Safari adds the profile's.
_HISTORY = (
    "(browser ?)?history|verlauf|historique|historial|cronologia|histórico|geschiedenis"
    "|historia|historik|история|履歴|历史记录"
)
_BOOKMARKS = (
    "bookmarks|reading ?list|ril_export|lesezeichen|favoris|signets|marcadores|preferiti"
    "|segnalibri|favoritos|bladwijzers|zakładki|bokmärken|закладки|ブックマーク|书签"
)
_SUFFIX = r"( ?[-–(][^/]*| \d+)?"
_NAME = rf"({_HISTORY}){_SUFFIX}\.json|({_BOOKMARKS}){_SUFFIX}\.html|part_\d+\.csv"
_KNOWN = re.compile(
    rf"((?!takeout/)[^/]+/)?({_NAME})"
    rf"|([^/]+/)?(takeout/)?chrome/({_NAME})"
    r"|([^/]+/)?(takeout/)?my ?activity/chrome/my ?activity\.json"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
_DAMAGED = "The archive is cut short or damaged. Download it again."


class Archive(NamedTuple):
    zip: zipfile.ZipFile
    known: list[zipfile.ZipInfo]


class _ModestReader(io.BufferedReader):
    """`zipfile` reads the whole table of contents at once, however many files it lists."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > limits.MAX_PIECE_LENGTH:
            raise RefusedError("The archive holds too many files. Export only the browser's data.")
        return super().read(size)


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with _ModestReader(io.FileIO(path)) as file:
        try:
            archive = zipfile.ZipFile(file)
        except _DAMAGE:
            raise RefusedError(_DAMAGED) from None
        known = [info for info in archive.infolist() if _is_known(info.filename)]
        _check(known)
        yield Archive(archive, known)


def read(archive: Archive, read_file: Callable[[IO[bytes]], Items]) -> Items:
    """A file that cannot be read is reported, and does not cost the others."""
    refusals = []
    for info in archive.known:
        name = Path(info.filename).name
        try:
            with archive.zip.open(info) as file:
                for item in read_file(file):
                    if isinstance(item, Entry):
                        item.file = name
                    yield item
        except RefusedError as refusal:
            refusals.append(f"{name}: {refusal}")
        except _DAMAGE:
            raise RefusedError(_DAMAGED) from None
    if len(refusals) == len(archive.known):
        raise RefusedError(refusals[0])
    yield from map(Remark, refusals)
    if others := sum(not info.is_dir() for info in archive.zip.infolist()) - len(archive.known):
        yield Remark(f"Other files in the archive, which were not opened: {others:,}.")


def _is_known(name: str) -> bool:
    return bool(_KNOWN.fullmatch(unicodedata.normalize("NFC", name).replace("\\", "/").lower()))


def _check(known: list[zipfile.ZipInfo]) -> None:
    """The sizes that an archive declares can be trusted, since `zipfile` reads no further."""
    if not known:
        raise RefusedError(
            "The archive has no history or bookmarks under a name that Kith knows. "
            "Unpack it, and import the file itself."
        )
    if len(known) > MAX_FILES:
        raise RefusedError(f"The archive has more than the limit of {MAX_FILES:,} files to import.")
    if any(info.flag_bits & 1 for info in known):
        raise RefusedError("The archive has a password. Unpack it, and import the file itself.")
    if any(info.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED} for info in known):
        raise RefusedError("The archive is packed in an unusual way. Import the file itself.")
    packed = sum(info.compress_size for info in known)
    unpacked = sum(info.file_size for info in known)
    if unpacked > max(limits.MB, packed * limits.MAX_COMPRESSION):
        raise RefusedError(
            "The archive looks like a ZIP bomb: it would unpack to more than the limit of "
            f"{limits.MAX_COMPRESSION} times its size."
        )
    if unpacked > limits.MAX_FILE_BYTES:
        raise RefusedError(f"{limits.TOO_LARGE} That counts its size when unpacked.")
