"""The generated manifests. What an API server makes of them is tested on a cluster."""

from pathlib import Path

from pydantic import TypeAdapter

from meshtune.operator.__main__ import generate
from meshtune.operator.crd import definition
from meshtune.operator.structural import ANYTHING
from meshtune.spec.search import SearchSettings

FOLDER = Path(__file__).parents[2] / "manifests/operator"
ROOT = definition()["spec"]["versions"][0]["schema"]["openAPIV3Schema"]


def nodes(node):
    yield node
    for child in (*node.get("properties", {}).values(), node.get("items"), node.get("additionalProperties")):
        if child:
            yield from nodes(child)


def test_the_manifests_are_what_the_models_generate(tmp_path):
    generate(tmp_path)
    fresh = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert "crd.yaml" in fresh
    assert fresh == {name: (FOLDER / name).read_text() for name in fresh}, "run: make generate"


def test_the_schema_is_structural_and_has_no_default_to_override_a_preset():
    for node in nodes(ROOT):
        assert isinstance(node.get("type"), str) or node[ANYTHING]
        assert not node.keys() & {
            "$ref",
            "oneOf",
            "default",
            "const",
            "propertyNames",
            "ge",
            "gt",
            "le",
            "lt",
        }
        assert not ("properties" in node and "additionalProperties" in node)


def test_no_setting_of_any_method_is_pruned():
    source = TypeAdapter(SearchSettings).json_schema()
    search = ROOT["properties"]["spec"]["properties"]["search"]["properties"]
    for method, reference in source["discriminator"]["mapping"].items():
        assert method in search["method"]["enum"]
        assert source["$defs"][reference.rpartition("/")[2]]["properties"].keys() <= search.keys()
