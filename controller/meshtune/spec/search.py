"""The search methods that a study file can name, with their settings."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from meshtune.spec.bayes import Bayes
from meshtune.spec.method import Method


class AutoSearch(Method):
    """MADS, with a Gaussian process over configurations and epochs as its search step."""

    method: Literal["auto"] = "auto"


class Random(Method):
    """Independent uniform draws, on each parameter's scale."""

    method: Literal["random"]


SearchSettings = Annotated[AutoSearch | Random | Bayes, Field(discriminator="method")]
