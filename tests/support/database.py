from django.apps import apps


def everything_stored():
    """Every row of every table, to compare before and after, or to search for a word."""
    return {
        model._meta.label: [repr(row) for row in model._base_manager.order_by("pk").values()]
        for model in apps.get_models()
    }


def is_stored(word):
    return [
        label
        for label, rows in everything_stored().items()
        if any(word.lower() in row.lower() for row in rows)
    ]
