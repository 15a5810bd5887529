from ninja import Router

from search.api import preferences, searching

router = Router()
for part in [searching, preferences]:
    router.add_router("", part.router)
