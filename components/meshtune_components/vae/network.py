"""The autoencoder, and its parameters. Their defaults are the start of the `vae` preset."""

from itertools import pairwise

import torch
from pydantic import Field
from torch import Tensor, nn

from meshtune_components.training.learner import ACTIVATIONS
from meshtune_components.training.settings import Count, Settings, Share


class VaeSettings(Settings):
    label: str = "label"
    anomaly: str | bool | float | None = None
    ignore: list[str] = Field(default_factory=list)
    layers: Count = 2
    latent: Count = 4
    alpha: Share = 0.9
    """A row is anomalous when its error is above this quantile of the training rows' errors."""


class Autoencoder(nn.Module):
    """Widths fall evenly from the features to the latent size, and the decoder mirrors them."""

    threshold: Tensor

    def __init__(self, settings: VaeSettings, features: int) -> None:
        super().__init__()
        latent = min(settings.latent, features - 1)
        widths = [round(features - i * (features - latent) / settings.layers) for i in range(settings.layers)]
        self.encoder = _stack(settings, [*widths, 2 * latent])  # A mean and a log variance for each.
        self.decoder = _stack(settings, [latent, *reversed(widths)])
        self.register_buffer("threshold", torch.zeros(()))

    def forward(self, rows: Tensor) -> Tensor:
        """Each row's squared error when rebuilt from its likeliest code."""
        mean, _ = self.encoder(rows).chunk(2, dim=1)
        return self._error(rows, mean)

    def loss(self, rows: Tensor) -> Tensor:
        mean, log_variance = self.encoder(rows).float().chunk(2, dim=1)
        log_variance = log_variance.clamp(max=20)  # One far outlier must not overflow the exponential.
        codes = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        divergence: Tensor = (mean.square() + log_variance.exp() - 1 - log_variance).sum(1) / 2
        return (self._error(rows, codes) + divergence).mean()

    def _error(self, rows: Tensor, codes: Tensor) -> Tensor:
        return rows.sub(self.decoder(codes)).square().sum(1)


def _stack(settings: VaeSettings, widths: list[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [
            nn.Linear(inputs, outputs),
            ACTIVATIONS[settings.activation](),
            nn.Dropout(settings.dropout),
        ]
    return nn.Sequential(*layers[:-2])
