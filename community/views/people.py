"""The directory, and questions between colleagues."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from community import overview
from community.actions import asking
from community.forms import AnswerForm, QuestionForm
from community.http import MemberRequest, membership_or_404, page_of, redirect_back
from community.models import Question
from kith.forms import refusals_shown_in


def directory(request: MemberRequest, slug: str) -> HttpResponse:
    membership = membership_or_404(request.user, slug)
    page = page_of(request, overview.directory(membership.community), 100)
    return render(request, "community/directory.html", {"membership": membership, "page": page})


def ask(request: MemberRequest, slug: str, pk: int) -> HttpResponse:
    membership = membership_or_404(request.user, slug)
    colleague = get_object_or_404(membership.colleagues, pk=pk)
    form = QuestionForm(request.POST or None, initial={"text": request.GET.get("q", "")})
    if form.is_valid():
        return redirect(asking.ask(membership, colleague, form.cleaned_data["text"]))
    return render(request, "community/ask.html", {"form": form, "colleague": colleague})


def questions(request: MemberRequest) -> HttpResponse:
    page = page_of(request, Question.objects.involving(request.user))
    return render(request, "community/questions.html", {"page": page})


def question(request: MemberRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question.objects.involving(request.user), pk=pk)
    is_asker = question.asker.member_id == request.user.pk
    asking.mark_read(question, request.user)
    form = None if is_asker or question.answered_at else AnswerForm(request.POST or None)
    if form and form.is_valid():
        with refusals_shown_in(form):
            asking.answer(question, form.cleaned_data.get("hit"), form.cleaned_data["note"])
            return redirect(question)
    context = {"question": question, "form": form, "is_asker": is_asker}
    return render(request, "community/question.html", context)


@require_POST
def put_off_question(request: MemberRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question.objects.involving(request.user), pk=pk)
    asking.mark_read(question, request.user)
    messages.info(request, "It waits for you under Questions, in the menu.")
    return redirect_back(request)


@require_POST
def share_answer(request: MemberRequest, pk: int) -> HttpResponse:
    question = get_object_or_404(Question, asker__member=request.user, pk=pk)
    asking.share_answer(question)
    messages.success(request, f"Shared with {question.asker.community}.")
    return redirect(question)


@require_POST
def delete_question(request: MemberRequest, pk: int) -> HttpResponse:
    asking.delete(get_object_or_404(Question.objects.involving(request.user), pk=pk))
    return redirect("community:questions")
