"""Finding the coordinates in a table, and reading degrees as people write them."""

import re
import shlex
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from neuralkit.io import Table, TableError, is_unnamed, some_of
from neuralkit.language import _
from neuralkit.matrix import Matrix, Vector

LATITUDE = "latitude lat latitud"
LONGITUDE = "longitude lon long lng longitud"
EAST = "x easting east utme leste"
NORTH = "y northing north utmn norte"
SIXTIETHS = "m min mins minutes minutos s sec secs seconds seg segundos"
# The sign of each hemisphere, in English, Portuguese and Spanish.
NORTH_SOUTH = {"n": 1, "north": 1, "norte": 1, "s": -1, "south": -1, "sul": -1, "sur": -1}
EAST_WEST = dict.fromkeys(["e", "l", "east", "leste", "este"], 1)
EAST_WEST |= dict.fromkeys(["w", "o", "west", "oeste"], -1)

_NUMBER = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(  # 25.43 S, S25.43, -25°25'42", 25 25.7 S
    rf"(?P<before>[a-z]?) ?(?P<minus>[-−]?)(?P<degrees>{_NUMBER}) ?[°º˚:]? ?"
    rf"(?:(?<!\d)(?P<minutes>{_NUMBER}) ?['′’´:]? ?(?:(?<!\d)(?P<seconds>{_NUMBER}) ?[\"″”'′’]*)?)?"
    r" ?(?P<after>[a-z]*)"
)
_SIDES = re.compile(rf"({'|'.join(NORTH_SOUTH)})?/?({'|'.join(EAST_WEST)})?")  # S, Oeste, S/W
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
    parts = mentioning(SIXTIETHS, free)
    angles = [name for name in free if name not in parts and re.search(r"\d", table.packed[name])]
    if pair := _pair(table, LATITUDE, LONGITUDE, angles):
        return pair
    if pair := _pair(table, EAST, NORTH, numeric) or _pair(table, "e", "n", numeric):
        return pair + mentioning("z", numeric)[:1]
    if len(numeric) == 2 and all(map(is_unnamed, table.columns)):
        return numeric
    cause = _("{0} has no coordinates, such as both latitude and longitude, or x and y.").format(
        table.source
    )
    for name in free:
        if _PAIR.fullmatch(table.text(name)[0]):
            advice = _("If {0!r} holds both, in that order, add --columns {1}")
            advice = advice.format(name, shlex.quote(name))
            raise TableError(cause, advice, columns=[name])
    advice = _("If any of {0} are, name them with --columns.").format(
        some_of([*map(repr, numeric)], 8)
    )
    cause += _(" Addresses and a table of distances will not do.")
    raise TableError(cause, advice if numeric else "")


def _pair(table: Table, first: str, second: str, columns: list[str]) -> list[str]:
    """Return the column that mentions each of two axes, or none."""
    found = mentioning(first, columns), mentioning(second, columns)
    if not all(found) or set(found[0]) & set(found[1]):
        return []
    if len(pair := found[0] + found[1]) > 2:
        cause = _("{source} has several sets of coordinates ({names}).")
        cause = cause.format(source=table.source, names=", ".join(pair[:6]))
        raise TableError(cause, _("Choose one with --columns."))
    return pair


def read_coordinates(table: Table, columns: list[str], degrees: bool = False) -> Coordinates:
    """Return the points in the chosen columns: (latitude, longitude) if they are on the globe.

    With `degrees`, columns whose names do not say so are longitude and latitude, as x and y are.
    """
    if len(columns) == 1 and _PAIR.fullmatch(table.text(columns[0])[0]):
        return Coordinates(_pairs_in_one_cell(table, columns[0]), columns, on_globe=True)
    pair = _pair(table, LATITUDE, LONGITUDE, columns[:2])
    if degrees and not pair:
        pair = _pair(table, NORTH, EAST, columns[:2]) or columns[1::-1]
    if len(pair) == 2 and (degrees or len(columns) == 2):
        # A column of minutes after one angle alone is something else, such as a duration.
        parts = [_sixtieths(table, name, pair) for name in pair]
        of_north, of_east = parts if all(parts) else ([], [])
        north, used_north = _degrees(table, [pair[0], *of_north], NORTH_SOUTH)
        east, used_east = _degrees(table, [pair[1], *of_east], EAST_WEST)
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


def refuse_unread_parts(table: Table, places: Coordinates) -> None:
    """Stop at a column that may hold hemispheres or minutes, but stands apart from its angles."""
    unread = [name for name in table.columns if name not in places.columns and places.on_globe]
    suspects = [] if (places.points % 1).any() else mentioning(SIXTIETHS, unread)
    for name in () if any("-" in table.packed[each] for each in places.columns) else unread:
        cells = {*map(str.casefold, table.text(name))} - {""}
        if cells and all(map(_SIDES.fullmatch, cells)):
            suspects.append(name)
    if suspects:
        cause = _(
            "{source}: column {name!r} may hold hemispheres or minutes. If it does, write each "
            "angle in one cell, as -25.43 or 25°25'42\"S."
        ).format(source=table.source, name=suspects[0])
        raise TableError(cause, _("If it does not, name the coordinates with --columns."))


def ask_if_degrees(table: Table, places: Coordinates) -> None:
    """Stop at an x and a y that fit a region of the globe, as those that a GIS exports do."""
    points = places.points[places.points.any(axis=1), :2]  # 0, 0 may be a place that is not known
    if places.on_globe or (np.abs(points) > (180, 90)).any() or not (points % 1).any():
        return
    advice = _("Add --degrees if they are longitude and latitude")
    # Points on a plane usually lie about its origin.
    if (np.abs(points).min(axis=0) > np.ptp(points, axis=0)).any():
        names = shlex.quote(",".join(places.columns))
        cause = _("{0}: {1} may be degrees, which would change every distance.")
        raise TableError(
            cause.format(table.source, names),
            _("{0}, or else --columns {1}.").format(advice, names),
            degrees=[True],
        )
    table.to_check.append(_("The coordinates were taken to lie on a plane. {0}.").format(advice))


def _pairs_in_one_cell(table: Table, column: str) -> Matrix:
    points = []
    for row, cell in enumerate(table.text(column)):
        if not (found := _PAIR.fullmatch(cell)):
            raise table.error(row, column, _("is not a latitude and a longitude."))
        points.append([float(found[1]), float(found[2])])
    return np.array(points)


def _after(table: Table, column: str) -> list[str]:
    return table.columns[table.columns.index(column) + 1 :]


def _sixtieths(table: Table, degrees: str, pair: list[str]) -> list[str]:
    """Return the columns of minutes and seconds that follow a column of whole degrees."""
    found = [degrees]
    for name in _after(table, degrees)[:2]:
        is_whole = np.isin(table.values(found[-1]).numbers, np.arange(-360, 361)).all()
        if name in pair or not is_whole or not (abs(table.values(name).numbers - 30) <= 30).all():
            break
        found.append(name)
    return found[1:]


def _degrees(table: Table, used: list[str], signs: dict[str, int]) -> tuple[Vector, list[str]]:
    """Return the angles in columns of degrees, minutes and seconds, and all the columns read."""
    column = used[0]
    for name in _after(table, used[-1])[:1] if "-" not in table.packed[column] else ():
        if {cell.casefold().rstrip(".") for cell in table.text(name)} <= signs.keys():
            used.append(name)
    angles = table.values(column).numbers.copy()
    for row, cells in enumerate(zip(*map(table.text, used), strict=True)):
        # No angle is in the thousands, so 25.430 is a fraction whatever the table's decimal mark.
        if len(cells) > 1 or not abs(angles[row]) <= 360:
            if (angle := _angle(" ".join(cells).rstrip("."), signs)) is None:
                problem = _("is not an angle such as -25.43, 25.43 S or 25°25'42\"S.")
                raise table.error(row, column, problem)
            angles[row] = angle
    in_heading = column.casefold().partition("(")[2].strip("°º )")  # as in "Lat (S)"
    return angles * (signs.get(in_heading, 1) if angles.min() >= 0 else 1), used


def _angle(cell: str, signs: dict[str, int]) -> float | None:
    found = _ANGLE.fullmatch(cell.casefold())
    if not found:
        return None
    degrees, minutes, seconds = (
        float((found[part] or "0").replace(",", ".")) for part in ("degrees", "minutes", "seconds")
    )
    side = found["before"] + found["after"]
    if max(minutes, seconds) > 60 or (side and side not in signs):
        return None
    sign = -1 if found["minus"] else signs.get(side, 1)
    return sign * (degrees + minutes / 60 + seconds / 3600)
