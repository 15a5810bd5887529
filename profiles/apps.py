from importlib import import_module

from django.apps import AppConfig


class ProfilesConfig(AppConfig):
    name = "profiles"

    def ready(self) -> None:
        for feature in ["history", "finding", "imports", "interests", "scouting"]:
            import_module(f"profiles.{feature}.receivers")
