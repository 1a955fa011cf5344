"""A table of real, integer and boolean features, with a column that marks the anomalies."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from meshtune_components.data.cache import cached, save
from meshtune_components.data.split import Array
from meshtune_components.data.spreadsheet import Reader, Sheet, key, number
from meshtune_components.errors import BadInput, suggest

MIN_ROWS = 20


@dataclass(frozen=True)
class Table:
    columns: list[str]
    features: Array
    anomalous: Array


@dataclass(frozen=True)
class Layout:
    """What the columns are for."""

    label: str = "label"
    anomaly: str | float | None = None
    """The label of an anomaly. By default, labels are booleans, or 1 and 0."""
    ignore: Sequence[str] = ()

    def positions(self, path: Path, names: Sequence[str]) -> list[int]:
        """Those of the features, by name so that moving a column changes nothing, and then the label's."""
        keys = [key(name) for name in names]
        for name in (self.label, *self.ignore):
            if key(name) not in keys:
                raise BadInput(f"{path} has no column {name!r}; {suggest(name, names)}")
        others = {"", key(self.label), *map(key, self.ignore)}
        for name, count in Counter(keys).items():
            if name and count > 1:
                raise BadInput(f"{path} has {count} columns named {name!r}; rename or delete all but one")
        features = [position for position, name in enumerate(keys) if name not in others]
        if len(features) < 2:
            raise BadInput(f"{path} needs at least two columns of features beside the label")
        return [*sorted(features, key=keys.__getitem__), keys.index(key(self.label))]

    def is_anomaly(self, cell: str, decimal_mark: str = ".") -> bool:
        with suppress(ValueError):
            value = number(cell, decimal_mark)
            if self.anomaly is not None:
                return value == number(str(self.anomaly), ".")
            if value in (0, 1):
                return value == 1
        if self.anomaly is None:
            raise ValueError("is not 0, 1 or a boolean; set the parameter anomaly to the label of anomalies")
        return key(cell) == key(str(self.anomaly))


def load_table(dataset: str, layout: Layout) -> Table:
    """A CSV or Parquet file, or the example by its name."""
    path = Path(dataset).expanduser()
    if dataset == "breast-cancer":
        arrays = cached(dataset, [], _write_breast_cancer)
    elif not path.is_file():
        raise BadInput(f"there is no file {path.absolute()}; set dataset to a CSV or Parquet file")
    elif path.suffix.lower() in (".parquet", ".pq"):
        arrays = _read_parquet(path, layout)
    else:
        arrays = cached("table", [path], partial(_write_csv, path, layout), layout)
    values = arrays["values"]
    if len(values) < MIN_ROWS:
        raise BadInput(f"{dataset} has {len(values)} rows; it needs at least {MIN_ROWS}")
    return Table(arrays["names"][:-1].tolist(), values[:, :-1], values[:, -1] == 1)


def _write_csv(path: Path, layout: Layout, folder: Path) -> None:
    sheet = Sheet.find(path, layout.label)
    positions = layout.positions(path, sheet.names)
    readers: dict[int, Reader] = dict.fromkeys(positions, number)
    readers[positions[-1]] = layout.is_anomaly
    save(folder, {"names": np.array(sheet.names)[positions], "values": sheet.read(readers)})


def _read_parquet(path: Path, layout: Layout) -> dict[str, Array]:
    import pandas as pd  # Slow to import, and only Parquet needs it.

    try:
        frame = pd.read_parquet(path)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {path} ({error}); write it again, or save it as CSV") from None
    frame = frame.iloc[:, layout.positions(path, [str(name) for name in frame.columns])]
    values = np.empty(frame.shape)
    for position, (name, column) in enumerate(frame.items()):
        reader: Reader = layout.is_anomaly if name == frame.columns[-1] else number
        if (gaps := np.flatnonzero(column.isna() | column.isin([np.inf, -np.inf]))).size:
            raise BadInput(
                f"{path}, row {gaps[0] + 1}, column {name}: no finite value; fill it in, or drop the row"
            )
        if reader is number and column.dtype.kind in "biuf":
            values[:, position] = column
            continue
        read = cache(reader)
        for row, cell in enumerate(column.astype(str)):
            try:
                values[row, position] = read(cell.strip(), ".")
            except ValueError as error:
                raise BadInput(f"{path}, row {row + 1}, column {name}: {cell[:40]!r} {error}") from None
    return {"names": np.array(frame.columns, dtype=str), "values": values}


def _write_breast_cancer(folder: Path) -> None:
    """The Wisconsin diagnostic data: all 357 benign tumours, and 53 malignant ones, which makes 13%."""
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer()
    malignant = data.target == 0
    left_out = np.random.RandomState(0).permutation(np.flatnonzero(malignant))[53:]
    values = np.delete(np.column_stack([data.data, malignant]), left_out, axis=0)
    save(folder, {"names": np.append(data.feature_names, "label"), "values": values})
