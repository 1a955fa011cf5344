"""Reading a study file, with errors that name the field and the fix."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import SafeRepresenter

from meshtune.spec.base import Model, Unquoted
from meshtune.spec.errors import BadInput, suggest
from meshtune.spec.study import StudyFile

MAX_BYTES = 256 * 1024
MAX_DEPTH = 32
MAX_VALUES = 100_000

_BOOLEANS = ("y", "n", "yes", "no", "on", "off")
_TYPES = ("float", "int", "categorical", "constant", "blocks")

M = TypeVar("M", bound=Model)


def load_study(path: Path) -> StudyFile:
    """Read and validate a study file."""
    return validate(StudyFile, read_yaml(path), source=str(path))


def validate(model: type[M], data: Any, source: str = "the study") -> M:
    """Validate plain data, raising BadInput with a line for each fault."""
    try:
        return model.model_validate(dict(data) if isinstance(data, Mapping) else data)
    except ValidationError as error:
        faults = [f"  {_explain(fault, data)}" for fault in error.errors()[:20]]
        raise BadInput("\n".join([f"{source} is invalid:", *faults])) from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """A user's file, refused without being read whole if it is past `limit`."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(content) > limit:
        raise BadInput(f"{path} is past the limit of {limit // 1024:,} KiB")
    return content


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_bytes(path), source=str(path))


def parse_yaml(content: bytes | str, source: str = "the study") -> Any:
    """One YAML 1.2 document as plain data."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    yaml.max_depth = MAX_DEPTH
    try:
        documents = [document for document in yaml.load_all(content) if document is not None]
    except MarkedYAMLError as error:
        raise BadInput(f"{source}, line {error.problem_mark.line + 1}: {_yaml_fault(error)}") from None
    except (YAMLError, ValueError, TypeError) as error:
        raise BadInput(
            f"{source} is not YAML text ({str(error).splitlines()[0]}); save it as UTF-8"
        ) from None
    if len(documents) != 1:
        raise BadInput(f"{source} holds {len(documents)} YAML documents; it must hold one")
    _check_expansion(documents[0], source)
    return documents[0]


def to_yaml(data: Any) -> str:
    """YAML that `parse_yaml` and kubectl both read back as `data`."""
    yaml = YAML(typ="safe", pure=True)
    yaml.width = 110
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.Representer = _Representer
    yaml.dump(data, out := io.StringIO())
    return out.getvalue()


class _Representer(SafeRepresenter):
    def text(self, text: str) -> ScalarNode:
        """Quoted wherever YAML 1.1 might see a boolean or a number."""
        risky = text.lower() in _BOOLEANS or re.fullmatch(r"[-+.]?\d[\w.:+-]*", text)
        return self.represent_scalar("tag:yaml.org,2002:str", str(text), style="'" if risky else None)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Representer.add_multi_representer(str, _Representer.text)
_Representer.add_representer(str, _Representer.text)


class _Constructor(SafeConstructor):
    """Refuses or marks what kubectl, which reads YAML 1.1, would take for something else."""

    def text(self, node: ScalarNode) -> str:
        ambiguous = not node.style and node.value.lower() in _BOOLEANS
        return Unquoted(node.value) if ambiguous else str(node.value)

    def integer(self, node: ScalarNode) -> Any:
        if re.fullmatch(r"[-+]?0\d+", node.value):
            problem = f"kubectl reads {node.value} as octal; drop the leading zero, or quote it"
            raise ConstructorError(problem=problem, problem_mark=node.start_mark)
        return self.construct_yaml_int(node)


_Constructor.add_constructor("tag:yaml.org,2002:str", _Constructor.text)
_Constructor.add_constructor("tag:yaml.org,2002:timestamp", _Constructor.text)
_Constructor.add_constructor("tag:yaml.org,2002:int", _Constructor.integer)


def _yaml_fault(error: MarkedYAMLError) -> str:
    problem = str(error.problem)
    if isinstance(error, DuplicateKeyError):
        return f"{problem.partition(' with value')[0]}; keep one of the two"
    if "\xa0" in str(error.problem_mark.buffer):
        return f"{problem}; the file has non-breaking spaces, so type them again as plain ones"
    if "depth" in problem:
        return f"nesting is past the limit of {MAX_DEPTH} levels"
    if "'\\t'" in problem:
        return "found a tab; indent with spaces"
    if "got '{'" in problem:
        return f"{problem}; inside [...], quote an argument that holds ${{...}}"
    return problem


def _check_expansion(document: Any, source: str) -> None:
    """Aliases can make a small file stand for a huge or endless one."""
    stack, count = [(document, 0)], 0
    while stack:
        value, depth = stack.pop()
        if (count := count + 1) > MAX_VALUES or depth > MAX_DEPTH:
            raise BadInput(f"{source} expands past the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels")
        if isinstance(value, dict | list):
            stack += [(item, depth + 1) for item in (value.values() if isinstance(value, dict) else value)]


def _explain(fault: ErrorDetails, data: Any) -> str:
    path, context = _path(fault["loc"], data), fault.get("ctx", {})
    tag = str(context.get("discriminator", "")).strip("'")
    options = re.findall(r"'([^']*)'", str(context.get("expected_tags") or context.get("expected")))
    match fault["type"]:
        case "value_error":
            message = str(context["error"])
        case "missing":
            message = "missing; add it"
        case "union_tag_not_found":
            message = f"{tag} is missing; add it"
        case "union_tag_invalid":
            path, message = (
                f"{path}.{tag}",
                f"{context['tag']!r} is unknown; {suggest(context['tag'], options)}",
            )
        case "literal_error" if options:
            message = f"{fault['input']!r} is unknown; {suggest(str(fault['input']), options)}"
        case "model_type" | "model_attributes_type" | "dict_type":
            message = f"expected a mapping of keys to values, not {fault['input']!r:.60}"
        case "list_type":
            message = f"expected a list such as [a, b], not {fault['input']!r:.60}"
        case _:
            message = f"{fault['msg'][0].lower()}{fault['msg'][1:]}, got {fault['input']!r:.60}"
    return f"{path}: {message}" if path else message


def _path(location: tuple[int | str, ...], data: Any) -> str:
    """The location as the file spells it, without the tags that pydantic adds inside unions."""
    parts: list[str] = []
    for previous, part in pairwise(("", *location)):
        held = data if isinstance(data, Mapping) else {}
        typed = part in _TYPES and parts[-2:-1] == ["space"] and parts[-1] == previous
        if part in held or not (typed or previous in ("search", "stopping")):
            data = held.get(part)
            parts.append(str(part))
    return ".".join(parts)
