"""An imported Katib Experiment, whose image writes its metrics to a file at the root."""

import json

import pytest

from meshtune.importers import convert
from meshtune.spec.load import parse_yaml, read_yaml
from tests.cluster.cluster import image
from tests.helpers import ROOT

pytestmark = pytest.mark.cluster

SCRIPT = (
    "cd /results && for n in 3 1 2; do echo loss=${n}${trialParameters.stepSize} >>fit.log; echo loss=0; done"
)


@pytest.mark.parametrize("stopping", [{}, {"earlyStopping": {"algorithmName": "medianstop"}}])
def test_a_metrics_file_needs_no_sidecar(bench, stopping, tmp_path):
    experiment = read_yaml(ROOT / "tests" / "importers" / "experiment.yaml")
    collector = {"collector": {"kind": "File"}, "source": {"fileSystemPath": {"path": "/results/fit.log"}}}
    experiment["spec"] |= {"metricsCollectorSpec": collector, **stopping}
    [container] = experiment["spec"]["trialTemplate"]["trialSpec"]["spec"]["template"]["spec"]["containers"]
    container |= {"image": image("controller"), "command": ["sh", "-c"], "args": [SCRIPT]}
    (tmp_path / "old.yaml").write_text(json.dumps(experiment))
    trials = bench.run(parse_yaml(convert(tmp_path / "old.yaml").text())["spec"])
    assert sorted((trial.score, trial.epochs) for trial in trials) == [(10.25, 3), (10.5, 3)]
