"""What a CUDA graph needs of a step is checked on any machine. The tests marked gpu run the graph itself."""

import operator
import weakref

import pytest
import torch
from torch.fx.experimental.proxy_tensor import make_fx

from meshtune_components import cnn, vae
from meshtune_components.cnn.classifier import Classifier
from meshtune_components.training import feed, learner
from meshtune_components.training.optimizers import OPTIMIZERS
from meshtune_components.vae.detector import Detector

CNN = {"dataset": "digits", "conv": [{"channels": 8}], "residual": True, "crop": 1, "cutout": 2}
VAE = {"dataset": "breast-cancer", "batch_size": 32, "alpha": 0.87}
families = pytest.mark.parametrize(
    ("family", "params"), [(Classifier, CNN), (Detector, VAE)], ids=["cnn", "vae"]
)
optimizers = pytest.mark.parametrize("optimizer", OPTIMIZERS)


def gpu(test):
    return pytest.mark.gpu(
        pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")(test)
    )


def curve(trainee, epochs=3):
    return [trainee.epoch(epochs) for _ in range(epochs)]


@families
@optimizers
def test_a_recording_of_one_step_trains_exactly_as_the_python_does(family, params, optimizer, on_cpu):
    """Like a graph, a trace freezes Python's numbers and branches, and reads no value on the host."""
    params = params | {"optimizer": optimizer, "sgd_dampening": 0.5, "adagrad_lr_decay": 0.1}
    expected = curve(family(params, 0, 0.3))

    trainee = family(params, 0, 0.3)
    start = torch.utils._pytree.tree_map_only(torch.Tensor, torch.clone, trainee.state())
    batch = next(trainee.train.shuffled(trainee.batch_size, trainee.augment))
    recording = make_fx(lambda *batch: trainee.step(*batch))(*batch)
    trainee.restore(start)
    trainee.step = recording

    assert curve(trainee) == expected
    assert "lift_fresh" not in recording.code  # A tensor made on the host, which a capture cannot copy.


@families
def test_a_finished_training_frees_its_memory_at_once(family, params):
    trainee = family(params, 0, 0.5)
    trainee.epoch(1)
    network = weakref.ref(trainee.network)
    del trainee
    assert network() is None


def test_images_keep_their_channels_last_through_every_convolution():
    trainee = Classifier(CNN | {"conv": [{"channels": 8}, {"channels": 8, "pool": 1}]})
    images, _ = next(trainee.train.shuffled(4, trainee.augment))
    seen = []
    for layer in trainee.network.modules():
        if isinstance(layer, torch.nn.Conv2d | torch.nn.BatchNorm2d):
            layer.register_forward_hook(lambda _, __, output: seen.append(output.stride(1)))
    trainee.network(images)
    assert seen == [1] * 12


@families
def test_both_families_learn_in_bfloat16(family, params, on_cpu, monkeypatch):
    autocast = torch.autocast("cpu", torch.bfloat16, cache_enabled=False)
    exact = curve(family(params, 0, 0.5))
    monkeypatch.setattr(learner, "mixed_precision", lambda device: autocast)
    mixed = curve(family(params, 0, 0.5))
    assert mixed[-1]["train_loss"] < mixed[0]["train_loss"]
    assert mixed[-1]["train_loss"] == pytest.approx(exact[-1]["train_loss"], rel=0.1)
    assert mixed != exact


@gpu
@families
@optimizers
def test_the_graph_trains_as_eager_steps_do(family, params, optimizer, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", True)
    params = params | {"optimizer": optimizer}
    graphed = curve(family(params))
    monkeypatch.setattr(learner, "launcher", lambda device: operator.call)
    for ours, eager in zip(graphed, curve(family(params)), strict=True):
        assert ours["train_loss"] == pytest.approx(eager["train_loss"], rel=0.02)
    assert graphed[-1]["train_loss"] < graphed[0]["train_loss"]


@gpu
@pytest.mark.parametrize("room", [0, 2**30], ids=["streamed", "resident"])
def test_the_cnn_learns_across_a_pause_on_a_gpu(run, room, monkeypatch):
    monkeypatch.setattr(feed, "room_for_data", lambda device: room)
    params = {"dataset": "digits", "batch_size": 32}
    run(cnn.train, params, 8, last_epoch=4, resumable=True)
    assert run(cnn.train, params, 8, first_epoch=5, resumable=True)[8]["val_accuracy"] > 0.96


@gpu
def test_the_vae_finds_anomalies_on_a_gpu(run):
    assert run(vae.train, VAE | {"validation_share": 0.4}, 10)[10]["val_f1"] > 0.45


@gpu
def test_running_out_of_gpu_memory_is_named(run):
    params = {"dataset": "digits", "image_size": 1024, "conv": [{"channels": 512}], "batch_size": 1000}
    params["conv"] += [{"channels": 8, "pool": 512}]
    with pytest.raises(MemoryError, match="out of memory"):
        run(cnn.train, params, 1)
