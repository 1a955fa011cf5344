"""A HyperNOMAD parameter file as a study of the built-in CNN trainer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from meshtune.importers.draft import Draft
from meshtune.importers.hypernomad.parameters import LAYERS, REALS, UNUSED, ParameterFile, Variable
from meshtune.spec.constraints import conv_output
from meshtune.spec.errors import BadInput

_SIDES = {"mnist": 28, "fashion-mnist": 28, "cifar10": 32, "cifar100": 32}
_OTHER_SIDES = {"emnist": 28, "kmnist": 28, "stl10": 96}
_ACTIVATIONS = ("relu", "sigmoid", "tanh")
_OPTIMIZERS = {
    "sgd": ("lr", "momentum", "weight_decay", "dampening"),
    "adam": ("lr", "beta1", "beta2", "weight_decay"),
    "adagrad": ("lr", "lr_decay", "initial_accumulator", "weight_decay"),
    "rmsprop": ("lr", "momentum", "smoothing", "weight_decay"),
}
_TRIGGER = 0.1  # Ten points of accuracy.


def recognises(text: str) -> bool:
    keyword = re.compile(r"\s*(DATASET|MAX_BB_EVALS?)\s", re.I)
    return any(map(keyword.match, text.splitlines())) and "apiVersion" not in text


def convert(text: str, path: Path) -> Draft:
    name = re.sub(r"[\W_]+", "-", path.stem.lower(), flags=re.ASCII)[:50].strip("-")
    draft = Draft("a HyperNOMAD parameter file", {"name": name or "hypernomad"})
    draft.note(
        "trainer",
        "the built-in one replaces HyperNOMAD's. It scores by validation accuracy, not on the test set, and "
        "lowers the learning rate at plateaus. `stopping: auto` replaces the rules that ended trainings.",
    )
    try:
        file = ParameterFile(text, draft)
        budget = file.entries["MAX_BB_EVAL"]
        draft.spec |= {"preset": "hypernomad", "budget": {"trials": budget.number(budget.only())}}
        draft.spec["search"] = {"method": "mads", "trigger": _TRIGGER}
        draft.spec["space"] = _data(file.entries["DATASET"].only(), draft) | _network(file, draft)
        draft.spec["space"] |= _optimizers(file, draft)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    for entry in (file.entries[keyword] for keyword in UNUSED if keyword in file.entries):
        fate = "not run and not imported" if entry.keyword.endswith("EXE") else "no equivalent; left out"
        draft.note(f"{entry.keyword} {' '.join(entry.words)}", f"{fate}.")
    space = draft.spec["space"]
    if not conv_output(
        space["image_size"]["value"], space["conv"].get("value", space["conv"].get("default"))
    ):
        draft.note("start", "its convolutions shrink the image to nothing, so it is not trained.")
    return draft


def _data(given: str, draft: Draft) -> dict[str, Any]:
    dataset = given.lower()
    if dataset == "minimnist":
        draft.note(f"DATASET {given}", "all of MNIST is used, not 300 images.")
        dataset, draft.spec["trial"] = "mnist", {"maxEpochs": 50}
    side = (_SIDES | _OTHER_SIDES).get(dataset, 32)
    if dataset not in _SIDES:
        dataset += ".npz"
        draft.note(
            f"DATASET {given}", f"not built in; save it as {dataset} (arrays x and y), and check image_size."
        )
    crop = {"crop": _constant(4)} if dataset.startswith("cifar") else {}
    return {"dataset": _constant(dataset), "image_size": _constant(side), **crop}


def _network(file: ParameterFile, draft: Draft) -> dict[str, Any]:
    return {
        "conv": _blocks("NUM_CON_LAYERS", file, draft),
        "dense": _blocks("NUM_FC_LAYERS", file, draft),
        "activation": _choice("ACTIVATION_FUNCTION", _ACTIVATIONS, file),
        "dropout": _range("DROPOUT_RATE", file.variables("DROPOUT_RATE")),
        "batch_size": _range("BATCH_SIZE", file.variables("BATCH_SIZE")),
    }


def _blocks(keyword: str, file: ParameterFile, draft: Draft) -> dict[str, Any]:
    [count], fields = file.variables(keyword), LAYERS[keyword]
    starts = zip(*([v.start for v in file.variables(name)] for name in fields), strict=True)
    layers = [dict(zip(fields.values(), start, strict=True)) for start in starts]
    fewest, most = _bounds(count)
    if not most or (fewest == most and all(v.fixed for name in fields for v in file.variables(name))):
        return _constant(layers)
    space = {}
    for name, field in fields.items():
        variables = file.variables(name) or [file.named[name]]
        space[field] = parameter = _range(name, variables)
        if len(set(map(_bounds, variables))) > 1:
            low, high = parameter["low"], parameter["high"]
            draft.note(
                name, f"layers cannot have bounds or fixed values of their own; each takes {low} to {high}."
            )
    return {"type": "blocks", "min": fewest, "max": most, "default": layers, "space": space}


def _optimizers(file: ParameterFile, draft: Draft) -> dict[str, Any]:
    choice = _choice("OPTIMIZER_CHOICE", list(_OPTIMIZERS), file)
    first = choice.get("default", choice.get("value"))
    space = {"optimizer": choice}
    for optimizer in choice.get("choices", [first]):
        for i, setting in enumerate(_OPTIMIZERS[optimizer], 1):
            parameter = space[f"{optimizer}_{setting}"] = _range(
                f"OPT_PARAM_{i}", file.variables(f"OPT_PARAM_{i}")
            )
            if optimizer != first and parameter.pop("default", None) is not None:
                draft.note(
                    "OPT_PARAM_1 to 4", f"they start {first}; other optimisers start from their own defaults."
                )
    return space


def _range(keyword: str, variables: Sequence[Variable]) -> dict[str, Any]:
    lows, highs = zip(*map(_bounds, variables), strict=True)
    if min(lows) == max(highs):
        return _constant(lows[0])
    kind = "float" if keyword in REALS else "int"
    return {"type": kind, "low": min(lows), "high": max(highs), "default": variables[0].start}


def _choice(keyword: str, names: Sequence[str], file: ParameterFile) -> dict[str, Any]:
    [variable] = file.variables(keyword)
    if not 1 <= variable.start <= len(names):
        raise BadInput(f"{keyword} starts at {variable.start}; use 1 to {len(names)} ({', '.join(names)})")
    (low, high), start = _bounds(variable), names[int(variable.start) - 1]
    choices = [name for number, name in enumerate(names, 1) if low <= number <= high]
    return {"type": "categorical", "choices": choices, "default": start} if choices[1:] else _constant(start)


def _bounds(variable: Variable) -> tuple[float, float]:
    return (variable.start, variable.start) if variable.fixed else (variable.low, variable.high)


def _constant(value: Any) -> dict[str, Any]:
    return {"type": "constant", "value": value}
