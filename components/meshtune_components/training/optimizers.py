"""SGD, Adam, Adagrad and RMSProp, as torch.optim defines them, in a form that a CUDA graph can replay.

torch.optim does not serve here: its Adagrad reads the step count on the host, which a graph cannot
record, and building any of its optimisers imports the compiler, which adds a second to every trial.

A graph replays kernels, not Python. So whatever changes between steps (the rate, counts, bias
corrections) is a tensor on the device, updated in place. All weights lie in one vector, which makes
an update a handful of kernels however many layers there are.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import accumulate

import torch
from torch import Tensor, nn

from meshtune_components.training.settings import Settings

_ALIGNMENT = 64  # Elements. Vectorised kernels expect each weight to start at a round address.


class Optimizer(ABC):
    """Moves the parameters into one vector, and steps along the direction that a subclass gives."""

    def __init__(self, parameters: Iterable[nn.Parameter], settings: Settings) -> None:
        self.settings = settings
        self._parameters = list(parameters)
        sizes = (-(-p.numel() // _ALIGNMENT) * _ALIGNMENT for p in self._parameters)
        *self._offsets, size = accumulate(sizes, initial=0)
        self._weights = self._parameters[0].new_zeros(size)
        self._gradient = torch.zeros_like(self._weights)
        self._gradients = self._views(self._gradient)
        for parameter, view in zip(self._parameters, self._views(self._weights), strict=True):
            parameter.data = view.copy_(parameter.data)
        self.rate = self._scalar(settings.lr)
        self.state = self._initial_state()

    def step(self, loss: Tensor) -> None:
        torch._foreach_copy_(self._gradients, torch.autograd.grad(loss, self._parameters))
        gradient = self._gradient.add_(self._weights, alpha=self.settings.weight_decay)
        self._weights.addcmul_(self._direction(gradient, *self.state), self.rate, value=-1)

    @abstractmethod
    def _initial_state(self) -> tuple[Tensor, ...]: ...

    @abstractmethod
    def _direction(self, gradient: Tensor, *state: Tensor) -> Tensor:
        """Update the state in place, and return the step for a rate of 1."""

    def _views(self, vector: Tensor) -> list[Tensor]:
        """Each parameter's part of a vector, with its strides, so that channels stay last."""
        pairs = zip(self._parameters, self._offsets, strict=True)
        return [vector.as_strided(p.shape, p.stride(), offset) for p, offset in pairs]

    def _scalar(self, value: float) -> Tensor:
        return self._weights.new_full((), value)

    def _vector(self, value: float = 0) -> Tensor:
        return torch.full_like(self._weights, value)


class Sgd(Optimizer):
    def _initial_state(self) -> tuple[Tensor, ...]:
        return self._vector(), self._scalar(1)

    def _direction(self, gradient: Tensor, *state: Tensor) -> Tensor:
        velocity, intake = state
        if not self.settings.sgd_momentum:
            return gradient
        velocity.mul_(self.settings.sgd_momentum).addcmul_(gradient, intake)
        intake.fill_(1 - self.settings.sgd_dampening)  # Dampening spares the first step.
        return velocity


class Adam(Optimizer):
    def _initial_state(self) -> tuple[Tensor, ...]:
        return self._vector(), self._vector(), self._scalar(0), self._scalar(0)

    def _direction(self, gradient: Tensor, *state: Tensor) -> Tensor:
        mean, square, mean_bias, square_bias = state
        beta1, beta2 = self.settings.adam_beta1, self.settings.adam_beta2
        mean.lerp_(gradient, 1 - beta1)
        square.mul_(beta2).addcmul_(gradient, gradient, value=1 - beta2)
        # The same averages, taken of the constant 1, are the corrections 1 - beta ** step.
        mean_bias.mul_(beta1).add_(1 - beta1)
        square_bias.mul_(beta2).add_(1 - beta2)
        return mean / (square / square_bias).sqrt_().add_(1e-8).mul_(mean_bias)


class Adagrad(Optimizer):
    def _initial_state(self) -> tuple[Tensor, ...]:
        return self._vector(self.settings.adagrad_initial_accumulator), self._scalar(-1).long()

    def _direction(self, gradient: Tensor, *state: Tensor) -> Tensor:
        squares, steps = state
        slowing = steps.add_(1) * self.settings.adagrad_lr_decay + 1
        return gradient / squares.addcmul_(gradient, gradient).sqrt().add_(1e-10).mul_(slowing)


class RmsProp(Optimizer):
    def _initial_state(self) -> tuple[Tensor, ...]:
        return self._vector(), self._vector()

    def _direction(self, gradient: Tensor, *state: Tensor) -> Tensor:
        square, velocity = state
        smoothing = self.settings.rmsprop_smoothing
        square.mul_(smoothing).addcmul_(gradient, gradient, value=1 - smoothing)
        return velocity.mul_(self.settings.rmsprop_momentum).addcdiv_(gradient, square.sqrt().add_(1e-8))


OPTIMIZERS: dict[str, type[Optimizer]] = {"sgd": Sgd, "adam": Adam, "adagrad": Adagrad, "rmsprop": RmsProp}
