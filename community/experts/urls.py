from django.urls import path

from community.experts import views

urlpatterns = [
    path("", views.sites, name="sites"),
    path("<int:pk>/", views.site, name="site"),
    path("<int:pk>/read/", views.read_again, name="read_site_again"),
    path("<int:pk>/remove/", views.remove, name="remove_site"),
]
