from django.urls import path

from profiles.interests import views

app_name = "interests"
urlpatterns = [
    path("", views.list_interests, name="list"),
    path("ties/", views.switch_tie_breaking, name="ties"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/rename/", views.rename, name="rename"),
    path("<int:pk>/pin/", views.pin, name="pin"),
    path("<int:pk>/mute/", views.mute, name="mute"),
    path("<int:pk>/merge/", views.merge, name="merge"),
    path("<int:pk>/forget/", views.forget, name="forget"),
    path("pages/<int:page_id>/", views.explain_page, name="page"),
    path("pages/<int:page_id>/move/", views.move_page, name="move"),
]
