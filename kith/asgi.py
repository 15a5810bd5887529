import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kith.settings")

http: Any = get_asgi_application()

# These need the models, which the line above has loaded.
from kith.body_limit import BodyLimitMiddleware  # noqa: E402
from kith.live.routing import websocket  # noqa: E402
from kith.threads import KeptThreadsMiddleware  # noqa: E402

http = BodyLimitMiddleware(KeptThreadsMiddleware(http))
application = ProtocolTypeRouter({"http": http, "websocket": websocket})
