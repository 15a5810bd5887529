"""The sentence model may be absent, arrive later, or be exchanged."""

from community.models.rules import Meaning
from community.recommending import tasks
from pages.signals import model_arrived
from tests.recommending.acts import listed, people, promoted, searches
from tests.support.jobs import run_jobs

ASKED = "cheap apartments to rent"
REPHRASED = "affordable rental housing"


def test_words_serve_until_the_worker_has_embedded_a_link(model, ada, ben):
    searches(ada, ASKED, "flats", title="Apartments for rent")
    assert promoted(ben, "cheap apartments") == ["flats"]
    assert promoted(ben, REPHRASED) == []

    run_jobs()

    assert promoted(ben, REPHRASED) == ["flats"]
    assert people(ben, REPHRASED) == ["ada"]
    assert listed(ben, "python decorators") == []


def test_links_get_their_vectors_when_the_model_arrives(request, ada, ben):
    searches(ada, ASKED, "flats")
    run_jobs()
    assert promoted(ben, REPHRASED) == []

    request.getfixturevalue("model")
    model_arrived.send(sender=None)
    run_jobs()

    assert promoted(ben, REPHRASED) == ["flats"]


def test_another_models_vectors_are_replaced_and_never_compared(model, ada, ben):
    searches(ada, ASKED, "flats")
    run_jobs()
    Meaning.objects.update(model="a smaller one", centre=b"\x01" * 8, vectors=b"\x01" * 16)
    assert promoted(ben, REPHRASED) == []

    tasks.catch_up.run()
    run_jobs()

    assert promoted(ben, REPHRASED) == ["flats"]
