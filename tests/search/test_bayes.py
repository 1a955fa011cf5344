import math
import sys
from itertools import combinations

import numpy as np
import pytest

import meshtune
from meshtune.models.features import Features
from meshtune.space import Space
from meshtune.spec.errors import BadInput

UNIT = {"type": "float", "low": 0, "high": 1}
PLANE = {"a": UNIT, "b": UNIT}
NETWORK = {
    "optimizer": {"type": "categorical", "choices": ["sgd", "adam", "lion"]},
    "momentum": {**UNIT, "when": {"optimizer": ["sgd"]}},
    "layers": {
        "type": "blocks",
        "min": 1,
        "max": 4,
        "space": {"width": {"type": "int", "low": 1, "high": 30}},
    },
}


def make(trials, space=PLANE, direction="minimize", search=(), **more):
    return meshtune.Study(
        {
            "objective": {"metric": "loss", "direction": direction},
            "space": space,
            "budget": {"trials": trials},
            "search": {"method": "bayes", **dict(search)},
            **more,
        }
    )


def run(study, function):
    while trial := study.ask():
        study.tell(trial, function(**trial.params))
    return study


def bowl(a, b):
    return (a - 0.3) ** 2 + 2 * (b - 0.65) ** 2 + (a - 0.3) * (b - 0.65)


@pytest.mark.parametrize(
    "search",
    [
        {},
        {"kernel": "squared-exponential"},
        {"acquisition": "pi"},
        {"acquisition": "lcb", "kappa": 1.5},
        {"noise": False},
        {"hyperparameters": "slice", "samples": 3},
    ],
    ids=str,
)
def test_every_setting_finds_in_20_trials_what_takes_random_search_hundreds(search):
    study = run(make(20, search=search), bowl)
    assert study.best.score < 1e-3
    assert [trial.origin for trial in study.trials] == ["sobol"] * 6 + ["model"] * 14


def test_losses_over_many_orders_of_magnitude():
    study = run(make(30), lambda a, b: math.exp(20 * bowl(a, b)))
    assert bowl(**study.best.params) < 1e-3


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_huge_stand_in_for_a_score_or_a_metric_does_not_blind_the_model():
    def metrics(a, b):
        return {"loss": bowl(a, b) if a < 0.45 else sys.float_info.max, "size": b if b < 0.9 else 1e308}

    assert run(make(40, constraints=["size <= 0.8"]), metrics).best.score < 0.01


def test_categories_conditions_and_blocks_are_all_modelled():
    def loss(optimizer, layers, momentum=None):
        widths = [layer["width"] for layer in layers]
        rule = 2 * (momentum - 0.8) ** 2 if optimizer == "sgd" else 0.3
        return rule + 0.2 * abs(len(widths) - 2) + np.mean([((width - 20) / 15) ** 2 for width in widths])

    best = run(make(50, NETWORK), loss).best
    assert best.score < 0.01
    assert best.params["momentum"] == pytest.approx(0.8, abs=0.03)


def test_features_keep_choices_equidistant_and_ignore_what_is_inactive():
    many = {"type": "categorical", "choices": list(range(200))}
    space = Space(make(1, NETWORK | {"fixed": {"type": "constant", "value": 1}, "many": many}).spec)
    features = Features(space)

    def distance(one, other):
        x = features(np.array([space.encode(space.admit(params)) for params in (one, other)]))
        return np.linalg.norm(x[0] - x[1])

    assert distance({"optimizer": "adam", "momentum": 0}, {"optimizer": "adam", "momentum": 1}) == 0
    assert distance({"optimizer": "sgd", "momentum": 0}, {"optimizer": "sgd", "momentum": 1}) == 1
    for one, other in combinations(["sgd", "adam", "lion"], 2):
        assert distance({"optimizer": one}, {"optimizer": other}) == pytest.approx(1)
    assert distance({"many": 0}, {"many": 1}) == pytest.approx(1, abs=0.2)
    assert len(set(features.groups)) == 5  # optimizer, momentum, many, the depth, and every width together.


def test_a_constraint_on_a_metric_is_followed_to_its_border():
    study = run(
        make(30, constraints=["size <= 1e3"]), lambda a, b: {"loss": bowl(a, b), "size": 10 ** (6 * b)}
    )
    assert study.best.metrics["size"] <= 1e3
    assert study.best.score == pytest.approx(1.75 * 0.15**2, rel=0.03)


def test_a_small_feasible_region_is_found_from_outside():
    def metrics(a, b):
        return {"loss": bowl(a, b), "gap": math.hypot(a - 0.85, b - 0.15)}

    study = run(make(20, constraints=["gap <= 0.04"]), metrics)
    assert study.best.origin == "model"


def test_a_constraint_on_parameters_is_followed_to_its_border():
    study = run(make(25, constraints=["b <= 0.5"]), bowl)
    assert max(trial.params["b"] for trial in study.trials) <= 0.5
    assert study.best.score == pytest.approx(1.75 * 0.15**2, rel=0.05)


def test_a_failing_region_is_left_alone_although_the_objective_falls_towards_it():
    study = make(40)
    while trial := study.ask():
        if trial.params["b"] > 0.5:
            study.tell(trial, failed="out of memory")
        else:
            study.tell(trial, bowl(**trial.params))
    assert sum(trial.params["b"] > 0.55 for trial in study.trials[6:]) <= 3
    assert study.best.score < 1.75 * 0.17**2


def test_pending_trials_spread_out():
    study = make(20, parallelism=6)
    for _ in range(6):
        study.tell(trial := study.ask(), math.sin(9 * trial.params["a"]) + math.sin(7 * trial.params["b"]))
    batch = [list(study.ask().params.values()) for _ in range(6)]
    assert min(math.dist(*pair) for pair in combinations(batch, 2)) > 0.02


def test_ei_per_second_prefers_the_cheaper_of_equally_good_trials():
    def seconds_spent(acquisition):
        study = make(20, {**PLANE, "size": UNIT}, search={"acquisition": acquisition})
        while trial := study.ask():
            study.tell(trial, bowl(trial.params["a"], trial.params["b"]))
            study.trials[trial.number].seconds = 100 ** trial.params["size"]
        return sum(trial.seconds for trial in study.trials[8:])

    assert seconds_spent("ei-per-second") < seconds_spent("ei") / 3


@pytest.mark.parametrize(
    ("earlier", "trials"),
    [(bowl, 5), (lambda a, b: 50 + bowl(a, b), 8), (lambda a, b: bowl(1 - a, 1 - b), 25)],
    ids=["same", "offset", "misleading"],
)
def test_a_warm_start_saves_trials_and_is_overruled_when_it_misleads(tmp_path, earlier, trials):
    rows = [f"{a},{b},{earlier(a, b)}" for a, b in np.random.default_rng(0).random((25, 2))]
    (path := tmp_path / "earlier.csv").write_text("\n".join(["a,b,loss", *rows]))
    study = run(make(trials, warmStart={"csv": str(path)}), bowl)
    assert study.best.score < 1e-3
    assert study.best.origin == "model"


def test_under_noise_the_recommendation_is_calibrated_while_the_best_score_flatters():
    rng, errors, luck, regrets = np.random.default_rng(0), [], [], []
    for seed in range(6):
        study = make(30, direction="maximize", seed=seed)
        run(study, lambda a, b: 700 - 100 * bowl(a, b) + 5 * rng.normal())
        advice = study.recommend()
        regrets.append(100 * bowl(**advice.params))
        errors.append((advice.mean - (700 - regrets[-1])) / advice.deviation)
        luck.append(study.best.score - (700 - 100 * bowl(**study.best.params)))
        assert 0.5 < advice.deviation < 4
    assert np.sqrt(np.mean(np.square(errors))) < 2
    assert np.mean(luck) > 5
    assert np.mean(regrets) < 2


def test_replicates_tighten_the_recommendation():
    def deviation(replicates):
        rng = np.random.default_rng(0)
        study = make(12 * replicates, replicates=replicates)
        return run(study, lambda a, b: bowl(a, b) + 0.1 * rng.normal()).recommend().deviation

    assert deviation(16) < 0.1 / math.sqrt(16) < deviation(1)


def test_the_recommendation_is_feasible_and_waits_for_data():
    def metrics(a, b):
        return {"loss": bowl(a, b), "size": b}

    assert make(5).recommend() is None
    assert run(make(2), bowl).recommend() is None
    assert run(make(5, constraints=["size < 0"]), metrics).recommend() is None
    study = run(make(20, search={"method": "random"}, constraints=["size <= 0.4"]), metrics)
    assert study.recommend().params == study.best.params
    assert run(make(8), lambda a, b: 0.5).recommend().mean == 0.5


def test_a_misspelt_setting_is_refused():
    with pytest.raises(BadInput, match="acquisition"):
        make(5, search={"acquisition": "ucb"})
