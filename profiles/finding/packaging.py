"""The extension and the bookmarklet, made out for one server."""

import io
import json
from typing import Any
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings

BROWSERS = {"chrome", "firefox"}
_THIS_MACHINE = {"127.0.0.1", "localhost"}


def package(browser: str, origin: str) -> bytes:
    """A ZIP that holds no secret: the extension gets its token when the member connects it."""
    source = settings.ASSETS_DIR / "extension"
    files = {path.relative_to(source).as_posix(): path.read_bytes() for path in source.rglob("*.*")}
    manifest = _manifest(json.loads(files["manifest.json"]), browser, origin)
    files |= {
        "manifest.json": json.dumps(manifest, indent=2).encode(),
        "server.js": f"export const SERVER = {json.dumps(origin)};\n".encode(),
        "kith.css": (settings.ASSETS_DIR / "static/css/kith.css").read_bytes(),
    }
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    return packed.getvalue()


def bookmarklet(save_url: str) -> str:
    query = "new URLSearchParams({url:location.href,title:document.title})"
    return f"javascript:void(open({json.dumps(f'{save_url}?')}+{query},'_blank','noreferrer'))"


def _manifest(common: dict[str, Any], browser: str, origin: str) -> dict[str, Any]:
    host = urlsplit(origin).hostname or ""
    # A private search must be noticed under either name. Firefox's patterns take no port.
    names = _THIS_MACHINE if host in _THIS_MACHINE else {f"[{host}]" if ":" in host else host}
    portal = [f"*://{name}/*" for name in sorted(names)]
    manifest = common | {
        "host_permissions": portal,
        "content_scripts": [{"matches": portal, "js": ["portal.js"], "run_at": "document_start"}],
    }
    if browser == "firefox":
        manifest["background"] = {"scripts": ["background.js"], "type": "module"}
        manifest["browser_specific_settings"] = {
            "gecko": {
                "id": f"kith@{host.replace(':', '-')}",
                "strict_min_version": "140.0",
                "data_collection_permissions": {"required": ["browsingActivity", "websiteContent"]},
            }
        }
    return manifest
