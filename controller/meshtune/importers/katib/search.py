"""An Experiment's parameters, algorithm and early stopping."""

from __future__ import annotations

from typing import Any

from meshtune.importers.draft import Draft
from meshtune.importers.katib.fields import Fields, as_number
from meshtune.spec.base import spell
from meshtune.spec.errors import BadInput

_METHODS = {
    "random": "random",
    "grid": "grid",
    "sobol": "sobol",
    "bayesianoptimization": "bayes",
    "hyperband": "random",
}
_DISTRIBUTIONS = ("uniform", "logUniform", "normal", "logNormal", "unknown")


def convert(spec: Fields, draft: Draft) -> dict[str, str]:
    """Returns the placeholder that stands for each of the Experiment's parameters."""
    space: dict[str, Any] = {}
    for parameter in spec.parts("parameters"):
        if (name := parameter.text("name")) in space:
            raise BadInput(f"spec.parameters: {name!r} is there twice; remove one")
        space[name] = _parameter(name, parameter, draft)
    draft.spec |= {"space": space, "stopping": {"method": "none"}, "trial": {}}
    references = {name: f"${{params.{name}}}" for name in space}

    algorithm = spec.part("algorithm")
    name, settings = algorithm.text("algorithmName"), algorithm.settings("algorithmSettings")
    draft.spec |= {"search": {"method": _METHODS.get(name, "auto")}, **settings.numbers(seed="random_state")}
    if name == "bayesianoptimization":
        _bayes(settings, draft)
    elif name == "hyperband":
        references[_hyperband(settings, draft)] = "${trial.maxEpochs}"
    elif name not in _METHODS:
        draft.note(algorithm.at("algorithmName"), f"{name} has no equivalent; the method is auto.")
    if "earlyStopping" in spec:
        _early_stopping(spec.part("earlyStopping"), draft)
    return references


def _parameter(name: str, parameter: Fields, draft: Draft) -> dict[str, Any]:
    kind = parameter.choice("parameterType", ("double", "int", "discrete", "categorical"))
    feasible = parameter.part("feasibleSpace")
    distribution = feasible.choice("distribution", _DISTRIBUTIONS, "uniform")
    log = distribution.startswith("log") and kind in ("double", "int")
    if distribution.lower().endswith("normal") or (distribution == "logUniform" and not log):
        scale = "logarithm" if log else "range"
        draft.note(
            feasible.at("distribution"), f"{distribution} has no equivalent; {name}'s {scale} is uniform."
        )
    if kind in ("double", "int"):
        bounds = {
            "low": feasible.number("min"),
            "high": feasible.number("max"),
            **feasible.numbers(step="step"),
        }
        return {"type": "float" if kind == "double" else "int", **bounds, **({"log": True} if log else {})}
    texts = list(dict.fromkeys(feasible.texts("list")))
    numbers = [number for text in texts if (number := as_number(text)) is not None]
    # The script must get each value as it was spelt.
    choices: list[Any] = numbers if list(map(spell, numbers)) == texts else texts
    if kind == "discrete" and len(numbers) == len(texts):
        return {"type": "categorical", "choices": sorted(choices, key=float), "ordered": True}
    return {"type": "categorical", "choices": choices}


def _bayes(settings: Fields, draft: Draft) -> None:
    search = draft.spec["search"]
    search |= settings.numbers(initialPoints="n_initial_points")
    if (acquisition := settings.text("acq_func", "EI")) in ("EI", "PI", "LCB"):
        search |= {} if acquisition == "EI" else {"acquisition": acquisition.lower()}
    else:
        draft.note(settings.at("acq_func"), f"{acquisition} has no equivalent; expected improvement is used.")
    if linear := [name for name, p in draft.spec["space"].items() if p["type"] == "float" and "log" not in p]:
        draft.note(
            "spec.algorithm",
            "Katib's bayesianoptimization searches every double on a log scale, whatever is declared. The "
            f"declared scale is used here; to keep Katib's, add `log: true` to {', '.join(linear)}.",
        )


def _hyperband(settings: Fields, draft: Draft) -> str:
    """Returns the parameter that was the length of a training."""
    resource = settings.text("resource_name")
    if draft.spec["space"].pop(resource, None) is None:
        raise BadInput(f"{settings.at('resource_name')}: no parameter is named {resource!r}")
    draft.spec["trial"]["maxEpochs"] = settings.number("r_l")
    draft.spec["stopping"] = {"method": "asha", **settings.numbers(reduction="eta")}
    draft.note(
        "spec.algorithm",
        f"hyperband becomes random search stopped by asha. {resource} is no longer a parameter: every trial "
        "is given r_l, and poor ones are stopped on the way. For that the script must name the epoch in its "
        "reports or report once an epoch; otherwise every trial runs to its end.",
    )
    return resource


def _early_stopping(stopping: Fields, draft: Draft) -> None:
    name, settings = stopping.text("algorithmName"), stopping.settings("algorithmSettings")
    if name != "medianstop" or draft.spec["stopping"]["method"] != "none":
        draft.note(stopping.at("algorithmName"), f"{name} has no equivalent here; left out.")
        return
    given = settings.numbers(minEpochs="start_step", minTrials="min_trials_required")
    draft.spec["stopping"] = {"method": "median", "minEpochs": 4, "minTrials": 3, **given}
    draft.note(
        stopping.path,
        "median compares a trial's best so far with the others' after as many reports, not with their "
        "averages over the first start_step reports.",
    )
