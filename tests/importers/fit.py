"""Reports as training images written for Katib do: often, and with no regard for epochs."""

import argparse
import json
import sys
import time
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--rate", type=float)
parser.add_argument("--passes", type=int)
parser.add_argument("--style", default="epochs")
parser.add_argument("--log")
parser.add_argument("--hang", type=float, help="With this rate, never end.")
options = parser.parse_args()

STYLES = {
    "epochs": "2031-01-02T03:04:05Z INFO Train Epoch: {epoch} [{batch}/4]\tloss={loss}",
    "bare": "loss = {loss} recall=0.5",
    "braces": "{{metricName: recall, metricValue: 0.5}};{{metricName: loss, metricValue: {loss}}}",
    "json": '{{"loss": "{loss}", "global_step": "{batch}", "timestamp": 1.5}}',
}

losses = []
out = Path(options.log).open("w", buffering=1) if options.log else sys.stdout  # noqa: SIM115
print("Decoys: loss: -9, val_loss=-9", file=sys.stderr)
for epoch in range(1, options.passes + 1):
    for batch in range(4):
        losses.append(options.rate + abs(len(losses) - 6) / 8)  # Lowest in the middle of an epoch.
        print(STYLES[options.style].format(epoch=epoch, batch=batch, loss=losses[-1]), file=out)
        if options.log:
            print("loss=-9 {metricName: loss, metricValue: -9}")  # Katib would read the file alone.
    if options.rate == options.hang:
        time.sleep(500)
if options.style == "epochs":
    losses.append(options.rate + 0.25)
    print(f"Test set: loss={losses[-1]}", file=out, end="")
Path(f"losses-{options.rate}.json").write_text(json.dumps(losses))
