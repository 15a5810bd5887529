from django.core.exceptions import ValidationError

from pages.addresses import BadAddressError
from pages.hits import Hit


def hit_from_request(url: str, title: str = "") -> Hit:
    """A hit from what a caller sent. A bad address is a refusal that the caller is shown."""
    try:
        return Hit.clean(url, title)
    except BadAddressError as error:
        raise ValidationError(str(error)) from None
