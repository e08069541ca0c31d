"""The sweep's running count step by step, and the ways in which each step goes wrong."""

from bisect import bisect
from typing import Any

from onequestion.exercises.shared import Labels
from onequestion.exercises.slips.gap_slips import Values
from onequestion.marking.spec import AnyOf, Spec, Step


def in_order(values: Values, labels: Labels) -> list[tuple[float, Any]]:
    return sorted(zip(values, labels), key=lambda row: row[0])


def _in_gaps(values: Values) -> list[int]:
    return [i for i in range(len(values) - 1) if values[i] != values[i + 1]]


def running_counts(
    values: Values,
    labels: Labels,
    target: Any,
    rows: Step = in_order,
    counts: Step = lambda label, target: label == target,
    stops: Step = _in_gaps,
    read: Step = lambda hits, i, values: sum(hits[: i + 1]),
) -> list[Any]:
    ordered = rows(values, labels)
    values, hits = [value for value, _ in ordered], [counts(label, target) for _, label in ordered]
    return [read(hits, i, values) for i in stops(values)]


def declare_count_slips(exercise: Spec) -> None:
    exercise.recipe(running_counts)
    _declare_row_slips(exercise)
    _declare_tally_slips(exercise)


def _declare_row_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip

    def by_label_too(values: Values, labels: Labels) -> list[tuple[float, Any]]:
        return sorted(zip(values, labels))

    slip(
        "not_sorted",
        "The rows are gone through in the order given. Sort them by value first.",
        rows=lambda values, labels: list(zip(values, labels)),
    )
    slip(
        "labels_left_behind",
        "The values are sorted but the labels do not move with them, so rows get each other's "
        "labels. Pair each value with its label first, and sort the pairs.",
        rows=lambda values, labels: list(zip(sorted(values), labels)),
    )
    exercise.also("labels_left_behind", rows=lambda v, ls: list(zip(sorted(v), sorted(ls))))
    exercise.also("labels_left_behind", rows=lambda v, ls: list(zip(sorted(set(v)), ls)))
    rare(
        "values_for_labels",
        "Each row's value is compared with `target`. The value puts the rows in order; it is the "
        "label that is counted.",
        rows=lambda values, labels: in_order(values, values),
    )
    rare(
        "repeats_lost",
        "Of the rows that share a value, not all are counted. A set or a dictionary merges them, "
        "and a loop may skip them. Skip the recording between equal values, but not the counting.",
        rows=lambda values, labels: sorted(dict(zip(values, labels)).items()),
    )
    exercise.also("repeats_lost", rows=lambda v, ls: sorted(set(zip(v, ls))))
    exercise.also("repeats_lost", rows=lambda v, ls: list(dict(by_label_too(v, ls)).items()))
    exercise.also("repeats_lost", rows=lambda v, ls: [(x, ls[v.index(x)]) for x in sorted(set(v))])
    for id, explanation, stops in (
        (
            "stops_between_equals",
            "A count is recorded between rows with the same value. No threshold can part those, "
            "so record one only when the next value is different.",
            lambda values: range(len(values) - 1),
        ),
        (
            "stops_at_every_row",
            "A count is recorded after every row. Only the gaps need one: not between equal "
            "values, and not after the last row.",
            lambda values: range(len(values)),
        ),
        (
            "stops_too_early",
            "The count is recorded at the first row with a value, before the rest with that value "
            "have been counted. Record it when the next value is different.",
            lambda values: [values.index(value) for value in sorted(set(values))[:-1]],
        ),
        (
            "stops_too_late",
            "The first row beyond each gap is counted before the count is recorded, and that row "
            "is on the yes side. Check the order of the steps in your loop.",
            lambda values: [i + 1 for i in _in_gaps(values)],
        ),
        (
            "row_not_yet_counted",
            "The count is recorded before the last row below the gap has been counted. Check the "
            "order of the steps in your loop, and where a slice ends.",
            lambda values: [i - 1 for i in _in_gaps(values)],
        ),
    ):
        slip(id, explanation, stops=stops)
        exercise.also(id, stops=stops, rows=by_label_too)
    slip(
        "count_after_the_end",
        "There is an extra count after the highest value, where there is no gap.",
        stops=lambda values: [*_in_gaps(values), len(values) - 1],
    )
    slip(
        "count_before_the_start",
        "There is an extra 0 before the lowest value, where there is no gap.",
        stops=lambda values: [-1, *_in_gaps(values)],
    )
    slip(
        "last_gap_missed",
        "The last gap gets no count. Check where your loop stops.",
        stops=lambda values: _in_gaps(values)[:-1],
    )
    rare(
        "first_gap_missed",
        "The first gap gets no count. Positions in a list start at 0.",
        stops=lambda values: _in_gaps(values)[1:],
    )
    rare(
        "zero_skipped",
        "The gap above a value of 0 gets no count. `if x:` is false for 0 as well as for `None`; "
        "to test for `None` alone, write `x is None`.",
        stops=lambda values: [i for i in _in_gaps(values) if values[i]],
    )
    rare(
        "first_gap_only",
        "Only the first gap gets a count. Is `return` inside the loop?",
        stops=lambda values: _in_gaps(values)[:1],
    )
    exercise.also("first_gap_only", stops=lambda values: _in_gaps(values[:2]))
    rare(
        "stops_at_equals",
        "A count is recorded only where two neighbours are equal. The gaps are where they differ.",
        rows=by_label_too,
        stops=lambda values: [i for i in range(len(values) - 1) if values[i] == values[i + 1]],
    )
    rare(
        "strictly_below",
        "Rows whose value is the one just below the gap are left out. A row that is not above the "
        "threshold is on the no side, so compare with `<=`.",
        read=lambda hits, i, values: sum(hits[: values.index(values[i])]),
    )
    exercise.also("stops_at_every_row", stops=lambda v: [bisect(v, value) - 1 for value in v])

    @exercise.mistake(
        "Whether a count is recorded depends on the row's label. Counting a row and noticing a gap "
        "are two separate `if`s: neither goes inside the other, and the second is not an `elif`."
    )
    def stops_depend_on_label(values: Values, labels: Labels, target: Any) -> AnyOf:
        return AnyOf(
            [sum(hits[: i + 1]) for i in _in_gaps(sorted(values)) if hits[i] == recorded]
            for rows in (by_label_too, in_order)
            for hits in [[label == target for _, label in rows(values, labels)]]
            for recorded in (True, False)
        )


def _declare_tally_slips(exercise: Spec) -> None:
    slip, rare = exercise.slip, exercise.rare_slip
    rare(
        "zip_used_up",
        "Only the first count is right, and the rest are 0. A `zip` can be gone through just once: "
        "make a list of it, or call `zip` afresh for each gap.",
        clue="zip",
        read=lambda hits, i, values: sum(hits[: i + 1]) * (values[i] == values[0]),
    )
    slip(
        "yes_side_counted",
        "The rows above each gap are counted. The problem asks for the no side, below the gap.",
        read=lambda hits, i, values: sum(hits[i + 1 :]),
    )
    slip(
        "count_restarts",
        "The count starts again at each gap. A running count keeps all the rows met so far.",
        read=lambda hits, i, values: sum(hits[values.index(values[i]) : i + 1]),
    )
    exercise.also("count_restarts", read=lambda hits, i, values: int(hits[i]))
    slip(
        "every_label_counted",
        "Every row is counted, whatever its label. Count only those whose label is `target`.",
        counts=lambda label, target: True,
    )
    slip(
        "other_labels_counted",
        "The rows whose label is not `target` are counted.",
        counts=lambda label, target: label != target,
    )
    rare(
        "target_ignored",
        'A fixed label, such as "yes" or 1, is counted. Compare each label with `target`.',
        counts=lambda label, target: label == "yes",
    )
    for fixed in (1, "good", "target"):
        exercise.also("target_ignored", counts=lambda label, target, fixed=fixed: label == fixed)
    rare(
        "compared_with_is",
        "`is` asks whether two things are the very same object. Equal labels need not be, so "
        "compare them with `==`.",
        clue="is",
        counts=lambda label, target: label is target,
    )
    rare(
        "count_never_restarts",
        "The rows below each gap are counted afresh, on top of the count from the gap before. "
        "Either start each recount from 0, or count each row only once.",
        read=lambda hits, i, v: sum(sum(hits[: j + 1]) for j in _in_gaps(v) if j <= i),
    )
    rare(
        "count_starts_at_one",
        "Every count is 1 too large. Before any row has been met, the count is 0.",
        read=lambda hits, i, values: 1 + sum(hits[: i + 1]),
    )
    rare(
        "count_stays_at_one",
        "The count never gets past 1. `count = 1` and `count =+ 1` set it; `count += 1` adds.",
        read=lambda hits, i, values: int(any(hits[: i + 1])),
    )
    rare(
        "share_for_count",
        "Each count is divided by a number of rows. The problem asks for the counts themselves.",
        read=lambda hits, i, values: sum(hits[: i + 1]) / (i + 1),
    )
    exercise.also("share_for_count", read=lambda hits, i, _: sum(hits[: i + 1]) / len(hits))
