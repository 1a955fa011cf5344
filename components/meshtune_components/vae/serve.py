"""A trained detector as an MLflow model. This file is copied into the model, which needs no meshtune."""

from typing import Any

import pandas as pd
import torch
from mlflow.models import set_model
from mlflow.pyfunc.model import PythonModel


class Model(PythonModel):
    def load_context(self, context: Any) -> None:
        self.network = torch.export.load(context.artifacts["network"]).module()
        self.config = context.model_config

    # MLflow would take type hints here for a schema.
    def predict(self, context, model_input, params=None):  # type: ignore[no-untyped-def]
        rows = model_input[self.config["columns"]].to_numpy(float)
        standard = torch.tensor((rows - self.config["mean"]) / self.config["deviation"], dtype=torch.float32)
        if not standard.isfinite().all():
            raise ValueError("a value is missing or infinite; fill it in, or drop its row")
        with torch.no_grad():
            errors = self.network(standard).numpy()
        return pd.DataFrame(
            {"anomaly": errors > self.config["threshold"], "error": errors}, model_input.index
        )


set_model(Model())
