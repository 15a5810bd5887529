from django.urls import path

from profiles.scouting import views

app_name = "scouting"
urlpatterns = [
    path("feed/<int:pk>/save/", views.save, name="save"),
    path("feed/<int:pk>/share/", views.share, name="share"),
    path("feed/<int:pk>/dismiss/", views.dismiss, name="dismiss"),
    path("feed.atom", views.atom_feed, name="atom"),
    path("interests/<int:pk>/scout/", views.scout_now, name="scout_now"),
    path("settings/scouts/", views.preferences, name="preferences"),
    path("settings/scouts/outside/", views.switch_outside, name="switch_outside"),
    path("settings/scouts/atom/revoke/", views.revoke_atom_address, name="revoke_atom"),
]
