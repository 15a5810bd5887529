from django.contrib import messages
from django.db.models import Count, Min, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from community.http import MemberRequest, membership_or_404, page_of
from community.models import Open
from kith.forms import refusals_shown_in
from profiles.imports import actions
from profiles.imports.forms import UploadForm
from profiles.imports.live import list_context, progress_context
from profiles.models import Page
from profiles.models.imports import Import

LINKS_PER_PREVIEW = 200

shows_a_form = require_http_methods(["GET", "HEAD", "POST"])


@shows_a_form
def imports(request: MemberRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_shown_in(form):
            return redirect(actions.start(request.user, **form.cleaned_data))
    context = {"form": form, **list_context(request.user)}
    return render(request, "imports/list.html", context, status=400 if form.errors else 200)


@require_safe
def detail(request: MemberRequest, pk: int) -> HttpResponse:
    return render(request, "imports/detail.html", progress_context(_own_import(request, pk)))


@require_safe
def skipped(request: MemberRequest, pk: int) -> HttpResponse:
    source = _own_import(request, pk)
    context = {"import": source, "page": page_of(request, source.skips.order_by("pk"), 100)}
    return render(request, "imports/skipped.html", context)


@require_POST
def choose_reading(request: MemberRequest, pk: int) -> HttpResponse:
    source = _own_import(request, pk)
    actions.choose_reading(source, reads_pages="read" in request.POST)
    return redirect(source)


@shows_a_form
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    source = _own_import(request, pk)
    if request.method != "POST":
        return render(request, "imports/undo.html", {"import": source})
    actions.undo(source)
    return redirect("imports:list")


@require_safe
def folders(request: MemberRequest, pk: int) -> HttpResponse:
    source = _own_import(request, pk)
    # A folder goes by the id of a bookmark in it, which keeps its name out of addresses.
    rows = source.bookmarks.values("folder").annotate(
        first=Min("pk"), links=Count("page", distinct=True)
    )
    context = {
        "import": source,
        "page": page_of(request, rows.order_by("folder"), 500),
        "memberships": [one for one in request.user.all_memberships if one.contributes],
    }
    return render(request, "imports/folders.html", context)


@shows_a_form
def share(request: MemberRequest, pk: int) -> HttpResponse:
    source = _own_import(request, pk)
    membership = membership_or_404(request.user, request.GET.get("community", ""))
    names = source.bookmarks.filter(pk__in=_ids(request.GET, "folder")).values("folder")
    shared = Open.objects.filter(membership=membership, is_share=True).values("link__key")
    pages: QuerySet[Page] = (
        request.user.pages.filter(pk__in=source.bookmarks.filter(folder__in=names).values("page"))
        .filter(pk__gt=max(_ids(request.GET, "after"), default=0))
        .exclude(key__in=shared)
        .order_by("pk")
    )
    part = list(pages[:LINKS_PER_PREVIEW])
    left = pages.count() - len(part)
    if request.method == "POST":
        ticked = set(_ids(request.POST, "link"))
        count = actions.share(membership, [page for page in part if page.pk in ticked])
        messages.success(
            request, f"You shared {count} link{pluralize(count)} with {membership.community}."
        )
        # The next part starts after this one, so a link that was left out is not offered again.
        return redirect(f"{request.get_full_path()}&after={part[-1].pk}" if left else source)
    links = list(filter(actions.is_shareable, part))
    context = {"import": source, "membership": membership, "links": links, "left": left}
    return render(request, "imports/share.html", context)


def _own_import(request: MemberRequest, pk: int) -> Import:
    return get_object_or_404(request.user.imports, pk=pk)


def _ids(parameters: QueryDict, name: str) -> list[int]:
    return [int(one) for one in parameters.getlist(name) if one.isdecimal() and len(one) < 19]
