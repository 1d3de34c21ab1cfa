"""Reads the YAML files that staff write, and names the line of a mistake."""

import unicodedata
from pathlib import Path
from typing import Any

import yaml

from autograder.errors import UsageError


class _UniqueKeys(yaml.constructor.BaseConstructor):
    """Refuses a repeated key. YAML would let the last one win without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if (name := unicodedata.normalize("NFC", key.value)) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is given twice", key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


class _TypedLoader(_UniqueKeys, yaml.SafeLoader):
    pass


class TextLoader(_UniqueKeys, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """With libyaml if it is there, since a large class has a long decisions file."""


def read_yaml(path: Path, *, as_text: bool = False) -> Any:
    """The file's content. `as_text` leaves every value a string, so that the ids 007 and no stay as they are."""
    try:
        return yaml.load(path.read_bytes(), TextLoader if as_text else _TypedLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UsageError(
            f"{path}{line}: {error.problem}. Indent with spaces, give each key once, and put free text in quotes."
        ) from None
    except yaml.YAMLError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise UsageError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
