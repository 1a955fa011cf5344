"""HyperNOMAD's family of convolutional networks, for classifying images."""

from meshtune.trial import Trial
from meshtune_components.cnn.classifier import Classifier
from meshtune_components.training.loop import run_trial


def train(trial: Trial) -> None:
    """Train the network that the trial's parameters describe, reporting `val_accuracy` each epoch."""
    run_trial(Classifier, trial)
