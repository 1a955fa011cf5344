import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshtune import BadInput, Study
from meshtune.importers import convert
from meshtune.space import Space
from meshtune.spec.load import parse_yaml, validate
from meshtune.spec.records import State
from meshtune.spec.study import StudyFile

HEAD = "DATASET MNIST\nMAX_BB_EVAL 40\n"
X0 = "X0 (2 8 3 1 1 2 16 5 1 0 1 1 32 64 1 0.05 0.8 1e-4 0.1 0.3 3)\n"


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "Résumé net.txt"

    def read(text):
        path.write_bytes(text.encode())
        draft = convert(path)
        return validate(StudyFile, parse_yaml(draft.text())).spec, "\n".join(draft.notes)

    return read


def test_the_defaults_are_hypernomads(imported):
    spec, _ = imported(HEAD)
    start = Space(spec).start()
    assert start["conv"] == [{"channels": 6, "kernel": 5, "stride": 1, "padding": 0, "pool": 2}]
    assert (start["dense"], start["batch_size"], start["dropout"]) == ([{"width": 128}] * 2, 128, 0.2)
    assert [start[f"adagrad_{name}"] for name in ("lr", "lr_decay", "initial_accumulator")] == [
        0.1,
        0.9,
        5e-4,
    ]
    assert (spec.space["conv"].max, spec.space["dense"].max, spec.space["dropout"].high) == (100, 500, 0.95)
    assert (spec.search.method, spec.search.trigger, spec.budget.trials) == ("mads", 0.1, 40)


def test_x0_overrides_keywords_and_fixed_freezes_its_value(imported):
    spec, _ = imported(HEAD + X0 + "BATCH_SIZE 16 - - FIXED\nKERNELS 7 2 9\nOPTIMIZER_CHOICE 2 1 2\n")
    start = Space(spec).start()
    assert [(layer["channels"], layer["kernel"]) for layer in start["conv"]] == [(8, 3), (16, 5)]
    assert (start["sgd_weight_decay"], start["sgd_dampening"], start["activation"]) == (1e-4, 0.1, "tanh")
    assert (spec.space["batch_size"].value, spec.space["conv"].space["kernel"].high) == (64, 9)
    assert spec.space["optimizer"].choices == ["sgd", "adam"]
    assert "adagrad_lr" not in spec.space


def test_remaining_hps_fixed_leaves_only_what_is_named(imported):
    spec, _ = imported(HEAD + "remaining_hps fixed # the rest\nSIZE_FC_LAYER 50 - 70\n")
    assert [name for name, parameter in spec.space.items() if parameter.type != "constant"] == ["dense"]
    assert (spec.space["dense"].min, spec.space["dense"].max, spec.space["dense"].space["width"].high) == (
        2,
        2,
        70,
    )


def test_bounds_by_index_range_and_star(imported):
    spec, notes = imported(HEAD + X0 + "LOWER_BOUND 15-16 0.01\nUPPER_BOUND 1 10\nUPPER_BOUND 6 20\n")
    assert (spec.space["sgd_lr"].low, spec.space["adam_beta1"].low) == (0.01, 0.01)
    assert spec.space["conv"].space["channels"].high == 20
    assert "NUM_OUTPUT_LAYERS: layers cannot have bounds" in notes
    assert imported(HEAD + "UPPER_BOUND * 130\n")[0].space["batch_size"].high == 130


def test_a_file_from_windows_means_the_same(imported):
    assert imported("\ufeff" + (HEAD + X0).lower().replace(" ", "\t").replace("\n", "\r\n")) == imported(
        HEAD + X0
    )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (HEAD + "LH_ITERATION_SEARCH 4", "LH_ITERATION_SEARCH 4: no equivalent"),
        (HEAD + "DO_POOL 1", "read as POOLING_SIZE 2 - 2"),
        (HEAD + "NUM_CON_LAYERS 9", "shrink the image to nothing"),
        ("DATASET STL10\nMAX_BB_EVALS 5", "save it as stl10.npz"),
        ("DATASET MINIMNIST\nMAX_BB_EVAL 5", "all of MNIST"),
    ],
)
def test_what_has_no_equivalent_is_named(imported, text, named):
    assert named in imported(text)[1]


def test_commands_are_named_and_never_run(imported, tmp_path):
    spec, notes = imported(HEAD + f'BB_EXE "$touch {tmp_path}/ran #1"\n')
    assert "/ran #1: not run" in notes
    assert "touch" not in json.dumps(spec.dump())
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("DATASET MNIST", "MAX_BB_EVAL is missing"),
        (HEAD + "KERNEL 3", "line 3: 'KERNEL' is unknown; did you mean 'KERNELS'"),
        (HEAD + "KERNELS 3\nkernels 4", "line 4: KERNELS is on line 3 too"),
        (HEAD + "KERNELS 3 FIXED", "as in: 5 - - FIXED"),
        (HEAD + "KERNELS 2.5", "whole number"),
        (HEAD + "KERNELS 30", "outside its bounds 1 to 20"),
        (HEAD + "DROPOUT_RATE 0,5", "'0,5' where a number"),
        (HEAD + "X0 ( 1 6 5 1 0 2 )", "ends before NUM_FC_LAYERS"),
        (HEAD + X0.replace(")", " 1)"), "take 21 values"),
        (HEAD + "UPPER_BOUND ( 1 2 )", "has 2 values, but the starting point has 17"),
        (HEAD + "NUM_FC_LAYERS 1e12", "outside 0 to 2,000"),
    ],
)
def test_faults_are_named(imported, text, message):
    with pytest.raises(BadInput, match=message):
        imported(text)


@given(
    conv=st.lists(st.tuples(*(st.integers(1, high) for high in (1000, 20, 3, 2, 5))), max_size=3),
    dense=st.lists(st.integers(1, 1000), max_size=3),
    rate=st.floats(1e-9, 1),
)
def test_any_x0_is_the_starting_point(imported, conv, dense, rate):
    point = [
        len(conv),
        *(value for layer in conv for value in layer),
        len(dense),
        *dense,
        32,
        2,
        rate,
        0,
        0,
        0,
        0,
        1,
    ]
    spec, _ = imported(f"{HEAD}NUM_CON_LAYERS 1 0 3\nNUM_FC_LAYERS 1 0 3\nX0 [{' '.join(map(str, point))}]")
    start = Space(spec).start()
    assert [
        tuple(layer[k] for k in ("channels", "kernel", "stride", "padding", "pool"))
        for layer in start["conv"]
    ] == conv
    assert ([layer["width"] for layer in start["dense"]], start["adam_lr"]) == (dense, rate)


def test_an_imported_study_trains(imported, tmp_path, monkeypatch):
    from sklearn.datasets import load_digits

    from meshtune_components.cnn import train

    monkeypatch.chdir(tmp_path)
    digits = load_digits()
    np.savez("custom.npz", x=(digits.images[:300] * 15).astype("uint8"), y=digits.target[:300])
    data = imported("DATASET CUSTOM\nMAX_BB_EVAL 3\n" + X0)[0].dump()
    data["trial"]["maxEpochs"] = 3
    study = Study(data)
    study.optimize(train)
    assert (study.trials[0].state, study.trials[0].params["conv"][1]["channels"]) == (State.COMPLETE, 16)
    assert len(study.trials) == 3
    assert study.best.score > 0.2
