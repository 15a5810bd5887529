from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from community.actions import credentials, notices
from community.forms import EmailForm, TokenForm
from community.http import MemberRequest, redirect_back


def account(request: MemberRequest) -> HttpResponse:
    form = EmailForm(request.POST or None, instance=request.user)
    if form.is_valid():
        request.user.save(update_fields=["email"])
        messages.success(request, "Saved.")
        return redirect("community:account")
    return render(request, "community/account.html", {"form": form})


@never_cache
def tokens(request: MemberRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    new_token = ""
    if form.is_valid():
        new_token = credentials.create_token(request.user, form.cleaned_data["name"])
        form = TokenForm()
    context = {"form": form, "new_token": new_token, "tokens": request.user.api_tokens.all()}
    return render(request, "community/tokens.html", context)


@require_POST
def revoke_token(request: MemberRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=pk).delete()
    return redirect("community:tokens")


@require_POST
def dismiss(request: MemberRequest, pk: int) -> HttpResponse:
    notices.dismiss(get_object_or_404(request.user.notices, pk=pk))
    return redirect_back(request)
