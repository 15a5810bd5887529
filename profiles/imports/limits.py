"""How much an import takes. Ten years of browsing is about a million visits, or 400 MB of JSON."""

MB = 2**20

MAX_FILE_BYTES = 1024 * MB  # Also for what is unpacked from an archive
MAX_ENTRIES = 5_000_000
MAX_UNFINISHED = 5  # Imports of one member's, each with a file on the disk
MAX_FOLDER_DEPTH = 100
MAX_PIECE_LENGTH = 32 * MB  # What is held whole: a line, a JSON value, an OPML file
MAX_COMPRESSION = 200  # Histories shrink about twentyfold, and bombs a thousandfold

MAX_NOTE_LENGTH = 10_000
MAX_TAGS = 100
MAX_TAG_LENGTH = 100

FILE_LIMIT = f"{MAX_FILE_BYTES // (1024 * MB)} GB"
TOO_LARGE = f"The file is larger than the limit of {FILE_LIMIT}."
PIECE_TOO_LARGE = f"One part of the file is larger than the limit of {MAX_PIECE_LENGTH // MB} MB."
TOO_DEEP = f"The file is nested deeper than the limit of {MAX_FOLDER_DEPTH} folders."
