"""The stretch of a run that the report looks at closely, and what happened in it."""

import sqlite3
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pqvp.results import Json

Array = NDArray[np.float64]

# Each gives start, end and energy for one node, in the order in which the power plot stacks them.
POWER_SOURCES = {
    "core and RAM": "SELECT start_ps, end_ps, energy_fj FROM core WHERE node = :node",
    "bus transactions": "SELECT start_ps, end_ps, energy_fj FROM transactions WHERE node = :node",
    "link": """SELECT start_ps, end_ps, iif(sender = :node, send_energy_fj, receive_energy_fj)
               FROM frames WHERE :node IN (sender, receiver)""",
    "accelerators and DMA": "SELECT start_ps, end_ps, energy_fj FROM operations WHERE node = :node",
}


@dataclass(frozen=True)
class Window:
    trace: sqlite3.Connection
    title: str
    start: int
    end: int

    @staticmethod
    def choose(trace: sqlite3.Connection, summary: Json) -> "Window":
        query = "SELECT start_ps, end_ps FROM spans WHERE node = ? AND name = 'handshake' ORDER BY id LIMIT 1"
        first = trace.execute(query, (next(iter(summary["nodes"])),)).fetchone()
        if first and summary["status"] == "ok":
            return Window(trace, "the first handshake", first[0], max(first[1], first[0] + 1))
        return Window(trace, "the whole run", 0, max(summary["time_ps"], 1))

    def rows(self, query: str, limit: int = -1, **parameters: object) -> list[sqlite3.Row]:
        """Those rows of a query with start_ps and end_ps that overlap the window."""
        within = f"SELECT * FROM ({query}) WHERE end_ps > :start AND start_ps < :end LIMIT :limit"
        return self.trace.execute(
            within, {"start": self.start, "end": self.end, "limit": limit, **parameters}
        ).fetchall()

    def power(self, node: str, edges: Array) -> dict[str, Array]:
        """Mean nanowatts between each two edges, with a record's energy spread evenly over its time."""
        drains = "SELECT total(value) FROM meters WHERE node = ? AND unit = 'nW'"
        layers = {"leakage": np.full(len(edges) - 1, self.trace.execute(drains, (node,)).fetchone()[0])}
        for name, query in POWER_SOURCES.items():
            records = np.array([tuple(row) for row in self.rows(query, node=node)], dtype=np.float64).reshape(
                -1, 3
            )
            layers[name] = np.diff(energy_until(edges, records)) / np.diff(edges) * 1e6
        return layers


def energy_until(times: Array, records: Array) -> Array:
    if not len(records):
        return np.zeros_like(times)
    starts, ends, energies = records.T
    ends = np.maximum(ends, starts + 1)
    rates = energies / (ends - starts)
    corners = np.concatenate([starts, ends])
    order = np.argsort(corners, kind="stable")
    slopes = np.cumsum(np.concatenate([rates, -rates])[order])
    totals = np.concatenate([[0], np.cumsum(slopes[:-1] * np.diff(corners[order]))])
    return np.asarray(np.interp(times, corners[order], totals))
