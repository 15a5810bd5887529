from ninja import Router

from community.api import links, me, people

router = Router()
for part in [me, links, people]:
    router.add_router("", part.router)
