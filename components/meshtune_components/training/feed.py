"""Batches, without a DataLoader: rows are gathered and augmented on the device, thousands at a time."""

from collections.abc import Callable, Iterable, Iterator

import torch
from torch import Tensor

from meshtune_components.data.split import Rows
from meshtune_components.training.device import room_for_data, send

CHUNK_VALUES = 2**22

Batch = tuple[Tensor, ...]


class Feed:
    """Keeps rows on the device if they fit, and otherwise streams them. The batches are the same."""

    def __init__(self, rows: Rows, device: torch.device) -> None:
        self._rows = rows
        self._device = device
        self._resident: Batch | None = None
        if len(rows) * sum(array[:1].nbytes for array in rows.arrays) <= room_for_data(device):
            # In chunks, since the host may have less memory than the GPU.
            self._resident = joined(self._chunks(torch.arange(len(rows)), 1))

    def __len__(self) -> int:
        return len(self._rows)

    def shuffled(self, size: int, augment: Callable[[Tensor], Tensor]) -> Iterator[Batch]:
        """One epoch. The rows left over sit it out, since a graph takes batches of one size."""
        order = torch.randperm(len(self))[: len(self) - len(self) % size]
        for inputs, *rest in self._chunks(order, size):
            yield from _batches((augment(inputs), *rest), size)

    def in_order(self, size: int) -> Iterator[Batch]:
        """Every row."""
        for chunk in self._chunks(torch.arange(len(self)), size):
            yield from _batches(chunk, size)

    def _chunks(self, order: Tensor, size: int) -> Iterator[Batch]:
        batches = max(1, CHUNK_VALUES // (size * self._rows.arrays[0][:1].size))
        for positions in order.split(batches * size):  # type: ignore[no-untyped-call]
            if self._resident is None:
                arrays = self._rows.take(positions.numpy())
                yield tuple(send(torch.from_numpy(array), self._device) for array in arrays)
            else:
                index = send(positions, self._device)
                yield tuple(tensor.index_select(0, index) for tensor in self._resident)


def joined(batches: Iterable[Batch]) -> Batch:
    return tuple(torch.cat(column) for column in zip(*batches, strict=True))


def _batches(chunk: Batch, size: int) -> Iterator[Batch]:
    return zip(*(torch.split(tensor, size) for tensor in chunk), strict=True)
