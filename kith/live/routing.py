from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.middleware import BaseMiddleware
from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.urls import path, re_path

from kith.live.consumer import LiveConsumer

live: Any = LiveConsumer.as_asgi()
deny: Any = WebsocketDenier.as_asgi()


class SameOriginMiddleware(BaseMiddleware):
    """Browsers send cookies with any site's websocket, so only Kith's own pages may connect.

    Channels' validator compares with ALLOWED_HOSTS, which would let in other ports of the host.
    """

    inner: Any

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        origin = headers.get(b"origin", "")
        ours = {settings.BASE_URL, f"http://{headers.get(b'host')}"}
        application = self.inner if origin in ours else deny
        return await application(scope, receive, send)


routes: list[Any] = [path("ws/", live), re_path("", deny)]
websocket = SameOriginMiddleware(AuthMiddlewareStack(URLRouter(routes)))
