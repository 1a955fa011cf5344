"""A Lightning script, configured by Hydra, that knows nothing of meshtune. It logs to MLflow."""

from dataclasses import dataclass, field

import hydra
import lightning
import torch
from hydra.core.config_store import ConfigStore
from lightning.pytorch.loggers import MLFlowLogger
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split


@dataclass
class ModelConfig:
    lr: float = 1e-3
    width: int = 64


@dataclass
class Config:
    model: ModelConfig = field(default_factory=ModelConfig)
    max_epochs: int = 10


class Classifier(lightning.LightningModule):
    def __init__(self, lr, width):
        super().__init__()
        self.save_hyperparameters()
        self.network = nn.Sequential(nn.Linear(64, width), nn.ReLU(), nn.Linear(width, 10))

    def training_step(self, batch):
        pixels, labels = batch
        return nn.functional.cross_entropy(self.network(pixels), labels)

    def validation_step(self, batch):
        pixels, labels = batch
        self.log("val/acc", (self.network(pixels).argmax(1) == labels).float().mean(), prog_bar=True)

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters(), self.hparams.lr)


@hydra.main(version_base=None, config_name="config")
def main(config):
    lightning.seed_everything(0)
    pixels, labels = load_digits(return_X_y=True)
    digits = TensorDataset(torch.tensor(pixels / 16).float(), torch.tensor(labels))
    train, validation = random_split(digits, [0.8, 0.2])
    trainer = lightning.Trainer(
        max_epochs=config.max_epochs, logger=MLFlowLogger("digits"), enable_checkpointing=False
    )
    trainer.fit(Classifier(**config.model), DataLoader(train, 16, shuffle=True), DataLoader(validation, 512))


if __name__ == "__main__":
    ConfigStore.instance().store("config", Config)
    main()
