"""A trained classifier as an MLflow model. This file is copied into the model, which needs no meshtune."""

from typing import Any

import numpy as np
import pandas as pd
import torch
from mlflow.models import set_model
from mlflow.pyfunc.model import PythonModel


class Model(PythonModel):
    def load_context(self, context: Any) -> None:
        self.network = torch.export.load(context.artifacts["network"]).module()
        self.classes = np.array(context.model_config["classes"])

    # MLflow would take type hints here for a schema.
    def predict(self, context, model_input, params=None):  # type: ignore[no-untyped-def]
        images = torch.tensor(np.ascontiguousarray(model_input)).reshape(*model_input.shape[:3], -1)
        with torch.no_grad():
            best = torch.cat([self.network(batch) for batch in torch.split(images, 256)]).max(dim=1)
        return pd.DataFrame({"label": self.classes[best.indices.numpy()], "probability": best.values.numpy()})


set_model(Model())
