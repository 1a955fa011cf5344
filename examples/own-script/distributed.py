"""Data-parallel training under torchrun. Every rank runs the same code; only rank 0's reports are sent."""

import json

import torch
from sklearn.datasets import load_digits
from torch import distributed, nn

import meshtune

trial = meshtune.current_trial()
distributed.init_process_group("gloo")
rank, ranks = distributed.get_rank(), distributed.get_world_size()

torch.manual_seed(0)
pixels, labels = map(torch.tensor, load_digits(return_X_y=True))
pixels = pixels.float() / 16
model = nn.parallel.DistributedDataParallel(nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 10)))
optimizer = torch.optim.SGD(model.parameters(), **trial.params)

history = []
for _ in trial.epochs():  # All ranks leave together.
    for batch in torch.randperm(1_400)[rank::ranks].split(16):
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(pixels[batch]), labels[batch]).backward()
        optimizer.step()
    with torch.no_grad():
        history.append((model(pixels[1_400:]).argmax(1) == labels[1_400:]).float().mean().item())
    trial.report(val_accuracy=history[-1])

(trial.dir / f"history-{rank}.json").write_text(json.dumps(history))
distributed.destroy_process_group()
