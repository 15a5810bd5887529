"""The extension and the bookmarklet."""

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache

from community.actions.credentials import create_token
from community.forms import LinkForm
from community.http import MemberRequest
from kith.forms import refusals_shown_in
from pages.hits import MAX_TITLE_LENGTH
from pages.text.plain import one_line
from profiles.finding import packaging, saving


@never_cache
def extension(request: MemberRequest) -> HttpResponse:
    """After a POST, the page holds a new token for the extension to pick up."""
    token = create_token(request.user, "Browser extension") if request.method == "POST" else ""
    bookmarklet = packaging.bookmarklet(_origin(request) + reverse("finding:save"))
    return render(request, "finding/extension.html", {"token": token, "bookmarklet": bookmarklet})


def download(request: MemberRequest, browser: str) -> HttpResponse:
    if browser not in packaging.BROWSERS:
        raise Http404
    disposition = content_disposition_header(True, f"kith-{browser}.zip")
    return HttpResponse(
        packaging.package(browser, _origin(request)),
        content_type="application/zip",
        headers={"Content-Disposition": disposition},
    )


def save(request: MemberRequest) -> HttpResponse:
    """Where the bookmarklet leads. Any site can link here, so nothing is kept until a POST."""
    title = one_line(request.GET.get("title", ""), MAX_TITLE_LENGTH)
    initial = {"url": request.GET.get("url"), "title": title}
    form = LinkForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_shown_in(form):
            saving.save_page(request.user, form.cleaned_data["hit"])
            messages.success(request, "Saved to your history.")
            return redirect("finding:history")
    return render(request, "finding/save.html", {"form": form, **initial})


def _origin(request: HttpRequest) -> str:
    """Where this member's browser finds Kith. What is built from it goes to them alone."""
    has_many_names = "*" in settings.ALLOWED_HOSTS
    return f"{request.scheme}://{request.get_host()}" if has_many_names else str(settings.BASE_URL)
