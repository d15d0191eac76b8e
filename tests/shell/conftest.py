import pytest

from badge.synthetic import fixture_pack
from readalike.standins import simulation


@pytest.fixture(scope="session")
def board_files(tmp_path_factory, micropython):
    """A folder with the compiled firmware and a small pack. Tests only read it."""
    folder = tmp_path_factory.mktemp("board")
    simulation.lay_out(folder, fixture_pack(), micropython)
    return folder
