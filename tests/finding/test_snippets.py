import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages.text.snippets import SNIPPET_LENGTH, excerpt, highlight


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("The queries of a bee", "the query", "The [queries] of a bee"),
        ("Crème BRÛLÉE", "creme brulee", "[Crème] [BRÛLÉE]"),
        ("İzmir and İstanbul", "istanbul", "İzmir and [İstanbul]"),
        ("A bee, a beetle, a frisbee", "bee", "A [bee], a beetle, a frisbee"),
        ("C and C++", "c++", "C and [C++]"),
        ("Node.js or NodeJS", "nodejs", "[Node.js] or [NodeJS]"),
        ("Node.js", "node.js", "[Node.js]"),
        ("東京の天気予報です", "天気予報", "東京の[天気予報]です"),
        ("我的猫很可爱", "猫", "我的[猫]很可爱"),
        ("<b>amp</b> & co", "amp", "&lt;b&gt;[amp]&lt;/b&gt; &amp; co"),
        ("Nothing", "", "Nothing"),
    ],
)
def test_matching_words_are_marked(text, query, expected):
    assert highlight(text, query) == expected.replace("[", "<mark>").replace("]", "</mark>")


TEXT = st.text() | st.text("ab <>&\"'.-+İßé猫天\u0301")


@given(TEXT, TEXT)
def test_highlighting_adds_marks_and_nothing_else(text, query):
    for wording in (query, text):
        bare = highlight(text, wording).replace("<mark>", "").replace("</mark>", "")
        assert bare == html.escape(text)


@given(TEXT, TEXT)
def test_an_excerpt_is_short(text, query):
    assert len(excerpt(text * 50, query)) <= SNIPPET_LENGTH + 1
