from django.urls import path

from search.views import options, preferences, results, start

app_name = "search"

urlpatterns = [
    path("", start.home, name="home"),
    path("search", results.results, name="results"),
    path("suggest", start.suggest, name="suggest"),
    path("opensearch.xml", start.opensearch, name="opensearch"),
    path("welcome/", start.welcome, name="welcome"),
    path("status/", start.status, name="status"),
    path("result", options.result, name="result"),
    path("settings/search/", preferences.preferences, name="preferences"),
    path("settings/search/sites/", preferences.set_site_rule, name="set_site_rule"),
    path("settings/search/bangs/<int:pk>/delete/", preferences.delete_bang, name="delete_bang"),
]
