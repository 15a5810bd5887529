from django.urls import path

from profiles.imports import views

app_name = "imports"
urlpatterns = [
    path("", views.imports, name="list"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/skipped/", views.skipped, name="skipped"),
    path("<int:pk>/reading/", views.choose_reading, name="reading"),
    path("<int:pk>/undo/", views.undo, name="undo"),
    path("<int:pk>/folders/", views.folders, name="folders"),
    path("<int:pk>/share/", views.share, name="share"),
]
