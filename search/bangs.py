"""Shortcuts that take a query elsewhere, such as `!w`."""

from urllib.parse import quote

from django.core.exceptions import ValidationError

from community.models import Member

MAX_OWN = 200
BUILT_IN = {
    "g": "https://www.google.com/search?q=%s",
    "ddg": "https://duckduckgo.com/?q=%s",
    "i": "https://duckduckgo.com/?ia=images&iax=images&q=%s",
    "m": "https://www.openstreetmap.org/search?query=%s",
    "w": "https://en.wikipedia.org/w/index.php?search=%s",
    "gh": "https://github.com/search?q=%s",
    "so": "https://stackoverflow.com/search?q=%s",
    "yt": "https://www.youtube.com/results?search_query=%s",
    "scholar": "https://scholar.google.com/scholar?q=%s",
}


def fill(template: str, text: str) -> str:
    return template.replace("%s", quote(text, safe=""))


def destination(member: Member, text: str) -> str | None:
    """Where the query's first known bang leads. Others, as in `!important`, are just words."""
    words = text.split()
    if not any(word.startswith("!") for word in words):
        return None
    known = BUILT_IN | dict(member.bangs.values_list("name", "template"))
    for index, word in enumerate(words):
        if word.startswith("!") and (template := known.get(word[1:].lower())):
            return fill(template, " ".join(words[:index] + words[index + 1 :]))
    return None


def define(member: Member, name: str, template: str) -> None:
    if member.bangs.exclude(name=name).count() >= MAX_OWN:
        raise ValidationError(f"You can have {MAX_OWN} bangs at most.")
    member.bangs.update_or_create(name=name, defaults={"template": template})
