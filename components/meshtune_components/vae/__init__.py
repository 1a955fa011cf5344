"""A variational autoencoder that finds anomalies in a table, and learns without labels."""

from meshtune.trial import Trial
from meshtune_components.training.loop import run_trial
from meshtune_components.vae.detector import Detector


def train(trial: Trial) -> None:
    """Train the autoencoder that the trial's parameters describe, reporting `val_f1` each epoch."""
    run_trial(Detector, trial)
