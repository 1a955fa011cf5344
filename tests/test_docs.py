"""The manual's examples work, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

from meshtune.spec.load import parse_yaml, validate
from meshtune.spec.study import StudyFile, StudySpec
from tests.helpers import MESHTUNE, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def examples(language, wanted):
    found = [(page, code) for page in PAGES for code in blocks(page, language) if wanted(code)]
    return [pytest.param(code, id=f"{page.name}-{i}") for i, (page, code) in enumerate(found)]


@pytest.mark.parametrize("text", examples("yaml", lambda text: "kind: Study" in text))
def test_a_study_file_is_valid(text):
    assert validate(StudyFile, parse_yaml(text)).spec.space


@pytest.mark.parametrize("text", examples("yaml", lambda text: "kind:" not in text))
def test_a_fragment_names_fields_that_exist(text):
    fragment = parse_yaml(text)
    known = StudySpec.model_json_schema()["properties"].keys() | {"images", "resources"}  # Or kustomize's.
    assert fragment.get("spec", fragment).keys() <= known


@pytest.mark.parametrize("code", examples("python", lambda code: "meshtune.Study(" in code))
def test_a_python_study_runs(code, store_uri):
    scope = {}
    # Networks take minutes at the manual's size.
    exec(code.replace('{"trials": 20}', '{"epochs": 2}').replace("epochs=30", "epochs=1"), scope)
    assert scope["study"].best.score is not None
    assert all(trial.finished and not trial.cause for trial in scope["study"].trials)


def test_the_readmes_own_script_is_tuned(store_uri, tmp_path):
    readme = ROOT / "README.md"
    (tmp_path / "train.py").write_text(next(code for code in blocks(readme, "python") if "argparse" in code))
    (tmp_path / "study.yaml").write_text(blocks(readme, "yaml")[0].replace("[python,", f"[{sys.executable},"))
    done = subprocess.run([*MESHTUNE, "run", "study.yaml"], capture_output=True, text=True, check=True)
    assert parse_yaml(done.stdout)["score"] < 0.01
    assert " stopped at epoch " in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
