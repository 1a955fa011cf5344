import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import precision_recall_fscore_support

from meshtune_components.data.tables import Layout, load_table
from meshtune_components.errors import BadInput
from meshtune_components.training.optimizers import OPTIMIZERS
from meshtune_components.vae import train
from meshtune_components.vae.detector import Detector
from meshtune_components.vae.network import Autoencoder, VaeSettings

REAL = {"dataset": "breast-cancer", "validation_share": 0.4, "batch_size": 32, "alpha": 0.87}


@pytest.fixture
def related():
    """Columns that move together, but for the anomalies. No column alone gives those away."""
    random = np.random.default_rng(0)
    anomalous = random.random(1000) < 0.13
    values = np.where(anomalous[:, None], random.normal(size=(1000, 8)), random.normal(size=(1000, 1)))
    frame = pd.DataFrame(values, columns=list("abcdefgh"))
    # A large offset, a boolean and a constant: none may upset the scaling.
    return frame.assign(
        g=(frame["g"] * 100).astype(int) + 10**12, h=frame["h"] > 0, same=0.1, label=anomalous
    )


def params_for(frame, path):
    frame.to_csv(path, index=False)
    return {"dataset": str(path), "latent": 1, "batch_size": 32, "dropout": 0, "alpha": 0.87}


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_it_learns_how_columns_relate(run, related, tmp_path, optimizer):
    params = params_for(related, tmp_path / "t.csv") | {"optimizer": optimizer, "sgd_lr": 0.005}
    untrained = run(train, params | {f"{optimizer}_lr": 0}, 1)[1]["val_f1"]
    assert untrained < 0.3 < 0.7 < run(train, params | {"rmsprop_lr": 0.003}, 15)[15]["val_f1"]


def test_it_finds_malignant_tumours(run):
    assert load_table("breast-cancer", Layout()).anomalous.mean() == pytest.approx(0.13, abs=0.005)
    reports = run(train, REAL, 20)
    assert reports[20]["val_f1"] > 0.5  # Flagging at random scores 0.15.
    assert reports[20]["val_error"] < 0.75 * reports[1]["val_error"]


def test_labels_change_nothing_but_the_scores(run, on_cpu, related, tmp_path):
    true = run(train, params_for(related, tmp_path / "a.csv"), 2)[2]
    false = run(train, params_for(related.assign(label=~related["label"]), tmp_path / "b.csv"), 2)[2]
    assert {name for name in true if true[name] != false[name]} == {"val_f1", "val_precision", "val_recall"}


def test_scores_agree_with_scikit_learn_at_the_alpha_quantile():
    detector = Detector(REAL)
    metrics = detector.epoch(1)
    ((usual,),), ((rows, labels),) = detector.train.in_order(1000), detector.validation.in_order(1000)
    with torch.no_grad():
        flagged = detector.network(rows) > detector.network(usual).quantile(0.87)
    expected = precision_recall_fscore_support(labels.cpu(), flagged.cpu(), average="binary")[:3]
    assert [metrics[f"val_{name}"] for name in ("precision", "recall", "f1")] == pytest.approx(expected)


def test_a_resumed_run_matches_an_uninterrupted_one(run, on_cpu):
    parts = run(train, REAL, 4, resumable=True, last_epoch=3) | run(
        train, REAL, 4, resumable=True, first_epoch=3
    )
    assert parts == run(train, REAL, 4)


@pytest.mark.parametrize(
    ("layers", "latent", "widths"), [(4, 3, [33, 23, 13, 6, 13, 23, 33, 43]), (1, 99, [84, 43])]
)
def test_widths_fall_evenly_to_fewer_than_the_features(layers, latent, widths):
    network = Autoencoder(VaeSettings(dataset="", layers=layers, latent=latent), features=43)
    assert [layer.out_features for layer in network.modules() if isinstance(layer, torch.nn.Linear)] == widths


def test_a_table_without_anomalies_is_refused(run, related, tmp_path):
    with pytest.raises(BadInput, match="marks 0 anomalies"):
        run(train, params_for(related.assign(label=0), tmp_path / "t.csv"), 1)
