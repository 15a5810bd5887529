import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kith.settings")

http = get_asgi_application()

from kith.live.routing import websocket  # noqa: E402  # Needs the models, loaded just above.

application = ProtocolTypeRouter({"http": http, "websocket": websocket})
