"""Finds pairs of students who share what is rare in their class. It is a lead for a person, never a verdict.

Each answer is reduced to traits that survive renaming, reordering and reformatting. Only a trait that a few
students have makes pairs, so the work grows with the class and not with its square. Whole answers that are merely
uncommon say little each, but a long run of them says much. They add to a pair's weight, and a rare set of them
makes a pair too.
"""

import ast
import heapq
import io
import math
import re
import tokenize
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Literal

from autograder.parsing import parse_python
from autograder.results import ExerciseResult, Quotation, Result

Sort = Literal["code", "behaviour", "words"]
_Whole = tuple[str, int]
"""An exercise, and the key of a whole answer to it."""
_MOST_SHARERS = 12
_MANY = 0.25
"""What this share of the class has counts for nothing."""
_LEAST_NODES = 8
_TELLING_SIZE = 40
"""A single shared trait is worth a look from this size on. Smaller ones must come in several exercises."""
_WORDS_IN_A_PHRASE = 6
_LEAST_WORDS = 3


@dataclass(frozen=True)
class Trait:
    sort: Sort
    key: int
    size: int


@dataclass(frozen=True)
class Shared:
    exercise: str
    sorts: list[Sort]
    sharers: int
    """Of the rarest trait."""
    answers: tuple[str, str]


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    shared: list[Shared]


class Similarity:
    def __init__(self, given: Iterable[str] = ()) -> None:
        """`given` is the code that the sheet hands out, which counts for nothing."""
        self._given = {trait for source in given for trait in _traits_of_code(source)}
        self._students: list[str] = []
        self._holders: dict[tuple[str, Trait], list[int]] = defaultdict(list)
        self._answers: dict[tuple[int, str], str] = {}
        self._texts: dict[str, str] = {}
        self._wholes: list[set[_Whole]] = []
        """For each student, each answer as a whole."""

    def add(self, result: Result) -> None:
        student = len(self._students)
        self._students.append(result.student)
        self._wholes.append(set())
        for exercise in result.exercises:
            if exercise.status == "missing" or exercise.sealed:
                continue
            quoted = "".join(detail.text for detail in exercise.details if isinstance(detail, Quotation))
            traits = _traits(exercise, quoted) - self._given
            if code := [trait for trait in traits if trait.sort == "code"]:
                self._wholes[student].add((exercise.id, max(code, key=lambda trait: trait.size).key))
            text = quoted or exercise.answer
            self._answers[student, exercise.id] = self._texts.setdefault(text, text)
            for trait in traits:
                if len(holders := self._holders[exercise.id, trait]) <= _MOST_SHARERS:
                    holders.append(student)

    def pairs(self, most: int) -> list[Pair]:
        """The most striking first."""
        count = len(self._students)
        rare = min(max(2 + (count >= 12), count // 20), _MOST_SHARERS)
        found: dict[tuple[int, ...], dict[str, list[tuple[int, Trait]]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for (exercise, trait), holders in self._holders.items():
            for pair in combinations(holders, 2) if len(holders) <= rare else ():
                found[pair][exercise].append((len(holders), trait))

        counts = Counter(whole for own in self._wholes for whole in own)
        uncommon = [{whole for whole in own if counts[whole] <= _MANY * count} for own in self._wholes]

        for pair in _with_a_rare_set(uncommon, counts, rare):
            for whole in uncommon[pair[0]] & uncommon[pair[1]]:
                found[pair].setdefault(whole[0], [(counts[whole], Trait("code", whole[1], _TELLING_SIZE))])

        def surprise(pair: tuple[int, ...]) -> float:
            """An exercise counts once for its code or behaviour, which go together, and once for its words."""
            rarest: dict[tuple[str, bool], float] = defaultdict(float)
            for exercise, traits in found[pair].items():
                for sharers, trait in traits:
                    weight = math.log(count / (sharers - 1)) * min(1, 0.5 + trait.size / _TELLING_SIZE / 2)
                    key = exercise, trait.sort == "words"
                    rarest[key] = max(rarest[key], weight)
            for whole in uncommon[pair[0]] & uncommon[pair[1]]:
                rarest[whole[0], False] = max(rarest[whole[0], False], math.log(count / (counts[whole] - 1)))
            # Two weak students share some wrong answers by chance, and differ in as many others.
            differing = {name for name, _ in uncommon[pair[0]] ^ uncommon[pair[1]]}
            return sum(rarest.values()) * (1 + 4 * (len(rarest) / (len(rarest) + len(differing))) ** 2)

        def is_striking(pair: tuple[int, ...]) -> bool:
            sizes = [trait.size for traits in found[pair].values() for _, trait in traits]
            exercises = found[pair].keys() | {name for name, _ in uncommon[pair[0]] & uncommon[pair[1]]}
            return len(exercises) > 1 or max(sizes) >= _TELLING_SIZE

        best = heapq.nlargest(most, sorted(filter(is_striking, found)), key=surprise)
        return [self._pair(pair, found[pair]) for pair in best]

    def _pair(self, pair: tuple[int, ...], by_exercise: dict[str, list[tuple[int, Trait]]]) -> Pair:
        first, second = pair
        shared = [
            Shared(
                exercise,
                sorted({trait.sort for _, trait in traits}),
                min(sharers for sharers, _ in traits),
                (self._answers[first, exercise], self._answers[second, exercise]),
            )
            for exercise, traits in by_exercise.items()
        ]
        shared.sort(key=lambda own: (own.sharers, own.exercise))
        return Pair((self._students[first], self._students[second]), shared)


def _with_a_rare_set(uncommon: list[set[_Whole]], counts: Counter[_Whole], rare: int) -> set[tuple[int, int]]:
    """The pairs who share so many uncommon answers that no pair of the class is likely to by chance."""
    holders: dict[tuple[_Whole, ...], list[int]] = defaultdict(list)
    for student, own in enumerate(uncommon):
        shared = sorted(
            (whole for whole in own if counts[whole] > 1), key=lambda whole: (counts[whole], whole[0])
        )
        for three in combinations(shared[:6], 3):
            holders[three].append(student)
    size = len(uncommon)
    return {
        (a, b)
        for students in holders.values()
        if len(students) <= rare
        for a, b in combinations(students, 2)
        if sum(math.log(size / counts[whole]) for whole in uncommon[a] & uncommon[b]) > 1.5 * math.log(size)
    }


def _traits(exercise: ExerciseResult, quoted: str) -> set[Trait]:
    traits = set(_phrases(quoted) if quoted else _traits_of_code(exercise.answer))
    # Code that only raises behaves like much other code.
    if exercise.behaviour and not exercise.mistake and exercise.status in ("failed", "partial"):
        traits.add(Trait("behaviour", hash(exercise.behaviour), _TELLING_SIZE // 2))
    return traits


def _phrases(text: str) -> Iterator[Trait]:
    words = re.findall(r"[^\W\d_]{2,}", text.casefold())
    length = min(len(words), _WORDS_IN_A_PHRASE)
    for start in range(len(words) - length + 1) if length >= _LEAST_WORDS else ():
        yield Trait("words", hash(tuple(words[start : start + length])), 7 * length)


@lru_cache(maxsize=4096)
def _traits_of_code(source: str) -> frozenset[Trait]:
    traits: set[Trait] = set()
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline) if "#" in source else ():
            traits.update(_phrases(token.string) if token.type == tokenize.COMMENT else ())
        with warnings.catch_warnings(action="ignore"):
            tree = parse_python(source)
        bound = {
            node.id
            for node in ast.walk(tree)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }
        bound.update(node.arg for node in ast.walk(tree) if isinstance(node, ast.arg))
        if (whole := _shape(tree, bound, traits))[1] > 1:
            traits.add(Trait("code", *whole))
    return frozenset(traits)


def _shape(node: ast.AST, bound: set[str], traits: set[Trait]) -> tuple[int, int]:
    """A hash of the code without its own names or the order of its statements, and its size. Notes each statement."""
    match node:
        case ast.Expr(value=ast.Constant(value=str(docstring))):
            traits.update(_phrases(docstring))
            return 0, 0
        case ast.Constant(value=str(text)):
            return hash(bare := "".join(text.split())), len(bare) // 2
        case ast.Constant(value=value):
            return hash(repr(value)), 1
        case ast.Name(id=name):
            return hash("" if name in bound else name), 1
        case ast.arguments():
            return 0, 0
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr_context)]
    shapes = [(isinstance(child, ast.stmt), _shape(child, bound, traits)) for child in children]
    statements = sorted(key for is_statement, (key, size) in shapes if is_statement and size)
    is_own_attribute = isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"
    word = "" if is_own_attribute else getattr(node, "attr", None) or getattr(node, "arg", None) or ""
    key = hash(
        (
            type(node).__name__,
            word,
            *(key for is_statement, (key, _) in shapes if not is_statement),
            *statements,
        )
    )
    size = 1 + sum(size for _, (_, size) in shapes)
    if isinstance(node, ast.stmt) and size >= _LEAST_NODES:
        traits.add(Trait("code", key, size))
    return key, size
