from django.apps import AppConfig

from pages.engines import engines_from_settings


class PagesConfig(AppConfig):
    name = "pages"

    def ready(self) -> None:
        engines_from_settings()  # A malformed setting stops start-up, not the first search.
