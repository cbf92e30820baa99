"""The window's energy as a tree: spans, and in each its charges, operations and single transactions."""

import sqlite3
from dataclasses import dataclass, field

from pqvp.report.window import Window

# For each node, so that the page stays small. trace.db has the rest.
MAX_SPANS = 400
MAX_RECORDS = 3000


@dataclass
class SpanTree:
    span: sqlite3.Row
    charges: list[sqlite3.Row] = field(default_factory=list)
    operations: list[sqlite3.Row] = field(default_factory=list)
    transactions: list[sqlite3.Row] = field(default_factory=list)
    children: list["SpanTree"] = field(default_factory=list)
    energy: int = 0  # With all of its descendants, listed or not.


def span_trees(window: Window, node: str) -> tuple[list[SpanTree], bool]:
    """The root span, and whether anything was left out."""
    spans = window.rows("SELECT * FROM spans WHERE node = :node ORDER BY id", MAX_SPANS + 1, node=node)
    listed = {span["id"]: SpanTree(span) for span in spans[:MAX_SPANS]}
    for tree in listed.values():
        if tree.span["parent"] in listed:
            listed[tree.span["parent"]].children.append(tree)

    # A span that overlaps the window may have children outside it, which count toward its energy too.
    own = """SELECT id, parent, coalesce(energy, 0) FROM spans LEFT JOIN
             (SELECT span, sum(energy_fj) AS energy FROM energy WHERE node = :node GROUP BY span) ON span = id
             WHERE node = :node ORDER BY id DESC"""
    from_children: dict[int, int] = {}
    for span, parent, energy in window.trace.execute(own, {"node": node}):
        total = energy + from_children.pop(span, 0)
        from_children[parent] = from_children.get(parent, 0) + total
        if span in listed:
            listed[span].energy = total

    charges = "SELECT * FROM energy WHERE node = ? AND span <= ? ORDER BY energy_fj DESC"
    for row in window.trace.execute(charges, (node, max(listed, default=0))):
        if row["span"] in listed:
            listed[row["span"]].charges.append(row)
    cut = len(spans) > MAX_SPANS
    for table in ("operations", "transactions"):
        rows = window.rows(
            f"SELECT * FROM {table} WHERE node = :node ORDER BY id", MAX_RECORDS + 1, node=node
        )
        cut |= len(rows) > MAX_RECORDS
        for row in rows[:MAX_RECORDS]:
            if row["span"] in listed:
                getattr(listed[row["span"]], table).append(row)
    return [tree for tree in listed.values() if tree.span["parent"] is None], cut
