from django.urls import path

from profiles.finding.views import browser, forgetting, history

app_name = "finding"

urlpatterns = [
    path("", history.history, name="history"),
    path("<int:pk>/forget/", history.forget_page, name="forget_page"),
    path("forget/", forgetting.choose, name="forget"),
    path("forget/site/", forgetting.forget_site, name="forget_site"),
    path("forget/time/", forgetting.forget_period, name="forget_period"),
    path("expiry/", forgetting.set_expiry, name="set_expiry"),
    path("save/", browser.save, name="save"),
    path("extension/", browser.extension, name="extension"),
    path("extension/kith-<slug:browser>.zip", browser.download, name="download"),
]
