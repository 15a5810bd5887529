from django.contrib import admin
from django.urls import include, path

from kith import api, views

handler500 = views.server_error

urlpatterns = [
    path("", include("search.urls")),
    path("", include("profiles.urls")),
    path("", include("community.urls")),
    path("accounts/", include("community.account_urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", api.urls()),
    path("health", views.health, name="health"),
]
