"""How any BI tool's server is read, against a stand-in on loopback."""

import socket
import threading
import traceback

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access import server as access
from lineage_graph.feeds.bi.access.server import RefusedError, Server, credential
from support.stand_in import stand_in

SECRET = "hunter2-sample"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    found = []
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("urllib3.util.retry.time.sleep", found.append)
    return found


def failure(address, path="/api"):
    server = Server("Tool", address)
    server.session.headers["X-API-KEY"] = SECRET
    with pytest.raises(LineageError) as caught:
        server.log_in(path, {"password": SECRET})
    assert SECRET not in "".join(traceback.format_exception(caught.value))
    assert "\n" not in str(caught.value)
    return caught.value


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_named_and_not_followed(status):
    with stand_in(lambda _: (200, {})) as other:
        moved = {"Location": f"{other.address}/login?token={SECRET}"}
        with stand_in(lambda _: (status, b"", moved)) as first:
            assert f"redirects to '{other.address}/login'" in str(failure(first.address))
        assert other.requests == []


def test_it_waits_as_long_as_retry_after_says(waits):
    answers = iter([(429, {}, {"Retry-After": 7}), (503, {}, {"Retry-After": 9999}), (200, {"done": True})])
    with stand_in(lambda _: next(answers)) as tool:
        assert Server("Tool", tool.address).get("/api") == {"done": True}
    assert waits == [7, 300]


def test_a_retry_after_that_is_no_time_is_retried_all_the_same():
    answers = iter([(429, {}, {"Retry-After": "1.5"}), (429, {}, {"Retry-After": "soon"}), (200, [])])
    with stand_in(lambda _: next(answers)) as tool:
        assert Server("Tool", tool.address).get("/api") == []


def test_throttling_without_end_is_given_up():
    with stand_in(lambda _: (429, {})) as tool:
        assert failure(tool.address).status == 429
    assert len(tool.requests) == 7


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((401, {"message": SECRET}), "refused the credentials"),
        ((404, {}), "Is that its address?"),
        ((500, SECRET.encode()), "HTTP 500"),
        ((200, f"<html>{SECRET}".encode()), "gave no JSON"),
    ],
)
def test_a_refusal_is_one_line_that_quotes_nothing(answer, said):
    with stand_in(lambda _: answer) as tool:
        error = failure(tool.address)
    assert isinstance(error, RefusedError) and said in str(error)


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(access, "TIMEOUT_SECONDS", (5, 0.05))
    released = threading.Event()
    with stand_in(lambda _: (released.wait(30) and 200, {})) as tool:
        error = failure(tool.address)
        released.set()
    assert "did not answer in time" in str(error)


def test_an_answer_that_is_cut_short_or_too_long_is_a_failure(monkeypatch):
    with stand_in(lambda _: (200, b"[]", {"Content-Length": 99})) as tool:
        assert "the connection failed" in str(failure(tool.address))
    monkeypatch.setattr(access, "MAX_ANSWER_BYTES", 10)
    with stand_in(lambda _: (200, list(range(99)))) as tool:
        assert "more than the limit" in str(failure(tool.address))


def test_a_port_where_nothing_listens():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        assert "refused the connection" in str(failure(f"http://127.0.0.1:{held.getsockname()[1]}"))


@pytest.mark.parametrize("address", [f"https://me:{SECRET}@127.0.0.1", "ftp://127.0.0.1", "http://", "http://[::1"])
def test_an_address_with_a_login_or_of_another_kind_is_refused(address):
    with pytest.raises(LineageError) as caught:
        Server("Tool", address)
    assert SECRET not in str(caught.value)


def test_a_credential_with_a_line_break_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("SAMPLE_KEY", f"{SECRET}\nX-Other: 1")
    with pytest.raises(LineageError, match=r"^SAMPLE_KEY holds a line break"):
        credential("SAMPLE_KEY")
