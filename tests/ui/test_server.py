"""Who is answered, and how the command starts and ends."""

import sys
from http.client import HTTPConnection

import psutil
import pytest

from ui.support import serving, temporary_files_in

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(READALIKE_HOME=tmp_path_factory.mktemp("home")) as running:
        yield running


def ask(server, path, headers=(), body=None):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    try:
        connection.request("GET" if body is None else "POST", path, body, dict(headers))
        response = connection.getresponse()
        return response.status, response.headers, response.read()
    finally:
        connection.close()


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {one.laddr for one in sockets if one.status == "LISTEN"} == {("127.0.0.1", server.port)}


@pytest.mark.parametrize("path, body", [("", None), ("static/dom.js", None), ("api/inbox/list", "{}")])
def test_only_the_pages_own_requests_are_answered(server, path, body):
    own = {**JSON, "Origin": f"http://127.0.0.1:{server.port}", "Sec-Fetch-Site": "same-origin"}
    status, headers, _ = ask(server, server.path + path, own, body)
    assert (status, headers["Cache-Control"]) == (200, "no-store")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    for foreign in (
        {"Host": f"other.example:{server.port}", "Origin": f"http://other.example:{server.port}"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "["},
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        status, headers, _ = ask(server, server.path + path, JSON | foreign, body)
        assert status in (400, 403), foreign
        assert "Access-Control-Allow-Origin" not in headers
    for prefix in ("/", "/%C3%A9/", server.path[:-2] + "/", server.path[:-1] + "x/"):
        status, _, answer = ask(server, prefix + path, own, body)
        assert status == 403
        assert server.path.encode() not in answer


def test_no_file_outside_the_page_is_served(server):
    for path in ("static/../server.py", "static/%2e%2e/server.py", "static/..%5cserver.py"):
        assert ask(server, server.path + path)[0] == 404


def test_a_call_needs_json_of_a_bounded_size(server):
    call = server.path + "api/inbox/list"
    assert ask(server, call)[0] == 405
    assert ask(server, call, {"Content-Type": "text/plain"}, "{}")[0] == 415
    assert ask(server, call, JSON, "{")[0] == 400
    assert ask(server, call, JSON, "[" * 100_000)[0] in (400, 422)
    assert ask(server, call, JSON | {"Content-Length": str(1 << 29)}, "")[0] == 413


def test_each_run_has_its_own_address_and_leaves_nothing(server, home, tmp_path):
    with serving(**temporary_files_in(tmp_path / "scratch")) as other:
        assert other.path != server.path
        assert ask(other, server.path)[0] == 403
        assert ask(other, other.path + "api/documents/list", JSON, "{}")[0] == 200
    if sys.platform != "win32":  # there, `terminate` gives a process no say
        assert (other.process.returncode, list((tmp_path / "scratch").iterdir())) == (0, [])
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    "arguments, advice",
    [
        (["--port", "70000"], "Choose another --port"),
        (["--port", "1", "--port", "2"], "one TCP port"),
        (["--port", "virtual"], "Add --desk"),
        (["--desk"], "Give --event FILE"),
        (["--desk", "--table", "paper"], "from the event"),
        (["--desk", "--event", __file__], "not an event file"),
    ],
)
def test_a_wrong_start_gets_one_line(run, arguments, advice):
    status, output, errors = run("ui", *arguments)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert advice in errors


def test_a_port_in_use_is_named(run, server):
    assert f"Cannot listen on port {server.port}" in run("ui", "--port", server.port)[2]


def test_the_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "flask", None)
    assert '".[ui]"' in run("ui")[2]
