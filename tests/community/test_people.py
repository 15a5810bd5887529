import pytest

from community.actions import asking
from community.models import Question
from tests.support.html import soup, text
from tests.support.jobs import run_jobs
from tests.support.web import article

ANSWER = {"url": "https://example.org/mites", "title": "Mite control", "note": "Works for us"}


def ask(asker, colleague, question="How to treat varroa?"):
    path = f"/c/lab/people/{colleague.membership.pk}/ask/"
    return asker.client.post(path, {"text": question})


def test_a_question_goes_from_the_results_page_to_an_answer_that_others_find(ada, ben, cy):
    ada.finds("varroa", "https://example.org/bees", "Bee health")
    link = soup(ben.client.get("/search?q=varroa")).select_one("[aria-label='Ask ada']")["href"]
    assert soup(ben.client.get(link)).select_one("textarea").text.strip() == "varroa"
    assert not Question.objects.exists()

    path = ben.client.post(link, {"text": "Oxalic acid dosage?"}).url
    assert "ben has a question for you" in text(ada.client.get("/"))
    ada.client.post(path, ANSWER)
    assert "has a question" not in text(ada.client.get("/"))
    assert "ada answered your question" in text(ben.client.get("/"))
    assert "Works for us" in text(ben.client.get(path))
    assert "answered your question" not in text(ben.client.get("/"))
    assert cy.search("oxalic acid dosage")["community"] == []

    ben.client.post(f"{path}share/")

    [hit] = cy.search("oxalic acid dosage")["community"]
    assert (hit["url"], hit["promoted"]) == (ANSWER["url"], True)
    assert "You have shared this link" in text(ben.client.get(path))


def test_sharing_an_answer_does_not_teach_a_question_with_always_private_words(ada, ben, cy):
    ben.client.post("/settings/private/", {"words": "diabetes"})
    path = ask(ben, ada, "Diabetes and honey?").url
    ada.client.post(path, ANSWER)

    ben.client.post(f"{path}share/")

    assert cy.search("diabetes")["community"] == []
    assert [hit["url"] for hit in cy.search("mite control")["community"]] == [ANSWER["url"]]


@pytest.mark.parametrize("wording", ["See {}", "See {}.", "It works ({}), I think", "<{}>"])
def test_an_address_typed_into_an_answer_is_its_link_and_gets_its_pages_title(
    ada, ben, cy, site, wording
):
    url = site.add("/Mite_(bee)", article("Mite control", "Oxalic acid works. " * 20))
    path = ask(ben, ada).url
    ada.client.post(path, {"note": wording.format(url)})
    assert soup(ben.client.get(path)).select_one(".card a").text == url

    ben.client.post(f"{path}share/")
    run_jobs()

    [hit] = cy.search("varroa")["community"]
    assert (hit["url"], hit["title"]) == (url, "Mite control")
    assert hit["note"].startswith("A colleague’s answer: ")


def test_a_question_can_be_left_for_later(ada, ben):
    ask(ben, ada)

    ada.client.post(soup(ada.client.get("/")).select_one(".notices form")["action"])

    assert "has a question" not in text(ada.client.get("/"))
    assert "varroa" in text(ada.client.get("/questions/"))


def test_a_question_is_between_its_two_people(ada, ben, cy):
    path = ask(ben, ada).url

    assert cy.client.get(path).status_code == 404
    assert cy.client.post(path, ANSWER).status_code == 404
    assert "varroa" not in text(cy.client.get("/questions/"))
    ben.client.post(path, ANSWER)
    assert Question.objects.get().answered_at is None


def test_an_answer_needs_something_in_it_and_no_secret(ada, ben):
    path = ask(ben, ada).url

    assert "Give an answer, a link or both" in text(ada.client.post(path, {"note": " "}))
    assert "secret" in text(ada.client.post(path, {"url": "https://ada:pw@example.org/"}))
    assert Question.objects.get().answered_at is None


def test_mail_goes_out_where_there_is_a_mail_server(ada, ben, settings, mailoutbox):
    ada.client.post("/settings/", {"email": "ada@example.org"})
    ask(ben, ada, "Before there was a server")
    settings.SENDS_MAIL = True

    path = ask(ben, ada, "Mites & co?\r\nBcc: eve@example.org").url
    run_jobs()

    [mail] = mailoutbox
    assert (mail.recipients(), mail.subject) == (["ada@example.org"], "ben has a question for you")
    assert "Mites & co?" in mail.body
    assert settings.BASE_URL + path in mail.body


def test_questions_are_limited(ada, ben, monkeypatch):
    monkeypatch.setattr(asking, "QUESTIONS_PER_HOUR", 2)

    statuses = [ask(ben, ada, f"Question {number}").status_code for number in range(6)]

    assert statuses[:2] == [302, 302]
    assert 429 in statuses


def test_proposed_subjects_stay_private_until_confirmed(ada, ben):
    for number in range(4):
        ada.finds(f"beekeeping {number}", f"https://example.org/{number}", f"Beekeeping {number}")
    run_jobs()

    assert soup(ada.client.get("/c/lab/me/")).select_one("[aria-label='Add beekeeping' i]")
    assert "beekeeping" not in text(ben.client.get("/c/lab/people/")).lower()

    ada.client.post("/c/lab/me/expertise/", {"word": "beekeeping", "confirmed": "true"})
    assert "beekeeping" in text(ben.client.get("/c/lab/people/"))

    ada.client.post("/c/lab/me/expertise/", {"word": "beekeeping"})
    assert "beekeeping" not in text(ben.client.get("/c/lab/people/"))
    assert not soup(ada.client.get("/c/lab/me/")).select_one("[aria-label='Add beekeeping' i]")
