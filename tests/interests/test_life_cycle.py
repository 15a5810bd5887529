"""The two examples in the SWAMI paper, and the rest of an agent's life."""

from profiles.agents.state import Act
from profiles.interests import actions
from profiles.models.interests import Interest, Placement
from tests.interests.reading import SUBJECTS, interest_in, interests, read
from tests.support.jobs import run_jobs


def acts_of(interest):
    log = Interest.objects.get(pk=interest["id"]).log.exclude(act=Act.PLACED)
    return list(log.order_by("pk").values_list("act", flat=True))


def part_about(interest, word):
    [part] = [child for child in interest["children"] if word in child["label"].lower()]
    return part


def garden(actor, rounds):
    for _ in range(rounds):
        read(actor, "roses", 2, learn=False)
        read(actor, "potatoes", 2, learn=False)
    run_jobs()


def test_a_shift_of_interest(ada):
    """Section 5.3: each new subject gets an agent, and wealth follows attention and rewards."""
    for subject, pages in [("bees", 8), ("sailing", 8), ("chess", 4)]:
        read(ada, subject, pages)
    before = {subject: interest_in(ada, subject) for subject in ["bees", "sailing", "chess"]}

    actions.reward(Interest.objects.get(pk=before["bees"]["id"]), 4)
    read(ada, "stars", 20)

    after = {subject: interest_in(ada, subject) for subject in before}
    assert interests(ada)[0] == interest_in(ada, "stars")
    assert [each["id"] for each in after.values()] == [each["id"] for each in before.values()]
    assert after["bees"]["wealth"] > before["bees"]["wealth"]
    assert after["sailing"]["wealth"] < before["sailing"]["wealth"]
    assert after["chess"]["wealth"] < before["chess"]["wealth"]


def test_specialisation_and_return(ada, hurry):
    """Section 5.4: two sub-agents form, one retires, and is back as soon as its subject is."""
    hurry(half_life=8)
    read(ada, "chess", 10)
    garden(ada, 6)
    whole = interest_in(ada, "garden")
    potatoes = part_about(whole, "potatoes")
    assert part_about(whole, "roses")["pages"] == potatoes["pages"] == 12

    read(ada, "roses", 22)
    assert part_about(interest_in(ada, "garden"), "potatoes")["state"] == "resting"

    read(ada, "potatoes", 1)
    back = part_about(interest_in(ada, "garden"), "potatoes")
    assert (back["id"], back["state"]) == (potatoes["id"], "active")
    assert acts_of(back) == [Act.SPECIALISED, Act.RETIRED, Act.REHIRED]


def test_a_resting_interest_is_rehired_and_found_to_recur(ada, hurry):
    hurry(half_life=5, absence_views=15)
    read(ada, "bees", 6)
    read(ada, "sailing", 24)
    resting = interest_in(ada, "bees")
    assert (resting["state"], resting["kind"]) == ("resting", "short-term")

    read(ada, "bees", 8)

    back = interest_in(ada, "bees")
    assert (back["id"], back["state"], back["kind"]) == (resting["id"], "active", "recurring")


def test_steady_reading_is_a_long_term_interest(ada, hurry):
    hurry(long_term_views=30, absence_views=15)
    for other in ["chess", "stars", "bread", "violin"]:
        read(ada, "bees", 5)
        read(ada, other, 5)
    read(ada, "bees", 5)

    assert interest_in(ada, "bees")["kind"] == "long-term"
    assert interest_in(ada, "stars")["kind"] == "short-term"


def test_death_deletes_no_history(ada, hurry):
    hurry(half_life=3, resting_views_per_page=4)
    read(ada, "bees", 4)
    read(ada, "sailing", 25)

    assert [each["pages"] for each in interests(ada)] == [25]
    assert ada.member.pages.count() == 29
    assert "was let go" in ada.client.get("/interests/").text


def by_hand(actor, pages, **fields):
    """An agent in a state that takes a long history to reach."""
    interest = Interest.objects.create(member=actor.member, kind="short-term", **fields)
    Placement.objects.filter(page__in=pages).update(interest=interest)
    Interest.objects.update(centroid=b"")
    return interest


def test_twins_merge_and_the_elder_keeps_its_identity(ada):
    read(ada, "chess", 5)
    pages = read(ada, "bees", 10)
    elder = interest_in(ada, "bees")
    by_hand(ada, pages[5:])

    read(ada, "bees", 2)

    merged = interest_in(ada, "bees")
    assert (merged["id"], merged["pages"]) == (elder["id"], 12)
    assert acts_of(merged) == [Act.BORN, Act.MERGED]


def test_two_subjects_in_one_interest_part_and_the_older_keeps_the_agent(ada):
    read(ada, "bees", 6)
    first = interest_in(ada, "bees")
    read(ada, "chess", 6)
    Placement.objects.update(interest=first["id"])
    Interest.objects.update(centroid=b"")

    read(ada, "chess", 2)

    assert interest_in(ada, "bees")["id"] == first["id"]
    assert [each["pages"] for each in interests(ada)] == [8, 6]
    assert acts_of(interest_in(ada, "chess")) == [Act.SPLIT]


def rest_a_veteran_on_roses(ada, hurry):
    hurry(half_life=4, specialise_pages=99, hindsight_views=1)
    old_pages = read(ada, "roses", 5)
    read(ada, "chess", 16)
    garden(ada, 5)
    whole = Interest.objects.filter(placements__page__url__contains="potatoes").first()
    Placement.objects.exclude(page__url__contains="chess").update(interest=whole)
    Interest.objects.filter(pk=whole.pk).update(is_indivisible=True)
    veteran = by_hand(ada, old_pages, is_resting=True)
    hurry(specialise_pages=12, review_every=2, merge_affinity=0.95)
    Interest.objects.update(wins_when_examined=0)
    return veteran


def test_no_part_of_a_muted_interest_is_rehired_elsewhere(ada, hurry):
    veteran = rest_a_veteran_on_roses(ada, hurry)
    muted = ada.member.interests.create(is_muted=True, is_curated=True, is_resting=True)
    Interest.objects.filter(pk=veteran.pk).update(parent=muted, head=muted)
    ada.member.interests.filter(parent=None).update(is_curated=True)  # So that none merge

    read(ada, "potatoes", 2)

    veteran.refresh_from_db()
    assert veteran.head == muted


def test_a_resting_agent_is_rehired_for_a_new_sub_group(ada, hurry):
    veteran = rest_a_veteran_on_roses(ada, hurry)

    read(ada, "potatoes", 2)

    roses = part_about(interest_in(ada, "garden"), "roses")
    assert (roses["id"], roses["state"], roses["pages"]) == (veteran.pk, "active", 15)


def test_only_so_many_interests_are_active(ada, hurry):
    hurry(most_active=3)
    subjects = list(SUBJECTS)[:5]
    for subject in subjects:
        read(ada, subject, 4)

    states = [interest_in(ada, subject)["state"] for subject in subjects]
    assert states == ["resting", "resting", "active", "active", "active"]


def test_a_reward_decays_like_a_view(ada, hurry):
    hurry(half_life=10)
    read(ada, "bees", 4)
    actions.reward(Interest.objects.get(), 8)
    rewarded = interest_in(ada, "bees")["wealth"]

    read(ada, "chess", 10)

    assert rewarded > 11
    assert round(interest_in(ada, "bees")["wealth"] / rewarded, 2) == 0.5
