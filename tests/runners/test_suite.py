import sys

from meshtune import Study
from tests.runners.suite import SCRIPT, RunnerSuite, trainer


class TestInProcess(RunnerSuite):
    timeout = 1

    def run(self, spec):
        study = Study(spec)
        study.optimize(trainer)
        return study.trials


class TestFunctionInProcesses(RunnerSuite):
    def run(self, spec):
        study = Study(spec | {"parallelism": 2})
        study.optimize(trainer)
        return study.trials


class TestLocalCommand(RunnerSuite):
    def run(self, spec):
        study = Study(spec | {"trial": spec["trial"] | {"command": [sys.executable, "-c", SCRIPT]}})
        study.optimize()
        return study.trials
