"""Fixtures for all tests. Each folder's own conftest.py adds what only it needs."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from readalike import cli

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the library of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("READALIKE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True, scope="session")
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("READALIKE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and sample files beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the corpora and sample files are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def tool():
    """Finds a program on the PATH. A missing one skips the test, except in CI, where it fails it."""

    def find(name):
        if path := shutil.which(name):
            return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def micropython(tool):
    return tool("micropython")


@pytest.fixture
def run(capsys):
    """Runs the command line in this process, and returns its status, output and errors."""

    def run_command(*arguments):
        try:
            status = cli.main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run_command
