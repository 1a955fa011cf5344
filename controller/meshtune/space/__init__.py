"""Search spaces: the way between configurations and points of the unit cube."""

from meshtune.space.axis import Array, Axis
from meshtune.space.space import Space

__all__ = ["Array", "Axis", "Space"]
