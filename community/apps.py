from importlib import import_module

from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "community"

    def ready(self) -> None:
        import_module("community.receivers")
        import_module("community.experts.receivers")
        import_module("community.recommending.receivers")
