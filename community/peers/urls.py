from django.urls import path

from community.peers.views import receive_scout

urlpatterns = [
    path("experts", receive_scout, {"kind": "experts"}, name="peer_experts"),
    path("rendezvous", receive_scout, {"kind": "rendezvous"}, name="peer_rendezvous"),
]
