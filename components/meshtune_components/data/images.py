"""Labelled images from any source, as rows of (height, width, channel) pixels and class numbers."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from meshtune_components.data.public import PUBLIC, read_digits, read_public
from meshtune_components.data.split import TEST_SHARE, Array, Rows
from meshtune_components.errors import BadInput, suggest

FOLDER_SIDE = 32
MIN_IMAGES = 10


@dataclass(frozen=True)
class Images:
    train: Rows
    validation: Rows
    test: Rows
    classes: list[Any]
    """The label that each class number stands for."""


def load_images(
    dataset: str, data_dir: str | None = None, side: int | None = None, validation_share: float = 0.2
) -> Images:
    """A public set by name, an .npz file, or a folder, whose files are decoded at `side` pixels."""
    arrays = _read(dataset, data_dir, side)
    classes = np.unique(arrays["y"])
    try:
        parts = {
            part: _rows(arrays[f"x{part}"], arrays[f"y{part}"], classes)
            for part in ("", "_val", "_test")
            if f"x{part}" in arrays
        }
    except ValueError as error:
        raise BadInput(f"{dataset}: {error}") from None
    if len(classes) < 2 or len(parts[""]) < MIN_IMAGES:
        raise BadInput(f"{dataset} needs at least {MIN_IMAGES} training images, of at least 2 classes")
    if len({rows.arrays[0].shape[1:] for rows in parts.values()}) > 1:
        raise BadInput(f"{dataset}: the held-out images differ in shape from the training ones; resize them")
    train = parts[""].shuffled(classes=parts[""].arrays[1])
    train, test = (train, parts["_test"]) if "_test" in parts else train.hold_out(TEST_SHARE)
    train, validation = (train, parts["_val"]) if "_val" in parts else train.hold_out(validation_share)
    return Images(train, validation, test, classes.tolist())


def _read(dataset: str, data_dir: str | None, side: int | None) -> dict[str, Array]:
    if dataset == "digits":
        return read_digits()
    if dataset in PUBLIC:
        return read_public(dataset, data_dir)
    path = Path(dataset).expanduser()
    if path.is_dir():
        from meshtune_components.data.folder import read_folder  # Pillow is imported only when needed.

        return read_folder(path, side or FOLDER_SIDE)
    if path.is_file():
        return _read_npz(path)
    names = suggest(dataset.lower(), ["digits", *PUBLIC])
    raise BadInput(f"there is no file or folder {path.absolute()}, nor a data set of that name; {names}")


def _read_npz(path: Path) -> dict[str, Array]:
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as file:
            arrays = {name.lower().removesuffix("_train"): file[name] for name in file}
    except (OSError, ValueError, BadZipFile, zlib.error) as error:
        raise BadInput(
            f"cannot read {path} ({error}); write it with numpy.savez(path, x=..., y=...)"
        ) from None
    if "x" not in arrays or any(
        (f"x{part}" in arrays) != (f"y{part}" in arrays) for part in ("", "_val", "_test")
    ):
        raise BadInput(f"{path} holds {', '.join(arrays)}; it needs x and y, and may add x_test and y_test")
    return arrays


def _rows(images: Array, labels: Array, classes: Array) -> Rows:
    if labels.shape not in (images.shape[:1], (*images.shape[:1], 1)) or not labels.size:
        raise ValueError(
            f"the images have shape {images.shape} and the labels {labels.shape}; give each one label"
        )
    labels = labels.ravel()
    if labels.dtype.kind == "f" and (labels != labels.round()).any():
        raise ValueError("some labels are fractions or NaN; give each image a whole number or a name")
    if (unknown := labels[~np.isin(labels, classes)]).size:
        raise ValueError(
            f"the held-out class {unknown[0].item()!r} has no training image; add some, or remove it"
        )
    return Rows.of(_pixels(images), np.searchsorted(classes, labels))


def _pixels(images: Array) -> Array:
    if images.ndim == 3:
        images = images[..., None]
    if images.ndim != 4 or images.dtype.kind not in "buif" or not images.size:
        raise ValueError(
            f"{images.dtype} of shape {images.shape} is not images; reshape to (N, height, width)"
        )
    if images.shape[1] <= 4 < images.shape[3]:
        images = images.transpose(0, 2, 3, 1)
    if images.dtype != np.uint8:
        images = images.astype(np.float32, copy=False)
        if (faulty := np.flatnonzero(~np.isfinite(images).all(axis=(1, 2, 3)))).size:
            raise ValueError(f"image {faulty[0]} holds NaN or infinity; remove or repair it")
    return images
