from django.urls import include, path

urlpatterns = [
    path("history/", include("profiles.finding.urls")),
    path("interests/", include("profiles.interests.urls")),
    path("imports/", include("profiles.imports.urls")),
    path("", include("profiles.scouting.urls")),
    path("account/", include("profiles.export.urls")),
]
