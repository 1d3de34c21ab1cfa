"""Changes values in a YAML file that people also write, and leaves the rest as they wrote it."""

import io
import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any
from unicodedata import normalize

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from autograder.yaml_files import TextLoader

Changes = Mapping[tuple[str, ...], Any]
"""By the keys that lead to it, a new value made of strings. None removes one, and what that leaves empty."""

_LINE = re.compile("[^\n\r\x85\u2028\u2029]*(?:[\n\r\x85\u2028\u2029]|$)")


class _OnlyText(VersionedResolver):
    """Takes no scalar for a number or a date, which would be written back in another form."""

    @property
    def versioned_resolver(self) -> dict[str, Any]:
        return {}


def edited(text: str, changes: Changes, indent: int = 2) -> str:
    """The document with these changes. A comment that loses its place moves to the end."""
    editor = YAML()
    editor.Resolver = _OnlyText
    editor.preserve_quotes, editor.width = True, 10**6
    editor.indent(mapping=indent, sequence=indent + 2, offset=indent)
    document = editor.load(text) or {}
    for keys, value in changes.items():
        _put(document, tuple(map(_quoted, keys)), _quoted(value))
    written = io.StringIO()
    if document:
        editor.dump(document, written)
    lost = Counter(_comments(text)) - Counter(_comments(written.getvalue()))
    return written.getvalue() + "".join(f"{comment}\n" for comment in lost.elements())


def _quoted(value: Any) -> Any:
    """With double quotes around text that needs escapes, such as a line break."""
    if isinstance(value, dict):
        return {_quoted(key): _quoted(own) for key, own in value.items()}
    if isinstance(value, list):
        return list(map(_quoted, value))
    return DoubleQuotedScalarString(value) if value and not value.isprintable() else value


def _put(mapping: Any, keys: tuple[str, ...], value: Any) -> None:
    key = next((own for own in mapping if normalize("NFC", own) == normalize("NFC", keys[0])), keys[0])
    old = mapping.get(key)
    if getattr(getattr(old, "anchor", None), "value", None):
        # Other places share this value, and must keep it.
        old = mapping[key] = json.loads(json.dumps(old))
    if keys[1:]:
        inner = old or {}
        _put(inner, keys[1:], value)
        value = inner or None
    elif isinstance(value, dict) and isinstance(old, dict):
        for name in [*value, *(old.keys() - value.keys())]:
            _put(old, (name,), value.get(name))
        value = old if list(old) == list(value) else {name: old[name] for name in value}
    if value is None:
        mapping.pop(key, None)
    elif value != old or (isinstance(value, dict) and value is not old):
        mapping[key] = value


def _comments(text: str) -> Iterator[str]:
    if "#" in text:
        for before, after in pairwise(yaml.scan(text)):
            gap = text[before.end_mark.index : after.start_mark.index]
            yield from (comment.rstrip() for comment in re.findall("#.*", gap))


def _inserted(text: str, changes: Changes, indent: int) -> str | None:
    """Like `edited`, but only for one new key in an indented mapping. That is quick enough for hundreds at once."""
    (keys, value), *others = changes.items()
    node, lines = yaml.compose(text, TextLoader), _LINE.findall(text)
    if others or value is None:
        return None
    if text.count("\n") == 1:  # only the top-level key
        return text + _written(keys[1:], json.dumps(value), indent, indent)
    for depth, key in enumerate(keys):
        if not isinstance(node, yaml.MappingNode) or node.flow_style:
            return None
        inner = {normalize("NFC", name.value): own for name, own in node.value}.get(normalize("NFC", key))
        if inner is None:
            column, end = node.value[0][0].start_mark.column, _end_line(node)
            return "".join(
                [*lines[:end], _written(keys[depth:], json.dumps(value), indent, column), *lines[end:]]
            )
        node = inner
    return None


def _end_line(node: Any) -> int:
    """The first line after a node, and before any comment that follows it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.line + bool(node.end_mark.column))


@lru_cache(maxsize=64)
def _written(keys: tuple[str, ...], value_as_json: str, indent: int, column: int) -> str:
    if len(keys) > 1 and re.fullmatch(r"\w[\w.@+-]{0,99}", keys[0]):
        return f"{' ' * column}{keys[0]}:\n{_written(keys[1:], value_as_json, indent, column + indent)}"
    return textwrap.indent(edited("", {keys: json.loads(value_as_json)}, indent), " " * column)


class Sections:
    """A document that is cut at each entry of one top-level mapping, so that an edit need not read the others.

    One that cannot be cut, for its braces or its aliases, is edited as a whole.
    """

    def __init__(self, text: str, key: str) -> None:
        self._key = key
        self._cut(text if text.endswith("\n") else text + "\n")

    def __str__(self) -> str:
        return "".join([self._head, *self._entries.values(), self._tail])

    def _cut(self, text: str) -> None:
        self._head, self._tail, self._indent = text, "", 2
        self._entries: dict[str, str] = {}
        root = yaml.compose(text, TextLoader)
        pairs = root.value if isinstance(root, yaml.MappingNode) and not root.start_mark.column else []
        node = next((value for key, value in pairs if key.value == self._key), None)
        if not isinstance(node, yaml.MappingNode) or node.flow_style:
            return
        if "*" in text and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text, TextLoader)):
            return
        lines = _LINE.findall(text)
        starts = [key.start_mark.line for key, _ in node.value] + [node.end_mark.line]
        self._head, self._tail = "".join(lines[: starts[0]]), "".join(lines[starts[-1] :])
        self._indent = node.value[0][0].start_mark.column
        for (key, _), (start, end) in zip(node.value, pairwise(starts), strict=True):
            self._entries[normalize("NFC", key.value)] = "".join(lines[start:end])

    def change(self, changes: Changes) -> str:
        """Returns a document with at least the changed entries and all that is not an entry, to be checked."""
        if not self._entries:
            self._cut(edited(str(self), changes))
            return str(self)
        by_entry: dict[str, dict[tuple[str, ...], Any]] = {}
        for keys, value in changes.items():
            if keys[0] == self._key:
                by_entry.setdefault(normalize("NFC", keys[1]), {})[keys] = value
        opening = f"{self._key}:\n"
        for name, own in by_entry.items():
            old = opening + self._entries.get(name, "")
            text = _inserted(old, own, self._indent) or edited(old, own, self._indent)
            self._entries[name] = text.removeprefix(opening)
        if others := {keys: value for keys, value in changes.items() if keys[0] != self._key}:
            stand_in = f"{' ' * self._indent}the entries: stand here\n"
            text = edited(self._head + stand_in + self._tail, others, self._indent)
            self._head, _, self._tail = text.partition(stand_in)
        return "".join([self._head, *(self._entries[name] for name in by_entry), self._tail])
