"""The printed result of `neuralkit route`."""

from rich.console import Console

from neuralkit.language import _, ngettext
from neuralkit.routing import Problem, Solution
from neuralkit.scenes.arithmetic import number
from neuralkit.terminal.console import table
from neuralkit.text import figure

MOST_STOPS = 120  # of a tour; a vehicle's route shows a quarter as many
MOST_ROUTES = 30


def show_routes(solution: Solution, console: Console, *, polished: bool = True) -> None:
    """Print the stops in order, and the length before and after the polish."""
    problem, routes = solution.problem, solution.routes
    for note in problem.notes:
        console.print(note, style="" if note.startswith(_("To check")) else "dim")
    if problem.depot is None:
        tour = ngettext(
            "Closed tour of {count:,} stop", "Closed tour of {count:,} stops", len(problem)
        )
        line = ngettext(
            "Open route of {count:,} stop", "Open route of {count:,} stops", len(problem)
        )
        console.print((tour if problem.closed else line).format(count=len(problem)), style="bold")
        console.print(_itinerary(problem, problem.path(routes[0]), MOST_STOPS))
    else:
        many, stops = len(routes), len(problem) - 1
        heading = _("{routes} to {stops} from depot {depot}, capacity {capacity}").format(
            routes=ngettext("{count:,} route", "{count:,} routes", many).format(count=many),
            stops=ngettext("{count:,} stop", "{count:,} stops", stops).format(count=stops),
            depot=problem.names[problem.depot],
            capacity=number(problem.capacity, 6),
        )
        console.print(heading, style="bold")
        rows = [
            [
                place,
                number(problem.load(route), 6),
                _length(problem, problem.length([route])),
                _itinerary(problem, route, MOST_STOPS // 4),
            ]
            for place, route in enumerate(routes[:MOST_ROUTES], 1)
        ]
        console.print(table([_("Route"), _("Load"), _("Length"), _("Stops")], rows, right=(1, 2)))
        if (more := many - MOST_ROUTES) > 0:
            rest = ngettext("... and {count:,} more route", "... and {count:,} more routes", more)
            console.print(rest.format(count=more))
    console.print()
    console.print(
        _("Length: {length}").format(length=_length(problem, solution.length)), style="bold"
    )
    if polished:
        saved = 1 - solution.length / solution.map_length if solution.map_length else 0
        effect = _("The map alone: {length}. The 2-opt and Or-opt polish saved {share:.1%}.")
        if saved < 0:
            effect = _(
                "The map alone: {length}. The 2-opt and Or-opt polish fitted it into "
                "fewer vehicles."
            )
        console.print(effect.format(length=_length(problem, solution.map_length), share=saved))


def _itinerary(problem: Problem, stops: list[int], most: int) -> str:
    names = [problem.names[stop] for stop in stops]
    if len(names) > most:
        names[most // 2 : -most // 2] = [_("({count:,} more)").format(count=len(names) - most)]
    return " > ".join(names)


def _length(problem: Problem, length: float) -> str:
    return f"{figure(length)} km" if problem.on_globe else number(length, 6)
