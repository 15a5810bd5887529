from functools import cached_property

from django.db import models

from pages.addresses import KEY_LENGTH, MAX_URL_LENGTH, Address, parse_address
from pages.hits import MAX_TITLE_LENGTH


class Addressed(models.Model):
    """A row about one web page."""

    url = models.CharField(max_length=MAX_URL_LENGTH)
    key = models.CharField(max_length=KEY_LENGTH)
    title = models.CharField(max_length=MAX_TITLE_LENGTH)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title

    @cached_property
    def address(self) -> Address:
        return parse_address(self.url)
