import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meshtune.space import Space
from meshtune.spec.errors import BadInput
from meshtune.spec.load import load_study, validate
from meshtune.spec.study import StudySpec
from meshtune_components.cnn.settings import CnnSettings
from meshtune_components.vae.network import VaeSettings

TRAINERS = {"cnn": CnnSettings, "hypernomad": CnnSettings, "vae": VaeSettings}
EXAMPLES = Path(__file__).parents[2] / "examples"


def study(preset="cnn", space=(), **fields):
    space = {"dataset": {"value": "fashion-mnist"}, **dict(space)}
    return validate(StudySpec, {"preset": preset, "space": space, "budget": {"trials": 1}, **fields})


@pytest.mark.parametrize("preset", TRAINERS)
def test_the_trainer_takes_every_configuration_that_a_preset_allows(preset):
    space = Space(study(preset))
    points = np.random.default_rng(0).random((200, len(space))) ** 4
    allowed = [params for params in map(space.decode, points) if space.allows(params)]
    assert len(allowed) > 10
    assert space.allows(space.start())
    assert all(TRAINERS[preset].read(params).lr > 0 for params in allowed)


@pytest.mark.parametrize("preset", ["cnn", "vae"])
@pytest.mark.parametrize("optimizer", ["sgd", "adam", "adagrad", "rmsprop"])
def test_a_presets_start_is_its_trainers_defaults(preset, optimizer):
    start = Space(study(preset, {"optimizer": {"default": optimizer}})).start()
    given = {name: start[name] for name in ("dataset", "image_size", "optimizer") if name in start}
    assert TRAINERS[preset].read(start) == TRAINERS[preset].read(given)


def test_hypernomad_starts_where_it_is_published_to():
    start = Space(study("hypernomad")).start()
    assert start["conv"] == [{"channels": 6, "kernel": 5, "stride": 1, "padding": 0, "pool": 2}]
    assert start["dense"] == [{"width": 128}] * 2
    names = ("lr", "lr_decay", "initial_accumulator", "weight_decay")
    assert [start[f"adagrad_{name}"] for name in names] == [0.1, 0.9, 0.0005, 0]
    assert (start["batch_size"], start["dropout"], start["activation"]) == (128, 0.2, "relu")


@pytest.mark.parametrize(
    ("dataset", "side"), [("digits", 8), ("mnist", 28), ("cifar10", 32), ("my/photos", 32)]
)
def test_impossible_networks_are_ruled_out_at_the_size_that_the_trainer_is_given(dataset, side):
    space = Space(study("hypernomad", {"dataset": {"value": dataset}}))
    start = space.start()
    assert start["image_size"] == side
    assert space.allows(start | {"conv": [{"kernel": side}]})
    assert not space.allows(start | {"conv": [{"kernel": side + 1}]})


def test_an_override_changes_only_what_it_names():
    spec = study(space={"conv": {"space": {"channels": {"high": 32}}}}, trial={"maxEpochs": 5})
    channels = spec.space["conv"].space["channels"]
    assert (channels.low, channels.high, channels.log, channels.default) == (8, 32, True, 32)
    assert spec.space["conv"].space["kernel"] == study().space["conv"].space["kernel"]
    assert (spec.trial.max_epochs, spec.trial.command) == (5, study().trial.command)


def test_constraints_add_to_the_presets():
    assert study(constraints=["parameters < 1e5"]).constraints == [*study().constraints, "parameters < 1e5"]


def test_a_fixed_parameter_keeps_its_condition():
    assert study(space={"sgd_lr": {"type": "constant", "value": 0.1}}).space["sgd_lr"].when == {
        "optimizer": ["sgd"]
    }


@pytest.mark.parametrize("optimizer", [{"choices": ["sgd"]}, {"type": "constant", "value": "sgd"}])
def test_an_optimizer_that_is_ruled_out_takes_its_parameters_and_constraints_along(optimizer):
    spec = study("hypernomad", {"optimizer": optimizer})
    assert Space(spec).start()["sgd_lr"] == 0.1
    assert not [text for text in (*spec.space, *spec.constraints) if "ada" in text or "rms" in text]


def test_parts_can_be_removed():
    spec = study(
        "hypernomad",
        without=["space.optimizer", "space.conv.space.stride", "space.dropout", "trial.resumable"],
    )
    assert set(spec.space) == {
        "activation",
        "batch_size",
        "conv",
        "dataset",
        "dense",
        "image_size",
        "schedule",
    }
    assert "stride" not in spec.space["conv"].space
    assert spec.constraints == ["conv_output(image_size, conv) >= 1", "batch_size >= 2"]
    assert not spec.trial.resumable


@pytest.mark.parametrize("preset", TRAINERS)
@settings(max_examples=10, deadline=None)
@given(low=st.integers(2, 600), width=st.integers(0, 600))
def test_any_range_may_be_given_and_the_dump_stands_alone(preset, low, width):
    spec = study(preset, {"batch_size": {"low": low, "high": low + width}}, without=["space.dropout"])
    assert low <= Space(spec).start()["batch_size"] <= low + width
    assert not {"preset", "without"} & spec.dump().keys()
    assert validate(StudySpec, json.loads(json.dumps(spec.dump(), sort_keys=True))) == spec


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"preset": "cnm"}, "did you mean 'cnn'"),
        ({"space": {"dataset": {}}}, r"space\.dataset\..*value: missing"),
        ({"space": {"flip": None}}, r"write without: \[space\.flip\]"),
        ({"without": ["space.flop"]}, "did you mean 'flip'"),
        ({"without": "space.flip"}, "expected a list"),
        ({"preset": None, "without": ["space.flip"]}, "name one in preset"),
        ({"objective": {"metric": "val_loss"}}, r"objective\.direction: missing"),
        ({"space": {"crop": {"high": "four"}}}, r"space\.crop\..*high"),
    ],
)
def test_a_bad_override_is_explained(fields, message):
    with pytest.raises(BadInput, match=message):
        study(**fields)


@pytest.mark.parametrize(
    "name",
    ["digits-cnn", "fashion-mnist", "fashion-mnist-cpu", "anomalies-good-start", "anomalies-bad-start"],
)
def test_the_examples_start_from_what_their_trainer_takes(name):
    space = Space(load_study(EXAMPLES / f"{name}.yaml").spec)
    assert space.allows(space.start())
    assert TRAINERS["vae" if "anomalies" in name else "cnn"].read(space.start()).lr > 0
