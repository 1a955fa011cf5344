"""The CNN's parameters. Their defaults are the start of the `cnn` preset."""

from pydantic import Field

from meshtune_components.training.settings import Count, Pixels, Section, Settings


class Conv(Section):
    channels: Count = 64
    kernel: Count = 3
    stride: Count = 1
    padding: Pixels = 1
    pool: Count = 2


class Dense(Section):
    width: Count = 128


class CnnSettings(Settings):
    data_dir: str | None = None
    image_size: Count | None = None
    """Images are resized to this side, so that a study's constraint on it holds whatever the data."""
    conv: list[Conv] = Field(default_factory=lambda: [Conv()] * 3)
    dense: list[Dense] = Field(default_factory=lambda: [Dense()])
    residual: bool = False
    crop: Pixels = 0
    flip: bool = False
    cutout: Pixels = 0
