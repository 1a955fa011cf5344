import pytest
import torch

from meshtune.trial import Trial
from meshtune_components.data.public import SYSTEM_FOLDER


@pytest.fixture(autouse=True, scope="module")
def own_cache_and_one_thread(tmp_path_factory):
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MESHTUNE_DATA", str(tmp_path_factory.mktemp("cache")))
        yield
    torch.set_num_threads(threads)


@pytest.fixture
def fashion_mnist():
    if not (SYSTEM_FOLDER / "fashion-mnist").is_dir():
        pytest.skip("needs Debian's dataset-fashion-mnist")
    return "fashion-mnist"


@pytest.fixture
def on_cpu(monkeypatch):
    """For tests of exact repetition, which cuDNN does not promise."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


@pytest.fixture
def run(tmp_path):
    """Trains, and returns each epoch's metrics but for the one that is a timing."""

    def run(train, params, max_epochs, **settings):
        reports = {}

        def send(epoch, metrics):
            reports[epoch] = {name: value for name, value in metrics.items() if name != "inference_ms"}
            return True

        train(Trial(params, send, max_epochs=max_epochs, dir=str(tmp_path), **settings))
        return reports

    return run
