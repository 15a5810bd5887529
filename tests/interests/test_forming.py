import pytest

from tests.interests.reading import interest_in, interests, read


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("run", [6, 3, 1])
def test_a_dozen_pages_on_two_subjects_make_two_interests(ada, request, with_model, run):
    if with_model:
        request.getfixturevalue("model")
    for _ in range(6 // run):
        read(ada, "bees", run)
        read(ada, "sailing", run)

    assert [(each["state"], each["pages"]) for each in interests(ada)] == [("active", 6)] * 2
    page = ada.client.get("/interests/").text
    assert interest_in(ada, "bees")["label"] in page
    assert interest_in(ada, "sailing")["label"] in page
