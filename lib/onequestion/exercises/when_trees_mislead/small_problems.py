"""Lesson 7's problems that need no function."""

import functools
import itertools
import re
from typing import Any

from onequestion import datasets
from onequestion.authoring import Choice, Construct, Number, Written
from onequestion.engine.question import Question
from onequestion.splits import best_question

Leaf = tuple[int, int, int, int]  # training rows repaid and not, then held-out rows repaid and not

perfect_tree = Choice(
    "perfect_tree",
    "A perfect score",
    1,
    right="b",
    options={
        "a": "It is right about those 200 because it has a leaf for every few of them. Does any "
        "column say something about a toss that has not been made yet?",
        "b": "Nothing in the columns says how a coin will fall, so no method can beat a guess. The "
        "perfect score measured only the tree's memory.",
        "c": "That would need the columns to say something about the coin, however little. They "
        "were drawn without looking at it.",
        "d": "To be wrong nearly always, it would have to know the answer and say the opposite. "
        "How often is a blind guess at a coin right?",
    },
    hints=["Could you yourself predict the next toss from two unrelated random numbers?"],
)


def held_out_right(leaf: Leaf) -> int:
    return leaf[2] if leaf[0] > leaf[1] else leaf[3]


def held_out_rows(*leaves: Leaf) -> int:
    return sum(sum(leaf[2:]) for leaf in leaves)


held_out_accuracy = Number(
    "held_out_accuracy",
    "Score a tree on new rows",
    1,
    variants=lambda: itertools.product(
        itertools.product((38, 45), (4, 7), range(13, 21), range(3, 8)),
        itertools.product((2,), (9, 12), (1, 2), (3, 5)),
        itertools.product((0,), (3,), (3, 4, 5), (0, 1)),
    ),
    asks=lambda *leaves: (
        "A tree has three leaves. Each predicts the commonest label of its training rows. The "
        "table shows the training rows and the held-out rows that reach each leaf.\n\n"
        "| | Training: repaid | Training: not repaid | Held out: repaid | Held out: not repaid |\n"
        "|---|---|---|---|---|\n"
        + "".join(f"| Leaf {n} | {' | '.join(map(str, c))} |\n" for n, c in enumerate(leaves, 1))
        + "\nWhat is the tree's accuracy on the held-out rows?"
    ),
    value=lambda *leaves: sum(map(held_out_right, leaves)) / held_out_rows(*leaves),
    working=lambda *leaves: (
        "The leaves predict repaid, not repaid and not repaid, so the tree is right about "
        f"{' + '.join(str(held_out_right(leaf)) for leaf in leaves)} of the "
        f"{held_out_rows(*leaves)} held-out rows. The smallest leaf is pure in training and "
        "mostly wrong on new rows."
    ),
    hints=[
        "Use the training columns only to decide what each leaf predicts.",
        "Count the held-out rows that have their leaf's label, and divide by all held-out rows.",
    ],
)


@held_out_accuracy.mistake("That is the accuracy on the training rows.")
def training_accuracy(*leaves: Leaf) -> float:
    return sum(max(leaf[:2]) for leaf in leaves) / sum(sum(leaf[:2]) for leaf in leaves)


@held_out_accuracy.mistake(
    "That lets each leaf choose its label from the held-out rows. Its prediction was fixed by the "
    "training rows, and the held-out rows may disagree."
)
def labels_from_held_out(*leaves: Leaf) -> float:
    return sum(max(leaf[2:]) for leaf in leaves) / held_out_rows(*leaves)


@held_out_accuracy.mistake(
    "That averages the three leaves' accuracies, though they hold different numbers of rows. Count "
    "the rows."
)
def leaves_averaged(*leaves: Leaf) -> float:
    return sum(held_out_right(leaf) / held_out_rows(leaf) for leaf in leaves) / len(leaves)


@held_out_accuracy.mistake("That is the number of right predictions. Give their share.")
def count_for_share(*leaves: Leaf) -> float:
    return sum(map(held_out_right, leaves))


@held_out_accuracy.mistake("That divides by the training rows too. Only the held-out rows count.")
def divided_by_all_rows(*leaves: Leaf) -> float:
    return sum(map(held_out_right, leaves)) / sum(map(sum, leaves))


break_even_price = Number(
    "break_even_price",
    "What is a branch worth?",
    1,
    variants=lambda: itertools.product(range(3, 10), range(1, 7), range(9, 26)),
    asks=lambda leaves, few, many: (
        "The cost of a tree is its number of mistakes, plus a price for each leaf. A branch with "
        f"**{leaves} leaves** makes **{few} mistake{'s' * (few > 1)}** on the training rows that "
        f"reach it. A single leaf in its place would make **{many} mistakes**. At what price do "
        "the two cost the same?"
    ),
    value=lambda leaves, few, many: (many - few) / (leaves - 1),
    working=lambda leaves, few, many: (
        f"The branch saves {many - few} mistakes with {leaves - 1} extra leaves, so the costs meet "
        f"at a price of {many - few}/{leaves - 1}. Above that price, the branch is cut."
    ),
    hints=[
        "Write both costs with the price as an unknown. The single leaf pays it too.",
        "How many mistakes does the branch save, and how many extra leaves does it need?",
    ],
)


@break_even_price.mistake("The single leaf pays the price too, so count only the extra leaves.")
def single_leaf_is_free(leaves: int, few: int, many: int) -> float:
    return (many - few) / leaves


@break_even_price.mistake("That is the number of mistakes saved. The price is for each extra leaf.")
def not_divided(leaves: int, few: int, many: int) -> float:
    return many - few


@break_even_price.mistake("The branch makes mistakes too. Count only those that it saves.")
def branch_assumed_perfect(leaves: int, few: int, many: int) -> float:
    return many / (leaves - 1)


@break_even_price.mistake("That is leaves for each mistake. A price is mistakes for each leaf.")
def upside_down(leaves: int, few: int, many: int) -> float:
    return (leaves - 1) / (many - few)


APPLICATIONS = "ABCDEFGHIJKL"


@functools.cache
def root_without(application: str) -> Question:
    table = datasets.twelve_loans().set_index("application").drop(index=application)
    question = best_question(table.drop(columns="repaid"), table["repaid"])
    assert question
    return question


def letters(answer: Any) -> list[str]:
    return sorted(set(re.findall(r"\w", "".join(answer).upper())))


root_changers = Construct(
    "root_changers",
    "One row fewer",
    1,
    example=["E", "I", "L"],
    working=lambda answer: (
        f"Without any one of them the first question is {root_without('E')}. All three repaid "
        "after only a short time in their jobs, so each is evidence against that question."
    ),
    hints=["Move the slider through all twelve, and watch which bar is longest."],
)


@root_changers.fault(
    'Give a list of letters from A to L, each in quotes, such as `["A", "B"]`.', example=[5, 9, 12]
)
def not_applications(answer: Any) -> bool:
    return isinstance(answer, dict) or not set(letters(answer)) <= set(APPLICATIONS)


@root_changers.fault(
    "The first question must move to another column. A new threshold or a new gain is not enough.",
    example=["D", "E", "I", "L"],
)
def column_unchanged(answer: Any) -> str | bool:
    same = [name for name in letters(answer) if root_without(name).column == "income"]
    return bool(same) and f"Without {same[0]}, the first question is {root_without(same[0])}."


@root_changers.fault("There are more to find. Try every one of the twelve.", example=["E"])
def some_missing(answer: Any) -> bool:
    return any(
        root_without(name).column != "income" and name not in letters(answer)
        for name in APPLICATIONS
    )


ticket_number = Choice(
    "ticket_number",
    "An important ticket",
    1,
    right="d",
    options={
        "a": "The tickets were drawn at random, without a look at the labels, so there is no link "
        "to find. What lets a column gain something by luck?",
        "b": "A tree only asks which values are above a threshold, so their size does not matter. "
        "Tickets from 0.0001 to 0.9999 would do just as well.",
        "c": "The search worked as it should: on the training rows, those questions really did "
        "gain most. Ask why a useless column can offer such questions.",
        "d": "A coin offers one threshold, and the tickets offer one in every gap. In a small "
        "group, the best of many is often better by luck than any honest question.",
    },
    hints=["Count the candidate thresholds that each of the two columns offers to a group of 20."],
)

explain_overfitting = Written(
    "explain_overfitting",
    "Answer the manager",
    2,
    rubric=[
        "1 point: the score was measured on the rows that the tree was grown on, which a deep tree "
        "can memorise with tiny leaves, so it says little about new applicants.",
        "1 point: proposes to compare the trees on held-out rows that neither was grown on.",
    ],
)
