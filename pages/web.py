"""What the page fetcher and the engines' client have in common."""

from aiohttp import ClientResponse
from django.conf import settings

PRODUCT_TOKEN = "Kith"


def user_agent() -> str:
    """Names this installation as the contact, as Wikimedia and others require."""
    return f"{PRODUCT_TOKEN}/1 ({settings.BASE_URL})"


async def read_up_to(response: ClientResponse, limit: int) -> bytes:
    """The decompressed body. Reading stops once it is longer than `limit`."""
    body = bytearray()
    while len(body) <= limit and (chunk := await response.content.readany()):
        body += chunk
    return bytes(body)
