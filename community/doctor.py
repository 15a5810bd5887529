from collections.abc import Iterator

from asgiref.sync import async_to_sync

from community.models.engines import AddedEngine
from kith.doctor import Finding
from pages.engines import Query, engines_from_settings, probe


def engines() -> Iterator[Finding]:
    """Sends each engine one search."""
    places = {
        "KITH_ENGINES": engines_from_settings(),
        "the administration, under Engines": [row.as_engine() for row in AddedEngine.objects.all()],
    }
    if not any(places.values()):
        yield Finding("Engines", "There are none, so Kith does not search the web.")
    for place, listed in places.items():
        for engine in listed:
            if error := async_to_sync(probe)(engine, Query("test")).error:
                remedy = f"If this lasts, mend or replace it in {place}."
                yield Finding("Engines", f"{engine.name}: {error}", remedy)
            else:
                yield Finding("Engines", f"{engine.name} answers.")
