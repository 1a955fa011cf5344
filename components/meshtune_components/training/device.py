"""All that differs between a GPU and a CPU: precision, room for data, and replaying a step as a graph."""

import operator
from collections.abc import Callable

import torch
from torch import Tensor

HOST_ROOM = 2**30
WARM_UP_STEPS = 3


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the GPU has it in hardware. Unlike float16, it needs no loss scaling."""
    native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    # The cache of cast weights must be off: a graph has to cast them anew in each replay.
    return torch.autocast("cuda" if native else "cpu", torch.bfloat16, enabled=native, cache_enabled=False)


def room_for_data(device: torch.device) -> int:
    """The bytes that a set of rows may take on the device, leaving the rest to the network."""
    return torch.cuda.mem_get_info()[0] // 4 if device.type == "cuda" else HOST_ROOM


def send(tensor: Tensor, device: torch.device) -> Tensor:
    """Copy to the device without waiting, so that the host prepares more while the GPU works."""
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def launcher(device: torch.device) -> Callable[..., None]:
    """The fastest way to run `step(*batch)` many times, called as `launch(step, *batch)`."""
    return GraphLauncher() if device.type == "cuda" else operator.call


class GraphLauncher:
    """Runs a step as one CUDA graph, since launching its kernels takes longer than running them.

    Batches must all have one shape, and `step` must neither read a value on the host nor keep
    changing state anywhere but in tensors that it updates in place.

    It keeps no reference to `step`. In a cycle with its owner, the graph would hold its memory into
    the next trial of this process, and might be destroyed in the middle of that trial's capture.
    """

    def __init__(self) -> None:
        self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self._graph = torch.cuda.CUDAGraph()
        self._inputs: list[Tensor] = []
        self._calls = 0

    def __call__(self, step: Callable[..., None], *batch: Tensor) -> None:
        self._inputs = self._inputs or [torch.empty_like(tensor) for tensor in batch]
        for fixed, tensor in zip(self._inputs, batch, strict=True):
            fixed.copy_(tensor)
        self._calls += 1
        if self._calls <= WARM_UP_STEPS:
            self._warm_up(step)
            return
        if self._calls == WARM_UP_STEPS + 1:
            # Capturing runs nothing, so this batch too is trained on by the replay.
            with torch.cuda.graph(self._graph, stream=self._stream):
                step(*self._inputs)
        self._graph.replay()

    def _warm_up(self, step: Callable[..., None]) -> None:
        """A real step on the stream of the capture, in which cuDNN and cuBLAS set themselves up."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            step(*self._inputs)
        torch.cuda.current_stream().wait_stream(self._stream)
