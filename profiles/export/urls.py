from django.urls import path

from profiles.export import views

app_name = "export"

urlpatterns = [
    path("", views.data, name="data"),
    path("kith.json", views.download, {"kind": "json"}, name="json"),
    path("kith-bookmarks.html", views.download, {"kind": "bookmarks"}, name="bookmarks"),
    path("delete/", views.delete_account, name="delete"),
]
