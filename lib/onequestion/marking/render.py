"""Verdicts and hints as HTML that suits a light or a dark page."""

import html
import re

from onequestion.marking.verdict import INDENT, State, Verdict

COLOURS = {
    State.NOT_ATTEMPTED: "#8a8a8a",
    State.UNFINISHED: "#8a8a8a",
    State.RIGHT: "#009e73",
    State.NEARLY_RIGHT: "#e69f00",
    State.NOT_YET: "#d55e00",
}
HINT_COLOUR = "#56b4e9"
CODE = (
    "margin:0.4em 0 0;padding:0.4em 0.6em;background-color:#8881;color:inherit;line-height:1.5;"
    "white-space:pre-wrap;word-break:normal"
)
LINE = "display:block;padding-left:5ch;text-indent:-5ch"  # what wraps hangs inside its line
NOTE = "display:inline-block;text-indent:0"  # what a step did wraps as a whole
MARKED = "background-color:#e69f0055;color:inherit;border-bottom:2px solid #e69f00;padding:0"
CARETS = re.compile(r" *(\^+)")


def reason_html(text: str) -> str:
    """Escaped paragraphs. Indented lines are code, and fold away if a heading leads them."""
    return "".join(map(_paragraph, text.split("\n\n")))


def _paragraph(text: str) -> str:
    heading, _, rest = text.partition("\n")
    if _is_code(text):
        return _code(text)
    if _is_code(rest):
        return _details(_inline(heading.removesuffix(":")), _code(rest))
    return f'<p style="margin:0.4em 0 0">{_inline(text)}</p>'


def _is_code(text: str) -> bool:
    return all(line.startswith(INDENT) for line in text.split("\n"))


def _inline(text: str) -> str:
    return re.sub(r"`([^`\n]*)`", r"<code>\1</code>", html.escape(text)).replace("\n", "<br>")


def _code(text: str) -> str:
    """A row of carets marks the part of the line above it."""
    lines, shown = [line.removeprefix(INDENT) for line in text.split("\n")], []
    for line, below in zip(lines, [*lines[1:], ""]):
        if carets := CARETS.fullmatch(below):
            start, end = carets.span(1)
            before, part, after = map(html.escape, (line[:start], line[start:end], line[end:]))
            shown.append(f'{before}<mark style="{MARKED}">{part}</mark>{after}')
        elif not CARETS.fullmatch(line):
            code, arrow, note = map(html.escape, line.partition("→ "))
            shown.append(code + f'<em style="{NOTE}">{arrow}{note}</em>' * bool(arrow))
    rows = "".join(f'<span style="{LINE}">{line}\n</span>' for line in shown)
    return f'<pre style="{CODE}">{rows}</pre>'


def folded(summary: str, inner: str) -> str:
    """Some HTML that opens when its summary, which is plain text, is clicked."""
    return _details(html.escape(summary), inner)


def _details(summary: str, inner: str) -> str:
    return (
        '<details style="margin:0.4em 0 0"><summary style="cursor:pointer;display:list-item">'
        f"{summary}</summary>{inner}</details>"
    )


def box(heading: str, aside: str, text: str, colour: str, extra: str = "") -> str:
    # A see-through tint and the page's own text colour stay legible in any theme.
    return (
        f'<div role="status" class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid '
        f"{colour};background-color:{colour}1a;padding:0.6em 0.9em;max-width:52em;"
        f'overflow-wrap:anywhere"><strong>{html.escape(heading)}</strong> '
        f'<span style="opacity:0.8;margin-left:0.4em">{html.escape(aside)}</span>'
        f"{reason_html(text)}{extra}</div>"
    )


def headline(verdict: Verdict) -> str:
    return f"{verdict.state.capitalize()}."


def verdict_html(verdict: Verdict, points: float | None = None, extra: str = "") -> str:
    """The verdict in its box, which ends with any `extra` HTML, such as a `folded` hint."""
    earned = ""
    if points and verdict.state is not State.UNFINISHED:
        earned = f"{verdict.score * points:g} of {points:g} point{'s' * (points != 1)}"
    return box(headline(verdict), earned, verdict.reason, COLOURS[verdict.state], extra)
