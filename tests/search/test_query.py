import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages.query import Filters


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bees site:WWW.Example.org/path", Filters("bees", sites=("example.org",))),
        ("-Site:example.org bees", Filters("bees", excluded_sites=("example.org",))),
        (
            '“queen bee” -wasp -"paper nest"',
            Filters("queen bee", ("queen bee",), ("wasp", "paper nest")),
        ),
        ("ペット -猫", Filters("ペット", excluded=("猫",))),
        ("git push --force", Filters("git push --force")),
        ("exit code -1 ls -l a-b", Filters("exit code -1 ls -l a-b")),
        ('a lone " mark', Filters('a lone " mark')),
    ],
)
def test_operators_are_told_from_words(text, expected):
    assert Filters.parse(text) == expected


@given(st.lists(st.text("abcé日", min_size=2, max_size=5), min_size=1, max_size=5))
def test_plain_words_are_left_alone(words):
    assert Filters.parse(" ".join(words)) == Filters(" ".join(words))
