"""The parts of allauth that Kith uses. Its sign-up and mail pages stay unmounted."""

from allauth.account import views
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.urls import path, re_path, reverse_lazy
from django.views.generic import TemplateView

from community import single_sign_on

urlpatterns = [
    path("login/", views.login, name="account_login"),
    path("logout/", views.logout, name="account_logout"),
    path("inactive/", views.account_inactive, name="account_inactive"),
    path(
        "password/",
        views.PasswordChangeView.as_view(success_url=reverse_lazy("password_changed")),
        name="account_change_password",
    ),
    path(
        "password/changed/",
        TemplateView.as_view(template_name="account/password_changed.html"),
        name="password_changed",
    ),
    re_path(
        r"^password/reset/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        views.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path(
        "password/reset/done/",
        views.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    path(
        "password/none/",
        TemplateView.as_view(template_name="account/no_password.html"),
        name="account_set_password",
    ),
    path("oidc/<slug:provider_id>/login/", single_sign_on.start, name="openid_connect_login"),
    path("oidc/<slug:provider_id>/login/callback/", oidc.callback, name="openid_connect_callback"),
    path("oidc/cancelled/", views.login, name="socialaccount_login_cancelled"),
]
