from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from community.http import MemberRequest
from kith.forms import refusals_shown_in
from profiles.export import actions, downloads
from profiles.export.forms import DeleteAccountForm


def data(request: MemberRequest) -> HttpResponse:
    return render(request, "export/data.html")


def download(request: MemberRequest, kind: downloads.Kind) -> StreamingHttpResponse:
    return downloads.download(request.user, kind)


def delete_account(request: MemberRequest) -> HttpResponse:
    form = DeleteAccountForm(request.user, request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            actions.delete_account(request.user)
            request.session.flush()
            messages.success(request, "Your account is deleted, with everything that it held.")
            return redirect("account_login")
    return render(request, "export/delete.html", {"form": form})
