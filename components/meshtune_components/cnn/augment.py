"""Random changes to many images at once, on their device. Dimensions are (image, height, width, channel)."""

import torch
from torch import Tensor, nn


def augment(images: Tensor, crop: int, flip: bool, cutout: int) -> Tensor:
    """Shift by up to `crop` pixels, mirror half, and blank a square of side `cutout`."""
    if crop:
        images = _shift(images, crop)
    if flip:
        images = torch.where(_draw(images, 2).bool()[..., None, None], images.flip(2), images)
    if cutout:
        rows, columns = (_band(images, axis, cutout) for axis in (1, 2))
        images = images.masked_fill(rows[:, :, None, None] & columns[:, None, :, None], 0)
    return images


def _shift(images: Tensor, margin: int) -> Tensor:
    padded = nn.functional.pad(images, (0, 0, margin, margin, margin, margin))
    windows = padded.unfold(1, images.shape[1], 1).unfold(2, images.shape[2], 1).movedim(3, -1)
    top, left = (_draw(images, 2 * margin + 1)[:, 0] for _ in range(2))
    return windows[torch.arange(len(images), device=images.device), top, left].contiguous()


def _band(images: Tensor, axis: int, width: int) -> Tensor:
    """For each image, `width` positions around a random one. The band may hang over the edge."""
    side = images.shape[axis]
    offsets = torch.arange(side, device=images.device) - _draw(images, side) + width // 2
    return (offsets >= 0) & (offsets < width)


def _draw(images: Tensor, choices: int) -> Tensor:
    return torch.randint(choices, (len(images), 1), device=images.device)
