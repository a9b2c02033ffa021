"""Finding the coordinates in a table, and reading degrees as people write them."""

import re
import shlex
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from neuralkit.io import Table, TableError, is_unnamed
from neuralkit.language import _
from neuralkit.matrix import Matrix, Vector

LATITUDE = "latitude lat latitud"
LONGITUDE = "longitude lon long lng longitud"
EAST = "x easting east utme leste"
NORTH = "y northing north utmn norte"
MINUTES = "m min mins minute minutes minuto minutos"
SECONDS = "s sec secs second seconds seg segundo segundos"
# The sign of each hemisphere, in English, Portuguese and Spanish.
NORTH_SOUTH = {
    **dict.fromkeys(["n", "north", "northern", "norte"], 1),
    **dict.fromkeys(["s", "south", "southern", "sul", "sur"], -1),
}
EAST_WEST = {
    **dict.fromkeys(["e", "l", "east", "eastern", "leste", "este"], 1),
    **dict.fromkeys(["w", "o", "west", "western", "oeste"], -1),
}
HEMISPHERE = "ns ew hem hemi hemisphere hemispheres hemisferio hemisfério"

_NUMBER = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(  # 25.43 S, S25.43, -25°25'42", 25 25.7 S
    rf"(?P<before>[a-z]?) ?(?P<minus>[-−]?)(?P<degrees>{_NUMBER}) ?[°º˚:]? ?"
    rf"(?:(?<!\d)(?P<minutes>{_NUMBER}) ?['′’´:]? ?(?:(?<!\d)(?P<seconds>{_NUMBER}) ?[\"″”'′’]*)?)?"
    r" ?(?P<after>[a-z]*)"
)
_QUADRANT = re.compile(r"(n|s|north|south)([ewlo]|east|west)")
_PAIR = re.compile(r"\(?([-+]?\d+\.\d+) ?[,; ] ?([-+]?\d+\.\d+)\)?")


@dataclass(frozen=True, eq=False)
class Coordinates:
    points: Matrix
    columns: list[str]  # all those that were read
    on_globe: bool = False


def mentioning(words: str, columns: list[str]) -> list[str]:
    """Return the columns with one of the words in their names: stop_lat, gpsLat or XCOORD."""
    wanted = set(words.split())
    return [name for name in columns if wanted & {*_words(name), "".join(_words(name))}]


def named(words: str, columns: list[str]) -> str | None:
    """Return the first column that is called just one of the words, but for a unit in brackets."""
    return next(
        (name for word in words.split() for name in columns if _words(name) == [word]), None
    )


def _words(name: str) -> list[str]:
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])|(?i:coord[a-z]*)", " ", re.split(r"[(\[]", name)[0])
    return re.findall(r"[^\W_º]+", apart.casefold())


def find_coordinates(table: Table, free: list[str]) -> list[str]:
    """Return the columns whose names show them to be coordinates, or else stop."""
    numeric = [name for name in free if table.is_numeric(name)]
    latitude, longitude = named(LATITUDE, free), named(LONGITUDE, free)
    if latitude and longitude:
        return [latitude, longitude]
    axes = [named(axis, free) for axis in "xyzw"]
    if axes[0] and axes[1] and not (latitude or longitude):
        return [axis for axis in axes[: 4 if axes[2] else 2] if axis]
    parts = mentioning(f"{MINUTES} {SECONDS}", free)
    angles = [name for name in free if name not in parts and re.search(r"\d", table.packed[name])]
    if pair := _pair(table, LATITUDE, LONGITUDE, angles):
        return pair
    if latitude or longitude:
        raise ValueError(
            f"{table.source} has the column {latitude or longitude!r}, but a place on the globe "
            "needs both 'latitude' and 'longitude'. Rename its partner, or choose with --columns."
        )
    if pair := _pair(table, EAST, NORTH, numeric) or _pair(table, "e", "n", numeric):
        return pair + mentioning("z", numeric)[:1]
    return _unnamed_coordinates(table, free, numeric)


def _pair(table: Table, first: str, second: str, columns: list[str]) -> list[str]:
    """Return the column that mentions each of two axes, or none."""
    found = mentioning(first, columns), mentioning(second, columns)
    if not all(found) or set(found[0]) & set(found[1]):
        return []
    if len(pair := found[0] + found[1]) > 2:
        cause = _("{source} has several sets of coordinates ({names}).")
        cause = cause.format(source=table.source, names=", ".join(pair[:6]))
        raise TableError(cause, "Choose one with --columns.")
    return pair


def _unnamed_coordinates(table: Table, free: list[str], numeric: list[str]) -> list[str]:
    """Return a bare pair of columns, or else stop and say what the table seems to hold."""
    problem = f"{table.source} has no coordinates, such as latitude and longitude, or x and y."
    for name in free:
        if _PAIR.fullmatch(table.text(name)[0]):
            advice = f"If {name!r} holds both, in that order, add --columns {shlex.quote(name)}"
            raise TableError(problem, advice, columns=[name])
    if len(numeric) == 2 and all(map(is_unnamed, table.columns)):
        return numeric
    problem += " Addresses and a table of distances will not do."
    if numeric:
        problem += f" If any of {', '.join(map(repr, numeric[:8]))} are, name them with --columns."
    raise ValueError(problem)


def read_coordinates(table: Table, columns: list[str], degrees: bool = False) -> Coordinates:
    """Return the points in the chosen columns: (latitude, longitude) if they are on the globe.

    With `degrees`, columns whose names do not say so are longitude and latitude, as x and y are.
    """
    if len(columns) == 1 and _PAIR.fullmatch(table.text(columns[0])[0]):
        return Coordinates(_pairs_in_one_cell(table, columns[0]), columns, on_globe=True)
    sides = [name for name in columns[2:] if not table.is_numeric(name)]
    pair = _pair(table, LATITUDE, LONGITUDE, columns[:2])
    if degrees and not pair:
        pair = _pair(table, NORTH, EAST, columns[:2]) or columns[1::-1]
    if len(pair) == 2 and (degrees or len(columns) - len(sides) == 2):
        parts = [_parts(table, pair[0], LATITUDE), _parts(table, pair[1], LONGITUDE)]
        if not all(parts):  # a lone column of minutes is a duration
            parts = [[], []]
        north, used_north = _degrees(table, [pair[0], *parts[0]], NORTH_SOUTH, sides)
        east, used_east = _degrees(table, [pair[1], *parts[1]], EAST_WEST, sides)
        return Coordinates(np.column_stack([north, east]), used_north + used_east, on_globe=True)
    points = table.matrix(columns)
    # UTM northings run to millions of metres, and each zone has an origin of its own.
    for zone in mentioning("zone zona fuso huso", table.columns) if points.max() > 1e5 else ():
        zones = {cell.rstrip(ascii_uppercase + " ") for cell in table.text(zone)}
        if len(zones) > 1 and all(map(str.isdecimal, zones)):
            cause = _(
                "{source} has places in several UTM zones (column {zone!r}), whose coordinates "
                "cannot be compared. Give latitude and longitude."
            )
            raise TableError(cause.format(source=table.source, zone=zone))
    return Coordinates(points, columns)


def refuse_unread_hemispheres(table: Table, chosen: list[str], places: Coordinates) -> None:
    """Stop at a column of S and N, or of SW and NE, that unsigned angles may or may not need."""
    if not places.on_globe or any("-" in table.packed[name] for name in chosen):
        return
    unread = [name for name in table.columns if name not in places.columns]
    if sides := [name for name in unread if any(-1 in each for each in _axes(table.text(name)))]:
        with_them, without = ",".join([*chosen, *sides]), ",".join(chosen)
        cause = _("{source}: column {name!r} may hold hemispheres.")
        raise TableError(
            cause.format(source=table.source, name=sides[0]),
            f"Add --columns {shlex.quote(with_them)} if it does, or --columns "
            f"{shlex.quote(without)} if it does not.",
            columns=[with_them, without],
        )


def _axes(cells: list[str]) -> list[set[int]]:
    """Return the signs in a column, for each axis of which every filled cell names a side."""
    found = ({_sign(cell, signs) for cell in {*cells} - {""}} for signs in (NORTH_SOUTH, EAST_WEST))
    return [signs for signs in found if signs and 0 not in signs]


def ask_if_degrees(table: Table, places: Coordinates) -> None:
    """Stop at an x and a y that fit a region of the globe, as those that a GIS exports do."""
    points = places.points[:, :2]
    if places.on_globe or (np.abs(points) > (180, 90)).any() or not (points % 1).any():
        return
    advice = "Add --degrees if they are longitude and latitude"
    # Points on a plane usually lie about its origin.
    if (np.abs(points).min(axis=0) > np.ptp(points, axis=0)).any():
        names = shlex.quote(",".join(places.columns))
        raise TableError(
            f"{table.source}: {names} may be degrees, which would change every distance.",
            f"{advice}, or else --columns {names}.",
            degrees=[True],
        )
    table.to_check.append(f"The coordinates were taken to lie on a plane. {advice}.")


def _pairs_in_one_cell(table: Table, column: str) -> Matrix:
    points = []
    for row, cell in enumerate(table.text(column)):
        if not (found := _PAIR.fullmatch(cell)):
            raise table.error(row, column, _("is not a latitude and a longitude."))
        points.append([float(found[1]), float(found[2])])
    return np.array(points)


def _after(table: Table, column: str) -> list[str]:
    return table.columns[table.columns.index(column) + 1 :][:1]


def _parts(table: Table, degrees: str, axis: str) -> list[str]:
    """Return the columns of minutes and seconds that go with a column of whole degrees."""
    if not np.isin(table.values(degrees).numbers, np.arange(-360, 361)).all():
        return []
    found = [degrees]
    for words in (MINUTES, SECONDS):
        beside = [name for name in _after(table, found[-1]) if table.is_numeric(name)]
        sixtieths = [
            name
            for name in beside
            if (len(found) == 1 or is_unnamed(name))  # seconds could be any count
            and not mentioning(f"{LATITUDE} {LONGITUDE}", [name])
            and not (np.abs(table.values(name).numbers - 30) > 30).any()
        ]
        options = mentioning(words, mentioning(axis, table.columns) + beside) + sixtieths
        if not options:
            break
        found.append(options[0])
    return found[1:]


def _degrees(
    table: Table, used: list[str], signs: dict[str, int], chosen: list[str]
) -> tuple[Vector, list[str]]:
    """Return the angles in columns of degrees, minutes and seconds, and all the columns read."""
    column = used[0]
    angles, cells = table.values(column).numbers.copy(), table.text(column)
    # No angle is in the thousands, so 25.430 is a fraction whatever the table's decimal mark.
    for row in np.flatnonzero(~(np.abs(angles) <= 360)).tolist():
        if (angle := _angle(cells[row], signs)) is None:
            problem = _("is not an angle such as -25.43, 25.43 S or 25°25'42\"S.")
            raise table.error(row, column, problem)
        angles[row] = angle

    for name, share in zip(used[1:], (60, 3600), strict=False):
        angles += np.copysign(table.numbers(name, blank=0) / share, angles)

    if angles.min() < 0:
        return angles, used
    given = next((name for name in chosen if _mostly_signs(table.text(name), signs)), None)
    if sides := given or _hemispheres(table, signs, _after(table, used[-1])):
        for row, cell in enumerate(table.text(sides)):
            if not (sign := _sign(cell, signs)):
                raise table.error(row, sides, _("names no hemisphere."))
            angles[row] *= sign
        return angles, [*used, sides]
    in_header = _sign(re.split(r"[(_ ]", column, maxsplit=1)[-1], signs)  # as in "Lat (S)"
    return angles * (in_header if in_header and len(used) == 1 else 1), used


def _sign(cell: str, signs: dict[str, int]) -> int:
    """Return the sign that a cell such as S, Sul, SW or S/W gives to one axis, or else 0."""
    words = re.findall(r"\w+", cell.casefold())
    if len(words) == 1 and (both := _QUADRANT.fullmatch(words[0])):
        words = list(both.groups())
    found = [signs[word] for word in words if word in signs]
    return found[0] if len(found) == 1 and set(words) <= {*NORTH_SOUTH, *EAST_WEST} else 0


def _angle(cell: str, signs: dict[str, int]) -> float | None:
    found = _ANGLE.fullmatch(cell.casefold())
    if not found:
        return None
    degrees, minutes, seconds = (
        float((found[part] or "0").replace(",", ".")) for part in ("degrees", "minutes", "seconds")
    )
    side = found["before"] + found["after"]
    if max(minutes, seconds) >= 60 or (side and side not in signs):
        return None
    return (-1 if found["minus"] else signs.get(side, 1)) * (
        degrees + minutes / 60 + seconds / 3600
    )


def _mostly_signs(cells: list[str], signs: dict[str, int]) -> bool:
    return 2 * sum(_sign(cell, signs) != 0 for cell in cells) >= len(cells)


def _hemispheres(table: Table, signs: dict[str, int], beside: list[str]) -> str | None:
    """Return the column of N and S, or of E and W, that goes with a column of unsigned angles."""
    # Under such a heading, a stray cell is an error to report, and no reason to ignore the rest.
    headed = mentioning(f"{HEMISPHERE} {LATITUDE} {LONGITUDE}", table.columns)
    # NE and SW are also winds and parts of a town, so only their heading shows a hemisphere.
    plain = [name for name in beside if len(_axes(table.text(name))) == 1]
    return next((name for name in plain + headed if _mostly_signs(table.text(name), signs)), None)
