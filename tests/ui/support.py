import os
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

from readalike.commands import demo
from readalike.corpus import Row
from readalike.documents import read_paths

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 45_000
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


@contextmanager
def serving(*arguments, **environment):
    """The command as a user runs it."""
    command = [sys.executable, "-m", "readalike", "ui", "--no-browser", *map(str, arguments)]
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as process:
        try:
            address = process.stdout.readline().strip()
            parts = urlsplit(address)
            assert parts.hostname == "127.0.0.1"
            yield SimpleNamespace(address=address, port=parts.port, path=parts.path, process=process)
        finally:
            process.terminate()


def temporary_files_in(folder):
    folder.mkdir()
    return dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder)


@contextmanager
def watched(page):
    """Fails if a script fails, breaks the content policy, or asks for anything that is not the server's."""
    faults, hosts = [], set()
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    yield page
    assert not faults
    assert hosts - {None} == {"127.0.0.1"}
    assert page.evaluate("window.ran") is None


def demo_file(name):
    return next(demo.FOLDER.glob(f"*/{name}.md"))


def demo_talks():
    documents = read_paths(folder for folder in sorted(demo.FOLDER.iterdir()) if folder.is_dir()).documents
    return [Row(one.source.parent.name, one.title, one.text, link=one.link) for one in documents]
