"""The demo's pages: an article for each of some of Python's modules, from its docstrings."""

import inspect
import pydoc
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from textwrap import shorten

from django.utils.html import format_html, format_html_join

from pages.text.terms import keywords

MODULES = {
    "asyncio": "base_events events futures locks protocols queues runners selector_events streams "
    "taskgroups tasks threads timeouts transports",
    "email": "charset encoders errors feedparser generator header headerregistry message "
    "mime.application mime.audio mime.image mime.message mime.multipart mime.text parser policy "
    "utils",
    "xml": "dom.expatbuilder dom.minidom dom.xmlbuilder etree.ElementTree sax.expatreader "
    "sax.handler sax.saxutils sax.xmlreader",
    "unittest": "case loader main mock result runner suite",
    "http": "client cookiejar cookies server",
    "urllib": "error parse request robotparser",
    "logging": "config handlers",
    "": "argparse base64 csv doctest fractions gzip imaplib json mailbox pathlib poplib random "
    "shutil smtplib socketserver statistics tarfile tempfile zipapp zipfile",
}
# Each page's path, with its module
NAMES = {
    f"/{package or 'library'}/{module}.html": f"{package}.{module}".lstrip(".")
    for package, modules in MODULES.items()
    for module in modules.split()
}

_PROSE = re.compile(r"[A-Z][a-z]* [^=>|]+\.")
_MAX_SECTIONS = 40
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<article><h1>{title}</h1>{body}</article><nav><h2>See also</h2><ul>{links}</ul></nav></html>"""


@dataclass(frozen=True)
class Manual:
    title: str
    snippet: str
    html: bytes
    counts: Counter[str]

    @classmethod
    def at(cls, path: str) -> "Manual":
        name = NAMES[path]
        module = import_module(name)
        summary, introduction = pydoc.splitdoc(pydoc.getdoc(module))
        title = f"{name} — {summary.rstrip('.')}" if summary else name
        blocks = [("p", text) for text in _paragraphs(introduction)]
        for heading, paragraphs in list(_sections(module, name))[:_MAX_SECTIONS]:
            blocks += [("h2", heading), *(("p", text) for text in paragraphs)]
        prose = " ".join(text for tag, text in blocks if tag == "p")
        folder = path.rpartition("/")[0]
        siblings = [(other, NAMES[other]) for other in NAMES if other.startswith(folder)]
        html = format_html(
            _PAGE,
            title=title,
            body=format_html_join("\n", "<{0}>{1}</{0}>", blocks),
            links=format_html_join("", '<li><a href="{}">{}</a></li>', siblings),
        )
        return cls.of(title, prose, html.encode())

    @classmethod
    def of(cls, title: str, text: str, html: bytes) -> "Manual":
        counts = Counter(keywords(title) * 20 + keywords(text))
        return cls(title, shorten(text[:400], 170, placeholder="…"), html, counts)


def _sections(owner: object, module_name: str) -> Iterator[tuple[str, list[str]]]:
    """The public classes, functions and methods that say something about themselves."""
    for name, member in vars(owner).items():
        is_code = inspect.isclass(member) or inspect.isfunction(member)
        if is_code and member.__module__ == module_name and not name.startswith("_"):
            if paragraphs := _paragraphs(member.__doc__ or ""):
                yield member.__qualname__, paragraphs
            if inspect.isclass(member) and inspect.ismodule(owner):
                yield from _sections(member, module_name)


def _paragraphs(docstring: str) -> list[str]:
    """Without its examples and tables."""
    blocks = (" ".join(block.split()) for block in re.split(r"\n\s*\n", docstring))
    return [block for block in blocks if _PROSE.fullmatch(block)]
