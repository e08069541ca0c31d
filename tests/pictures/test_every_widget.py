"""What holds for every widget in `widgets.__all__`, wherever its controls are taken."""

import copy
import inspect
import io
import itertools
import random

import ipywidgets
import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image

from onequestion import widgets
from onequestion.plots.style import PIECE, SCALE, YOURS

SLIDERS = (ipywidgets.IntSlider, ipywidgets.SelectionSlider)


def operate(control, number):
    if isinstance(control, ipywidgets.Button):
        for handler in control._click_handlers.callbacks:  # `click` would swallow an error
            handler(control)
    elif isinstance(control, ipywidgets.Checkbox):
        control.value = not control.value
    elif isinstance(control, ipywidgets.IntSlider):
        values = range(control.min, control.max + 1, control.step)
        control.value = values[number % len(values)]
    else:
        control.index = number % len(control.options)


def walk(picture, seed, moves):
    """Use controls at random, favouring their ends, where the faults are."""
    chance = random.Random(seed)
    for move in range(moves):
        usable = [control for control in picture.controls.values() if not control.disabled]
        operate(chance.choice(usable), chance.choice([0, -1, *chance.sample(range(1000), 2)]))
        yield move


def on_screen(picture):
    return np.asarray(Image.open(io.BytesIO(picture._image.value)).convert("RGB"))


@pytest.fixture(scope="module", params=widgets.__all__)
def picture(request):
    """A widget. If it takes a student's functions, theirs go off the scale at either end."""
    widget, signs = getattr(widgets, request.param), itertools.cycle([1, -1, -1])

    def wild(*arguments):
        return (40, 99 * next(signs)) if request.param == "threshold_hunt" else 99 * next(signs)

    return widget(*[wild] * len(inspect.signature(widget).parameters))


def test_a_slider_changes_the_picture_and_its_words(picture):
    control = next(each for each in picture.controls.values() if isinstance(each, SLIDERS))
    seen = []
    for number in (1, 2):
        operate(control, number)
        seen.append((picture.png, picture.description))
    assert seen[0][0] != seen[1][0] and seen[0][1] != seen[1][1]


def test_after_any_moves_the_screen_shows_what_a_fresh_drawing_would(picture):
    for move in walk(picture, seed=0, moves=60):
        assert picture.description.startswith(picture.paint())
        if move % 12 == 11:
            fresh = copy.copy(picture)
            fresh._draw_background()
            assert picture._image.value == fresh._draw_frame()[0]


def test_words_keep_clear_of_each_other_of_arrowheads_and_of_every_edge(picture):
    renderer, words, arrows = picture._canvas.get_renderer(), [], []

    def note_word(pen, left, bottom, stamp):
        up, across = np.nonzero(stamp[..., 3])
        words.append(
            (left + across.min(), bottom + up.min(), left + across.max(), bottom + up.max())
        )

    def note_arrows(pen, shape, size, places, transform, fill):
        if fill and to_hex(fill).upper() == YOURS:
            around = size.transform([(-0.5, -0.5), (0.5, 0.5)])
            arrows.extend((spot + around).ravel() for spot in transform.transform(places.vertices))

    edges = np.array([0, *picture.folds, picture.width]) * SCALE
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(renderer, "draw_image", note_word)
        patch.setattr(renderer, "draw_markers", note_arrows)
        for _ in walk(picture, seed=1, moves=50):
            for left, bottom, right, top in words:
                assert not any((left < edges) & (edges <= right)), picture.description
                assert 0 <= bottom < top < SCALE * picture.height
            for a, b in [*itertools.combinations(words, 2), *itertools.product(words, arrows)]:
                assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1], picture.description
            words.clear()
            arrows.clear()


def test_the_pieces_fit_a_narrow_window_and_no_fold_runs_through_anything(picture):
    assert max(np.diff([0, *picture.folds, picture.width])) <= PIECE
    picture._redraw()
    assert (on_screen(picture)[:, [SCALE * fold for fold in picture.folds]] == 255).all()


def test_an_error_is_shown_and_the_next_move_still_draws(monkeypatch):
    basket = widgets.basket()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(basket, "paint", lambda: 1 / 0)
        basket.controls["Apples"].value = 1
    assert "could not be updated (ZeroDivisionError" in basket.view.children[-1].value
    basket.controls["Apples"].value = 2
    assert "2 apples" in basket.description
