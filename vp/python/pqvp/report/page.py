"""Fills the page's template."""

import contextlib
import sqlite3
from pathlib import Path

import jinja2

from pqvp import wording
from pqvp.errors import InputError
from pqvp.out_folder import SUMMARY, TRACE
from pqvp.report import bars, style, timeline
from pqvp.report.span_tree import span_trees
from pqvp.report.window import Window
from pqvp.results import Json, load_summary, open_trace

COEFFICIENTS = """
    SELECT key_for_any_node(coefficient) AS key, value, low, high, unit, provenance, technology, source,
           sum(energy_fj) AS energy_fj
    FROM meters GROUP BY key, value, provenance HAVING sum(energy_fj) > 0 ORDER BY energy_fj DESC"""


def fill(summary: Json, trace: sqlite3.Connection) -> str:
    trace.create_function("key_for_any_node", 1, wording.key_for_any_node)
    names = wording.shown_nodes(summary)
    nodes = {name: summary["nodes"][name] for name in names}
    window = Window.choose(trace, summary)
    by_energy = "SELECT * FROM functions WHERE node = ? ORDER BY energy_fj DESC, name"
    functions = {name: trace.execute(by_energy, (name,)).fetchall() for name in names}

    style.apply()
    plots = {
        "components": bars.plot_components(nodes),
        "functions": bars.plot_functions(functions),
    }
    if summary["trace"] != "summary" or any(node["phases"] for node in nodes.values()):
        plots["timeline"] = timeline.plot_timeline(window, names)
    if summary["trace"] != "summary":
        plots["power"] = timeline.plot_power(window, names)

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pqvp.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        time=wording.time, energy=wording.energy, power=wording.power, share=wording.share
    )
    return environment.get_template("page.html").render(
        summary=summary,
        nodes=nodes,
        headline=wording.headline(summary),
        caveats=wording.caveats(summary),
        split=wording.SPLIT,
        window=window,
        plots={name: style.data_uri(figure) for name, figure in plots.items()},
        trees={name: span_trees(window, name) for name in names},
        functions=functions,
        coefficients=trace.execute(COEFFICIENTS).fetchall(),
    )


def render(folder: Path) -> str:
    summary = load_summary(folder)
    try:
        with contextlib.closing(open_trace(folder)) as trace:
            return fill(summary, trace)
    except sqlite3.Error as error:
        raise InputError(f"{folder / TRACE} cannot be read: {error}") from error
    except (KeyError, jinja2.UndefinedError) as error:
        raise InputError(f"{folder / SUMMARY} is incomplete: {error}") from error
