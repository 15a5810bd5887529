import hashlib
import secrets

from django.db import models

from kith.prepared import Prepared

NUMBER_BITS = 40


def new_salt() -> str:
    return secrets.token_hex(16)


class Shelf(models.Model):
    """Documents that are searched together, and ranked without regard to any others."""

    name = models.CharField(max_length=40, unique=True)
    salt = models.CharField(max_length=32, default=new_salt)
    size = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def base(self) -> int:
        """Added to a document's number, this gives its entry's id."""
        return int(self.pk) << NUMBER_BITS

    def digest(self, term: str) -> str:
        """What is stored in place of a term.

        An inverted index holds on to a deleted document's tokens until it is next rewritten, so
        they must not be readable. The salt also keeps other shelves out of a token's postings.
        """
        return hashlib.blake2s(f"{self.salt}{term}".encode(), digest_size=6).hexdigest()


class Entry(models.Model):
    """A document's tokens. The database keeps the inverted index in step with this table."""

    shelf = models.ForeignKey(Shelf, models.CASCADE, related_name="entries")
    sketch = models.TextField()  # Its terms in order, for finding phrases
    tokens = models.TextField()

    def __str__(self) -> str:
        return f"Entry {self.pk}"


def shelf_named(name: str) -> Shelf | None:
    return _shelves_named.first(name)


@Prepared
def _shelves_named(name: str) -> models.QuerySet[Shelf]:
    return Shelf.objects.filter(name=name)
