"""Full-text search. Documents are numbered, and each belongs to one named shelf.

The database only says which documents hold a token. A token carries its term's weight in that
document, so the ranking is computed here, and is the same on any database.
"""

from pages.index.describing import Document
from pages.index.postings import Numbers
from pages.index.ranking import Ranking, complete, named, search
from pages.index.shelving import discard, put, remove
from pages.index.spelling import Respelling, respellings

__all__ = [
    "Document",
    "Numbers",
    "Ranking",
    "Respelling",
    "complete",
    "discard",
    "named",
    "put",
    "remove",
    "respellings",
    "search",
]
