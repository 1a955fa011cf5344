"""The stopping rules that a study file can name, with their settings."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from meshtune.spec.method import Method


class AutoStopping(Method):
    """Stop a trial once a model of the learning curves finds its epochs better spent elsewhere."""

    method: Literal["auto"] = "auto"


class NoStopping(Method):
    """Run every trial to its end."""

    method: Literal["none"]


StoppingSettings = Annotated[AutoStopping | NoStopping, Field(discriminator="method")]
