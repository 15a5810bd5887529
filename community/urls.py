from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import StringConverter

from community.views import account, joining, links, people, privacy
from pages.addresses import KEY_LENGTH


class AddressKeyConverter(StringConverter):
    regex = f"[0-9a-f]{{{KEY_LENGTH}}}"


register_converter(AddressKeyConverter, "address_key")

app_name = "community"

in_a_community: list[URLPattern | URLResolver] = [
    path("", links.home, name="home"),
    path("share/", links.share, name="share"),
    path("moderation/", links.moderation, name="moderation"),
    path("pins/<int:pk>/unpin/", links.unpin, name="unpin"),
    path("links/<address_key:key>/remove/", links.remove, name="remove"),
    path("links/<address_key:key>/restore/", links.restore, name="restore"),
    path("links/<address_key:key>/retract/", privacy.retract, name="retract"),
    path("me/", privacy.contributions, name="contributions"),
    path("me/expertise/", privacy.expertise, name="expertise"),
    path("people/", people.directory, name="directory"),
    path("people/<int:pk>/ask/", people.ask, name="ask"),
    path("invitations/", joining.invitations, name="invitations"),
    path("invitations/<int:pk>/withdraw/", joining.withdraw_invitation, name="withdraw_invitation"),
    path("sites/", include("community.experts.urls")),
    path("switch/", joining.switch, name="switch"),
    path("leave/", joining.leave, name="leave"),
]

urlpatterns = [
    path("c/<str:slug>/", include(in_a_community)),
    path("peer/v1/", include("community.peers.urls")),
    path("setup/<str:token>/", joining.setup, name="setup"),
    path("join/<slug:token>/", joining.join, name="join"),
    path("open", links.open_result, name="open"),
    path("searches/", privacy.searches, name="searches"),
    path("searches/forget/", privacy.forget_all_searches, name="forget_all_searches"),
    path("searches/<int:pk>/forget/", privacy.forget_search, name="forget_search"),
    path("searches/<int:search>/links/<address_key:key>/", links.judge, name="judge"),
    path("questions/", people.questions, name="questions"),
    path("questions/<int:pk>/", people.question, name="question"),
    path("questions/<int:pk>/later/", people.put_off_question, name="put_off_question"),
    path("questions/<int:pk>/share/", people.share_answer, name="share_answer"),
    path("questions/<int:pk>/delete/", people.delete_question, name="delete_question"),
    path("notices/<int:pk>/dismiss/", account.dismiss, name="dismiss"),
    path("settings/", account.account, name="account"),
    path("settings/private/", privacy.always_private, name="always_private"),
    path("settings/tokens/", account.tokens, name="tokens"),
    path("settings/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_token"),
]
