"""The CNN trainer beside the conventional DataLoader loop, on Fashion-MNIST.

    python -m benchmarks.trainers [--networks NAME ...] [--images N] [--epochs N] [--seeds N] [--augment]

Both train the same layers with Adam, each in a fresh process. The conventional loop
is the one of PyTorch's tutorials: a Dataset that prepares one image at a time, torch.optim, float32.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import replace

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

from meshtune_components.cnn.classifier import Classifier
from meshtune_components.cnn.network import Flatten
from meshtune_components.training.device import best_device
from meshtune_components.training.feed import Feed
from meshtune_components.training.process import tune_process

LARGE = [(64, 1), (64, 2), (128, 1), (128, 2), (256, 1), (256, 2), (512, 1), (512, 2)]
NETWORKS = {
    "small": {"conv": [{"channels": 6, "kernel": 5, "padding": 0}] * 2, "dense": [{"width": 128}] * 2},
    "preset": {},
    "large": {"conv": [{"channels": c, "pool": pool} for c, pool in LARGE], "dense": [{"width": 512}] * 2},
}
SHARED = {"dataset": "fashion-mnist", "batch_size": 128, "adam_lr": 1e-3, "schedule": "constant"}
TRAINING_IMAGES = 48_000
GPU = torch.cuda.is_available()


class OneByOne(Dataset):
    """As torchvision's transforms would, without their detour through Pillow."""

    def __init__(self, rows, intake, crop=0):
        images, self.labels = map(torch.from_numpy, rows.take())
        self.images = images.squeeze(3).unsqueeze(1)
        self.mean, self.deviation, self.crop = intake.mean.item(), intake.deviation.item(), crop

    def __len__(self):
        return len(self.images)

    def __getitem__(self, row):
        image = self.images[row]
        if self.crop:
            top, left = torch.randint(2 * self.crop + 1, (2,)).tolist()
            image = nn.functional.pad(image, [self.crop] * 4)[:, top : top + 28, left : left + 28]
            image = image.flip(2) if torch.rand(()) < 0.5 else image
        return (image.float() - self.mean) / self.deviation, self.labels[row]


def conventional(learner, share):
    """A function that trains for an epoch, and one that gives the validation accuracy."""
    device, settings = best_device(), learner.settings
    intake, *layers = learner.portable_network()
    network = nn.Sequential(*(nn.Flatten() if isinstance(layer, Flatten) else layer for layer in layers))
    network.to(device)
    optimizer = torch.optim.Adam(network.parameters(), settings.lr, weight_decay=settings.weight_decay)
    loading = {"num_workers": 4, "pin_memory": True, "persistent_workers": True} if GPU else {}
    train_set = OneByOne(learner.images.train.first(share), intake, settings.crop)
    train = DataLoader(train_set, settings.batch_size, shuffle=True, drop_last=True, **loading)
    validation = DataLoader(OneByOne(learner.images.validation, intake), 3 * settings.batch_size, **loading)

    def fit():
        network.train()
        for images, labels in train:
            logits = network(images.to(device, non_blocking=True))
            loss = nn.functional.cross_entropy(logits, labels.to(device, non_blocking=True))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        loss.item()

    @torch.no_grad()
    def accuracy():
        network.eval()
        correct = sum((network(x.to(device)).argmax(1) == y.to(device)).sum() for x, y in validation)
        return correct.item() / len(validation.dataset)

    return fit, accuracy


def ours(learner, share):
    tune_process()
    return lambda: learner.fit(learner.settings.lr), lambda: learner.evaluate(learner.validation)["accuracy"]


LOOPS = {"DataLoader": conventional, "meshtune": ours}
clock = time.perf_counter if GPU else time.process_time  # Other work on the machine adds no CPU time.


def measure(loop, params, images, epochs, seed):
    share = images / TRAINING_IMAGES
    learner = Classifier(params, seed, share)
    validation = learner.images.validation.first(max(share, 1 / 6))
    learner.images = replace(learner.images, validation=validation)
    learner.validation = Feed(validation, learner.device)
    fit, accuracy = LOOPS[loop](learner, share)
    seconds = []
    for _ in range(epochs):
        start = clock()
        fit()
        seconds.append(clock() - start)
        score = accuracy()
    return {"epoch": statistics.median(seconds[1:]), "accuracy": score}


def in_fresh_process(*arguments):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter() if GPU else usage.ru_utime + usage.ru_stime

    start = spent()
    command = [sys.executable, "-m", "benchmarks.trainers", "--one", json.dumps(arguments)]
    return json.loads(subprocess.check_output(command)) | {"process": spent() - start}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    parser.add_argument("--images", type=int, default=TRAINING_IMAGES)
    parser.add_argument("--epochs", type=int, choices=range(2, 101), metavar="N", default=3)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--augment", action="store_true", help="crop and flip")
    parser.add_argument("--one", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        print(json.dumps(measure(*options.one)))
        return

    Classifier(SHARED)  # Unpacks the data, which neither loop is to pay for.
    device = torch.cuda.get_device_name() if GPU else f"CPU time, threads: {torch.get_num_threads()}"
    print(f"{device}; {options.images:,} images; {options.epochs} epochs; mean of {options.seeds} seeds\n")
    print("| Network | Loop | Epoch (s) | Gain | Whole process (s) | Gain | Validation accuracy |")
    print("|---|---|---|---|---|---|---|")
    for name in options.networks:
        params = SHARED | NETWORKS[name] | ({"crop": 2, "flip": True} if options.augment else {})
        means = {}
        for loop in LOOPS:
            runs = [
                in_fresh_process(loop, params, options.images, options.epochs, s)
                for s in range(options.seeds)
            ]
            means[loop] = mean = {key: statistics.fmean(run[key] for run in runs) for key in runs[0]}
            times = (
                f"{mean[key]:.2f} | {means['DataLoader'][key] / mean[key]:.2f}x"
                for key in ("epoch", "process")
            )
            print(f"| {name} | {loop} | {' | '.join(times)} | {mean['accuracy']:.1%} |", flush=True)


if __name__ == "__main__":
    main()
