import distributed
import psutil
import pytest

from readalike import Table, cluster
from readalike.corpus import Corpus
from readalike.semantic.training import observations
from readalike.training import Recipe, train_table


@pytest.fixture
def local_cluster():
    with distributed.LocalCluster(2, 1, dashboard_address=None, host="127.0.0.1", silence_logs=50) as running:
        yield running


def test_a_worker_killed_midway_leaves_the_table_the_same(
    local_cluster, small_corpus, small_table, monkeypatch
):
    monkeypatch.setattr(observations, "CHUNK_ROWS", 4)
    victim = psutil.Process(next(iter(local_cluster.workers.values())).pid)
    chunks_done = []

    with cluster.mapper_at(local_cluster.scheduler_address) as on_cluster:

        def murderous(function, chunks):
            for result in on_cluster(function, chunks):
                chunks_done.append(result)
                if len(chunks_done) == 5:
                    victim.kill()
                yield result

        table = train_table(Corpus([small_corpus], "train"), Recipe("small"), murderous)

    assert len(chunks_done) > 10
    assert not victim.is_running() or victim.status() == psutil.STATUS_ZOMBIE
    assert table.to_bytes() == Table.load(small_table).to_bytes()


def test_the_paper_method_trains_on_a_cluster(run, local_cluster, small_corpus, tmp_path):
    command = ("train", small_corpus, "--method", "paper", "-o")
    assert run(*command, tmp_path / "here")[0] == 0
    assert run(*command, tmp_path / "there", "--cluster", local_cluster.scheduler_address)[0] == 0
    assert (tmp_path / "here").read_bytes() == (tmp_path / "there").read_bytes()


def test_an_address_that_is_none_gets_one_line(run, small_corpus, tmp_path):
    status, _, errors = run("train", small_corpus, "-o", tmp_path / "t", "--cluster", "not://an address")
    assert (status, errors.count("\n")) == (1, 1)
    assert "dask scheduler" in errors
