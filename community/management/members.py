from django.core.management import CommandError

from community.models import Member


def member_named(name: str) -> Member:
    try:
        return Member.objects.get(username__iexact=name)
    except Member.DoesNotExist:
        raise CommandError(f"There is no member called {name!r}.") from None
