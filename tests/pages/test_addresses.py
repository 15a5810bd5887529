import re
from urllib.parse import urlsplit

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from hypothesis.provisional import urls

from pages.addresses import MAX_URL_LENGTH, BadAddressError, parse_address
from pages.sensitive import holds_secret, is_personal

HEX = "9f86d081884c7d659a2feaa0c55ad015"


def keys(spellings):
    return {parse_address(spelling).key for spelling in spellings}


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "https://a.example/x",
            "HTTP://WWW.A.example.:80/x/#top",
            " https://a.example/x?gclid=1\n",
        ],
        ["https://bücher.example/ü b", "https://xn--bcher-kva.example/%C3%BC%20b"],
        ["https://a.example/a%20b?x=1%262", "https://a.example/a+b?x=1&2"],
        [
            "https://arxiv.org/abs/1706.03762",
            "http://export.arxiv.org/abs/1706.03762v7?context=cs",
            "https://arxiv.org/pdf/1706.03762",
            "https://www.arxiv.org/pdf/1706.03762v2.pdf#page=3",
        ],
        ["https://arxiv.org/abs/hep-th/9711200", "https://arxiv.org/pdf/hep-th/9711200v3"],
    ],
)
def test_spellings_of_one_page_share_a_key(spellings):
    assert len(keys(spellings)) == 1


@pytest.mark.parametrize(
    "pages",
    [
        ["https://a.example/x", "https://a.example/X", "https://a.example:8443/x"],
        ["https://a.example/?a", "https://a.example/?a=", "https://a.example/?a=1"],
        ["https://a.example/#/inbox", "https://a.example/#/sent"],
        ["https://faß.example/", "https://fass.example/"],
        ["https://arxiv.org/abs/1706.0376", "https://arxiv.org/abs/1706.03762"],
        ["https://arxiv.org/abs/1706.03762", "https://notarxiv.org/abs/1706.03762"],
    ],
)
def test_different_pages_have_different_keys(pages):
    assert len(keys(pages)) == len(pages)


def test_only_tracking_is_taken_out_of_an_address():
    address = parse_address("https://a.example/a%2Fb/?a&utm_source=x&b=%20+#part")
    assert address.url == "https://a.example/a%2Fb/?a&b=%20+#part"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a.example",
        "javascript:alert(1)",
        "http://",
        "http://...",
        "http://a..example/",
        "http://a b.example/",
        "http://a.example:port/",
        "http://[::1/",
        "http://a.example\\@b.example/",
        "http://a.example/\r\nSet-Cookie: a",
        "http://a.example/\ud800",
        "http://a.example/" + "ü" * 1000,
    ],
)
def test_a_bad_address_is_refused(text):
    with pytest.raises(BadAddressError):
        parse_address(text)


PIECES = st.sampled_from([*"/?#@:[]%.&=\\ ü", "a", "::1", "utm_id=1", "%2F"]) | st.text(max_size=2)


@given(urls() | st.lists(PIECES, max_size=12).map(lambda pieces: "http://a" + "".join(pieces)))
@example("http://a.example/#!/ü")
def test_an_accepted_address_is_safe_to_store_and_reads_back_the_same(text):
    try:
        address = parse_address(text)
    except BadAddressError:
        assume(False)
    assert re.fullmatch(r"https?://[!-~]+", address.url)
    assert len(address.url) <= MAX_URL_LENGTH
    assert parse_address(address.url) == address
    assert holds_secret(address) or "@" not in urlsplit(address.url).netloc


@pytest.mark.parametrize(
    "url",
    [
        "https://ada:pw@a.example/",
        "https://a.example/?token=SECRET123",
        "https://a.example/?apiKey=abc",
        "https://a.example/?clientSecret=abc",
        "https://a.example/?user%5Bpassword%5D=abc",
        "https://a.example/?a=1;password=abc",
        "https://a.example/#access_token=abc",
        "https://a.example/a;jsessionid=ABC",
        "https://a.example/file?X-Amz-Signature=abc",
        "https://a.example/go?next=https%3A%2F%2Fb.example%2F%3Faccess_token%3Dabc",
        "https://a.example/x/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.abc",
        "https://a.example/back?code=0f8fad5b-d9cb-469f-a165-70867728950e",
        f"https://a.example/reset/MQ/c3k2ab-{HEX}/",
        f"https://a.example/password_resets/{HEX}/edit",
        f"https://a.example/session/email-login/{HEX}",
        f"https://a.example/#/invite/{HEX}",
        f"https://a.example/verify?t={HEX}",
        f"https://a.example/verify/?t={HEX}",
        "https://hooks.a.example/services/T0/B0/a1B2c3D4e5F6g7H8",
    ],
)
def test_a_secret_is_recognised(url):
    assert holds_secret(parse_address(url))


@pytest.mark.parametrize(
    "url",
    [
        "https://docs.djangoproject.com/en/5.2/topics/auth/passwords/#password-validation",
        "https://git-scm.com/docs/git-reset",
        "https://a.example/reset/how-to-reset-a-router-in-2024",
        f"https://github.com/a/b/commit/{HEX}",
        "https://www.youtube.com/watch?v=dQw4w9WgXcQ&list=PLx0sYbCqOb8TBPRdmBHs5Iftvv9TPboYG",
        "https://a.example/?code=DE&key=name&token=ETH&mountain_pass=stelvio",
        "https://a.example/search?q=password",
        "https://medium.com/@ada/bees",
        "https://mail.python.org/pipermail/python-dev/2020/1.html",
        "https://developer.paypal.com/docs/api",
        "https://laravel.com/docs/auth/login",
    ],
)
def test_an_ordinary_page_is_neither_secret_nor_personal(url):
    assert not holds_secret(parse_address(url))
    assert not is_personal(parse_address(url))


@pytest.mark.parametrize(
    "url",
    [
        "https://mail.google.com/mail/u/0",
        "https://outlook.cloud.microsoft/mail/",
        "https://accounts.google.com/x",
        "https://www.paypal.com/myaccount",
        "https://secure.chase.com/web/dashboard",
        "https://onlinebanking.a.example/",
        "https://a.example/users/sign_in",
        "https://kith.example",
        "https://kith.example/search?q=bees",
    ],
)
def test_mail_banks_sign_in_and_kith_itself_are_personal(url, settings):
    settings.BASE_URL = "https://kith.example"
    assert is_personal(parse_address(url))
