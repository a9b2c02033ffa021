"""Reading TSPLIB and CVRPLIB files that give their nodes as coordinates.

A feature that would change the answer and is not supported is refused by name, never skipped.
"""

import re
from typing import Any, TypeAlias

import numpy as np

from neuralkit.io.files import PathLike, read_text

Line: TypeAlias = tuple[int, list[str]]  # its number in the file, and its words
Parts: TypeAlias = dict[str, list[Line]]  # the lines that belong to each keyword

MAX_BYTES = 20_000_000

COORDINATES = {"EUC_2D": 2, "EUC_3D": 3, "CEIL_2D": 2, "ATT": 2, "GEO": 2}
_CHOICES = {"TYPE": ["TSP", "CVRP"], "EDGE_WEIGHT_TYPE": list(COORDINATES)}
_FLEET = ["CAPACITY", "VEHICLES", "DEMAND_SECTION", "DEPOT_SECTION"]
_USED = [*_CHOICES, *_FLEET, "DIMENSION", "NODE_COORD_SECTION", "DISPLAY_DATA_SECTION"]
_HARMLESS = ["NAME", "COMMENT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE", "EDGE_WEIGHT_FORMAT"]

_KEYWORD = re.compile(r"([A-Z]\w{0,60})\s*:?\s*(.*)")
_NUMBER = re.compile(r"[+-]?(\d{1,40}(\.\d*)?|\.\d+)(E[+-]?\d{1,3})?", re.ASCII)


def read_tsplib(path: PathLike) -> dict[str, Any]:
    """Return the arguments of `routing.Problem` that a .tsp or .vrp file gives."""
    text = read_text(path, MAX_BYTES)
    try:
        return _arguments(_split(text))
    except KeyError as error:
        raise ValueError(f"{path} gives no {error.args[0]}, which a file like it needs.") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _split(text: str) -> Parts:
    parts, seen, key = Parts(), set(), ""
    for line, content in enumerate(map(str.strip, re.split(r"\r\n?|\n", text.upper())), 1):
        if found := _KEYWORD.fullmatch(content):
            key, content = found.groups()
            if key == "EOF":
                break
            if key not in _USED + _HARMLESS:
                raise _error(line, key, "is not a supported TSPLIB keyword.")
            if key in seen and key in _USED:
                raise _error(line, key, "appears for the second time.")
            seen.add(key)
        elif content and not key.endswith("_SECTION"):
            raise _error(line, content, "is neither a keyword nor inside a section.")
        if words := content.split():
            if key in _CHOICES and words[0] not in _CHOICES[key]:
                allowed = ", ".join(_CHOICES[key])
                raise _error(line, words[0], f"is not supported. {key} may be: {allowed}.")
            parts.setdefault(key, []).append((line, words))
    return parts


def _arguments(parts: Parts) -> dict[str, Any]:
    first_words = {key: lines[0][1][0] for key, lines in parts.items()}
    rule = first_words["EDGE_WEIGHT_TYPE"]
    nodes = _by_node(parts, "NODE_COORD_SECTION", COORDINATES[rule])
    tour = {"points": np.array([*nodes.values()]), "rule": rule, "numbers": [*nodes]}
    fleet = [key for key in _FLEET if key in parts]
    if not fleet and first_words.get("TYPE") != "CVRP":
        return tour
    if first_words.get("TYPE") == "TSP":
        raise ValueError(f"it has {fleet[0]}, but its TYPE is TSP. Make that CVRP.")

    demands = _by_node(parts, "DEMAND_SECTION", 1)
    if lacking := nodes.keys() - demands.keys():
        raise ValueError(f"DEMAND_SECTION leaves out node {min(lacking)}.")
    depots = [node for line in parts["DEPOT_SECTION"] for node in _numbers(line) if node != -1]
    if len(depots) != 1 or depots[0] not in nodes:
        raise ValueError("DEPOT_SECTION must list one of the nodes; several depots will not do.")
    return tour | {
        "demands": [demands[node][0] for node in nodes],
        "capacity": _numbers(parts["CAPACITY"][0], 1)[0],
        "depot": [*nodes].index(int(depots[0])),
        "vehicles": int(_numbers(parts["VEHICLES"][0], 1)[0]) if "VEHICLES" in parts else None,
    }


def _by_node(parts: Parts, section: str, width: int) -> dict[int, list[float]]:
    """Return a section's values by node number, if it has DIMENSION nodes of that width."""
    lines, (size,) = parts[section], _numbers(parts["DIMENSION"][0], 1)
    if len(lines) != size:
        raise ValueError(f"DIMENSION is {size:,.0f}, but {section} has {len(lines):,} line(s).")
    nodes = {}
    for line, words in lines:
        node, *values = _numbers((line, words), 1 + width)
        if node in nodes or node < 0 or node % 1:
            raise _error(line, words[0], "is the number of an earlier node, or no whole number.")
        nodes[int(node)] = values
    return nodes


def _numbers(line: Line, count: int | None = None) -> list[float]:
    number, words = line
    if count and len(words) != count:
        raise _error(number, " ".join(words), f"should be {count} number(s), with spaces between.")
    for word in words:
        if not _NUMBER.fullmatch(word) or abs(float(word)) > 1e15:
            raise _error(number, word, "should be a number up to 1e15, written as in 1234.5.")
    return [float(word) for word in words]


def _error(line: int, text: str, problem: str) -> ValueError:
    return ValueError(f"line {line}: {text[:60]!r} {problem}")
