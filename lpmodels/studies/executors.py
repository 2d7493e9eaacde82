"""Where runs are performed: in local processes, or in processes of a Dask cluster's workers."""

import itertools
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

from lpmodels.studies.isolation import Workers
from lpmodels.studies.runs import Row, Run

Perform = Callable[[str, Mapping[str, Run]], Iterator[tuple[str, Row]]]
"""From a task and runs by key, to each key with its row as soon as that is finished."""

_on_this_node: dict[str, Workers] = {}


@contextmanager
def local(jobs: int) -> Iterator[Perform]:
    def perform(task: str, runs: Mapping[str, Run]) -> Iterator[tuple[str, Row]]:
        keys = {threads.submit(workers.perform, task, run): key for key, run in runs.items()}
        for future in futures.as_completed(keys):
            yield keys.pop(future), future.result()

    with futures.ThreadPoolExecutor(jobs) as threads, closing(Workers()) as workers:
        yield perform


@contextmanager
def cluster(address: str) -> Iterator[Perform]:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError('A scheduler needs Dask: pip install "lpmodels[dask]".') from None
    if not isinstance(address, str) or not address.strip():
        raise ValueError(f"scheduler must be an address such as tcp://HOST:8786, not {address!r}.")
    study = uuid.uuid4().hex
    with Client(address, set_as_default=False) as client:
        try:
            yield partial(_spread, client, study)
        except futures.CancelledError:
            raise ConnectionError("The scheduler is lost. Run the study again to go on.") from None
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(_close, study, on_error="ignore")


def _spread(
    client: Any, study: str, task: str, runs: Mapping[str, Run]
) -> Iterator[tuple[str, Row]]:
    """Runs carry their data, so only a few are sent ahead. Dask repeats those of a lost worker."""
    from distributed import KilledWorker, as_completed

    waiting, finished = iter(runs.items()), as_completed(loop=client.loop)
    sent: dict[Any, str] = {}
    while True:
        room = 2 * sum(client.nthreads().values()) + 2 - len(sent)
        for key, run in itertools.islice(waiting, max(room, 0)):
            future = client.submit(partial(_perform, study, task, run), key=f"{task}-{study}{key}")
            sent[future] = key
            finished.add(future)
        if not sent:
            return
        future = next(finished)
        try:
            row = future.result()
        except KilledWorker:
            row = {"status": "crashed", "reason": "Each Dask worker that took it was lost."}
        yield sent.pop(future), row


def _perform(study: str, task: str, run: Run) -> Row:
    return _on_this_node.setdefault(study, Workers()).perform(task, run)


def _close(study: str) -> None:
    _on_this_node.setdefault(study, Workers()).close()
