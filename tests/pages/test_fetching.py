"""The fetcher, against loopback servers and a resolver that knows only loopback."""

import gzip
import ipaddress
import itertools
import socket
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from pages.addresses import parse_address
from pages.fetching import FetchError, HostBusyError, Reason, client, fetch, turns
from pages.fetching.guard import may_connect
from tests.support.web import Reply, Site


def get(url, **options):
    return fetch(parse_address(url), **options)


def failure(url, **options):
    with pytest.raises(FetchError) as raised:
        get(url, **options)
    return raised.value


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def port_of(site):
    return site.url.rpartition(":")[2]


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """`names[host]` yields the host's address for each look-up. Other names do not exist."""
    answers = {}

    def resolve(host, port, *_, **__):
        if host not in answers:
            raise socket.gaierror(socket.EAI_NONAME, "Unknown name")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (next(answers[host]), port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return answers


@pytest.fixture
def inner(site, settings):
    """A server in a network that is not allowed, while `site` still is."""
    settings.FETCH_NETWORKS = [ipaddress.ip_network("127.0.0.1/32")]
    with Site("127.0.0.2") as running:
        running.add("/", Reply("internal"))
        yield running


# The guard


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9 224.0.0.1
    255.255.255.255 198.18.0.1 :: ::1 fe80::1 fe80::1%eth0 fec0::1 fd00::1 ff0e::1 ::ffff:10.0.0.1
    ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1
    127.1 2130706433 0177.0.0.1 0x7f.0.0.1 localhost""".split(),  # noqa: SIM905
)
def test_only_public_addresses_pass(address):
    assert not may_connect(address, [])


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::93.184.216.34"]
)
def test_public_addresses_pass(address):
    assert may_connect(address, [])


def test_an_allowed_network_opens_only_itself():
    allowed = [ipaddress.ip_network("10.1.0.0/16")]
    assert may_connect("10.1.2.3", allowed)
    assert may_connect("::ffff:10.1.2.3", allowed)
    assert not may_connect("10.2.0.1", allowed)


def test_a_private_network_is_refused_by_default(site, settings):
    settings.FETCH_NETWORKS = []
    error = failure(site.add("/", Reply("internal")))
    assert error.reason is Reason.PRIVATE_NETWORK
    assert "KITH_FETCH_NETWORKS" in str(error)
    assert site.paths == []


@pytest.mark.parametrize(
    "host", ["inner.test", "127.2", "2130706434", "0x7f.0.0.2", "[::ffff:127.0.0.2]", "127.0.0.2."]
)
def test_no_spelling_of_a_private_address_gets_through(inner, names, host):
    names["inner.test"] = names["0x7f.0.0.2"] = itertools.repeat("127.0.0.2")
    failure(f"http://{host}:{port_of(inner)}/")
    assert inner.paths == []


def test_a_redirect_cannot_lead_into_a_private_network(site, inner):
    assert failure(site.add("/out", redirect(inner.url))).reason is Reason.PRIVATE_NETWORK
    assert "/out" in site.paths
    assert inner.paths == []


def test_robots_txt_cannot_redirect_into_a_private_network(site, inner):
    site.add("/robots.txt", redirect(inner.url))
    assert failure(site.add("/", Reply("hello"))).reason is Reason.PRIVATE_NETWORK
    assert site.paths == ["/robots.txt"]
    assert inner.paths == []


def test_a_name_that_turns_private_is_caught(site, inner, names):
    names["turncoat.test"] = itertools.chain(["127.0.0.1"], itertools.repeat("127.0.0.2"))
    url = site.add("/", Reply("hello")).replace("127.0.0.1", "turncoat.test")
    assert get(url).body == b"hello"
    assert failure(url).reason is Reason.PRIVATE_NETWORK


def test_proxies_in_the_environment_are_not_used(site, monkeypatch):
    with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")
        assert get(site.add("/", Reply("direct"))).body == b"direct"
    assert proxy.paths == []


def test_an_address_with_a_secret_is_never_requested(site):
    secret = site.add("/doc", Reply("private")) + "?access_token=abc"
    assert failure(secret).reason is Reason.SECRET
    assert failure(site.add("/out", redirect(secret))).reason is Reason.SECRET
    assert site.paths == ["/robots.txt", "/out"]


def test_extra_headers_go_to_one_origin_only(site):
    with Site() as other:
        site.add("/moved", redirect(other.add("/page", Reply("elsewhere"))))
        page = get(site.add("/start", redirect("/moved")), headers={"X-Token": "open sesame"})
    assert (page.body, page.address.url) == (b"elsewhere", f"{other.url}/page")
    assert [request.headers.get("X-Token") for request in site.requests] == ["open sesame"] * 3
    assert [request.headers.get("X-Token") for request in other.requests] == [None, None]


# Limits


def test_a_compressed_page_is_capped_by_its_real_size(site, monkeypatch):
    monkeypatch.setattr(client, "MAX_BYTES", 100_000)
    headers = {"Content-Encoding": "gzip"}
    small = site.add("/small", Reply(gzip.compress(b"a" * 100_000), headers=headers))
    bomb = site.add("/bomb", Reply(gzip.compress(bytes(50_000_000)), headers=headers))
    assert get(small).body == b"a" * 100_000

    tracemalloc.start()
    error = failure(bomb)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert error.reason is Reason.TOO_LARGE
    assert peak < 10_000_000


def test_an_endless_page_is_cut_off(site):
    url = site.add("/", Reply(itertools.repeat(b"a" * 65536)))
    assert failure(url).reason is Reason.TOO_LARGE


def test_a_slow_drip_runs_out_of_time(site, monkeypatch):
    monkeypatch.setattr(client, "TIME_LIMIT_SECONDS", 0.4)
    drip = (time.sleep(0.02) or b"a" for _ in itertools.count())
    error = failure(site.add("/", Reply(drip)))
    assert error.reason is Reason.TIMEOUT
    assert not error.is_gone


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b"not gzip", headers={"Content-Encoding": "gzip"}),
        Reply(b"cut short", headers={"Content-Length": "500"}),
        Reply(headers={"X-Long": "a" * 100_000}),
    ],
)
def test_a_broken_reply_is_a_fetch_error(site, reply):
    assert failure(site.add("/", reply)).reason is Reason.UNREACHABLE


@pytest.mark.parametrize("pause", [0, 0.2])
def test_a_broken_chunk_is_a_fetch_error(site, monkeypatch, pause):
    def late():
        time.sleep(pause)
        yield b"zz\r\n"

    monkeypatch.setattr(client, "TIME_LIMIT_SECONDS", 1)
    error = failure(site.add("/", Reply(late(), headers={"Transfer-Encoding": "chunked"})))
    # aiohttp tells of it only if it comes with the headers. Otherwise the time limit ends the wait.
    assert error.reason in {Reason.UNREACHABLE, Reason.TIMEOUT}
    assert not error.is_gone


def test_an_unknown_host_is_unreachable_but_not_gone():
    error = failure("http://nowhere.test/")
    assert (error.reason, error.status, error.is_gone) == (Reason.UNREACHABLE, None, False)


# Statuses and redirects


@pytest.mark.parametrize(
    ("status", "reason"),
    [
        (404, Reason.GONE),
        (410, Reason.GONE),
        (401, Reason.SIGN_IN),
        (403, Reason.FORBIDDEN),
        (429, Reason.STATUS),
        (503, Reason.STATUS),
    ],
)
def test_only_404_and_410_mean_gone(site, status, reason):
    error = failure(site.add("/", Reply("Sorry", status)))
    assert (error.reason, error.status) == (reason, status)
    assert error.is_gone == (status in {404, 410})


def test_a_page_is_gone_only_if_it_moved_for_good_to_a_missing_one(site):
    assert failure(site.add("/moved", redirect("/missing", 301))).is_gone
    assert not failure(site.add("/detour", redirect("/missing", 302))).is_gone


@pytest.mark.parametrize(
    "location",
    [
        "/accounts/login/?next=/wiki",
        "/users/sign_in",
        "/confluence/login.action?os_destination=x",
        "/index.php?title=Special:UserLogin",
        "/realms/lab/protocol/openid-connect/auth?client_id=a&redirect_uri=b",
        "/idp?SAMLRequest=fZJNT8MwDIb1Q2k3Zx",
        "http://login.example.test/",
    ],
)
def test_a_redirect_to_sign_in_is_a_failure(site, location):
    assert failure(site.add("/wiki", redirect(location))).reason is Reason.SIGN_IN
    assert site.paths == ["/robots.txt", "/wiki"]


@pytest.mark.parametrize(
    "location", ["/loop", "file:///etc/hostname", "http://[bad", "ftp://a.test"]
)
def test_a_redirect_that_leads_to_no_page_is_a_failure(site, location):
    assert failure(site.add("/loop", redirect(location))).reason is Reason.REDIRECTS
    assert "/loop" in site.paths


def test_an_address_is_requested_as_it_was_spelled(site):
    get(site.add("/a%2Fb/%C3%BC", Reply("found")).replace("%C3%BC", "ü") + "?x=1%262#part")
    assert site.requests[-1].query == {"x": "1&2"}
    assert site.requests[-1].headers["User-Agent"].startswith("Kith/")


# robots.txt


def test_robots_txt_is_obeyed_and_asked_for_once(site):
    rules = "\ufeffUser-agent: KITH\nDisallow: /a\nAllow: /a/open\nDisallow: /*.x$\n"
    site.add("/robots.txt", Reply(f"{rules}\nUser-agent: *\nDisallow: /"))
    for path in ["/a/open", "/b"]:
        get(site.add(path, Reply("hello")))
    for path in ["/a/shut", "/b.x"]:
        assert failure(site.add(path, Reply("hello"))).reason is Reason.ROBOTS
    assert site.paths == ["/robots.txt", "/a/open", "/b"]


def test_robots_txt_governs_the_target_of_a_redirect(site):
    with Site() as other:
        other.add("/robots.txt", Reply("User-agent: *\nDisallow: /"))
        assert failure(site.add("/out", redirect(other.url))).reason is Reason.ROBOTS
    assert "/out" in site.paths
    assert other.paths == ["/robots.txt"]


def test_robots_txt_is_followed_through_five_redirects_and_read_in_part(site):
    for source, target in itertools.pairwise(["/robots.txt", "/1", "/2", "/3", "/4", "/5"]):
        site.add(source, redirect(target))
    site.add("/5", Reply("User-agent: *\nDisallow: /\n" + "# padding\n" * 100_000))
    assert failure(site.url).reason is Reason.ROBOTS


@pytest.mark.parametrize(
    "reply", [Reply(status=401), Reply(status=403), redirect("/robots.txt"), redirect("/login")]
)
def test_a_robots_txt_that_is_withheld_bans_nothing(site, reply):
    site.add("/robots.txt", reply)
    assert get(site.add("/", Reply("hello"))).body == b"hello"


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_robots_txt_that_fails_bans_everything(site, status):
    site.add("/robots.txt", Reply(status=status))
    assert failure(site.add("/", Reply("hello"))).reason is Reason.ROBOTS_UNAVAILABLE
    assert site.paths == ["/robots.txt"]


# Turns


def test_a_fetch_finishes_once_begun_and_the_next_must_wait(site, settings, monkeypatch):
    settings.FETCH_DELAY = 600
    monkeypatch.setattr(turns, "MAX_LATER_WAIT_SECONDS", 0)
    url = site.add("/old", redirect(site.add("/new", Reply("hello"))))

    assert get(url).body == b"hello"
    with pytest.raises(HostBusyError) as busy:
        get(url)

    assert 300 < busy.value.seconds <= 600
    assert site.paths == ["/robots.txt", "/old", "/new"]


def test_later_requests_of_a_fetch_queue_a_delay_apart(settings, monkeypatch):
    settings.FETCH_DELAY = 2
    monkeypatch.setattr(time, "time", lambda: 1000.0)
    assert [turns.book_turn("a.test", is_under_way=True) for _ in range(3)] == [0, 2, 4]
    assert turns.book_turn("b.test", is_under_way=False) == 0


def test_one_of_many_threads_gets_the_turn(settings):
    settings.FETCH_DELAY = 600
    with ThreadPoolExecutor(8) as pool:
        bookings = [pool.submit(turns.book_turn, "a.test", is_under_way=False) for _ in range(32)]
    assert sum(booking.exception() is None for booking in bookings) == 1
