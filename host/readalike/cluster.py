"""Sharing the chunks of a corpus among the workers of a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from readalike.errors import ReadalikeError, require

# Like the built-in `map`: lazy, and in order.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_CONNECT_S = 10
_CHUNKS_A_THREAD = 2  # enough to keep workers busy, while the corpus still streams


@contextmanager
def mapper_at(address: str | None) -> Iterator[Mapper]:
    """A mapper that runs on the cluster at `address`, or in this process if there is none."""
    if address is None:
        yield map
        return
    distributed = require("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ReadalikeError(
            f"No Dask scheduler answers at {address}. Start one with 'dask scheduler', or check the address."
        ) from error

    def map_on_cluster(function: Callable[[Any], Any], chunks: Iterable[Any]) -> Iterator[Any]:
        # Chunks travel inside their tasks, so the scheduler can run them again if a worker dies.
        running: deque[Any] = deque()
        for chunk in chunks:
            running.append(client.submit(function, chunk, pure=False))
            while len(running) > _CHUNKS_A_THREAD * max(1, sum(client.nthreads().values())):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_S)
        except TimeoutError as error:
            raise ReadalikeError(f"The cluster has no workers. Run 'dask worker {address}'.") from error
        try:
            yield map_on_cluster
        except (
            distributed.KilledWorker,
            distributed.CancelledError,
            distributed.comm.CommClosedError,
        ) as error:
            raise ReadalikeError("The cluster stopped working. Read its log, then train again.") from error
