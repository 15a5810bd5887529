from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from community.forms import ShareForm
from community.http import MemberRequest, redirect_back, spend_request
from kith.forms import refusals_shown_in
from profiles.models.interests import Interest
from profiles.models.scouting import Find, Scouting
from profiles.scouting import actions, atom, outside, sending


@require_POST
def save(request: MemberRequest, pk: int) -> HttpResponse:
    actions.save(_find_or_404(request, pk))
    return _done(request, "Saved among the bookmarks in your history.")


@require_POST
def dismiss(request: MemberRequest, pk: int) -> HttpResponse:
    actions.dismiss(_find_or_404(request, pk))
    return _done(request, "Dismissed. It will not come back.")


def share(request: MemberRequest, pk: int) -> HttpResponse:
    find, membership = _find_or_404(request, pk), request.user.membership
    if membership is None:
        raise Http404("You are in no community.")
    form = ShareForm(request.POST or None, initial={"url": find.url, "title": find.title})
    if form.is_valid():
        with refusals_shown_in(form):
            actions.share(find, membership, form.cleaned_data["hit"], form.cleaned_data["note"])
            messages.success(request, f"Shared with {membership.community}.")
            return redirect("/")
    return render(request, "community/share.html", {"form": form, "membership": membership})


@require_POST
def scout_now(request: MemberRequest, pk: int) -> HttpResponse:
    sending.scout_now(get_object_or_404(request.user.interests, pk=pk))
    return _done(request, "Scouts are out. Their finds will appear under “For you”.")


@never_cache
def preferences(request: MemberRequest) -> HttpResponse:
    """Posting to it makes a new Atom address."""
    member = request.user
    atom_address = atom.new_address(member) if request.method == "POST" else ""
    interests = Interest.objects.filter(member=member, parent=None, is_muted=False)
    context = {
        "scouting": Scouting.objects.filter(member=member).first(),
        "vocabularies": [
            (interest, outside.words_shown(member, interest))
            for interest in interests.defer("centroid").order_by("is_resting", "-attention")
        ],
        "atom_address": atom_address,
    }
    return render(request, "scouting/preferences.html", context)


@require_POST
def switch_outside(request: MemberRequest) -> HttpResponse:
    outside.switch(request.user, on=request.POST.get("on") == "true")
    return redirect("scouting:preferences")


@require_POST
def revoke_atom_address(request: MemberRequest) -> HttpResponse:
    atom.revoke(request.user)
    messages.success(request, "The address no longer works.")
    return redirect("scouting:preferences")


@login_not_required
@require_safe
@never_cache
def atom_feed(request: HttpRequest) -> HttpResponse:
    if not (member := atom.member_with(request.GET.get("token", ""))):
        raise Http404("This address was revoked, or is incomplete.")
    spend_request(member)
    document = atom.document(member)
    return HttpResponse(document.writeString("utf-8"), content_type=document.content_type)


def _find_or_404(request: MemberRequest, pk: int) -> Find:
    if find := request.user.finds.filter(pk=pk).first():
        return find
    raise Http404("That page is no longer in your feed.")


def _done(request: MemberRequest, message: str) -> HttpResponse:
    """The feed's script asks for the bare message, so that nothing on the page moves."""
    if not request.accepts("text/html"):
        return HttpResponse(message, content_type="text/plain; charset=utf-8")
    messages.success(request, message)
    return redirect_back(request)
