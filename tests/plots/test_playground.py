from functools import partial

import numpy as np
import pytest
import torch

from utils.errors import CourseError
from utils.lessons.adam.playground import STEPS, playground, plot_playground
from utils.optim import bowl
from utils.optim.rules import adadelta, adam, gradient_descent, momentum

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

START = {"surface": "bowl", "lr": 0.1, "x1": -5, "x2": -2, "noise": 0, "step": 7}


def drawn(rule, **changes):
    picture = plot_playground({"mine": rule}, rule="mine", **START | changes)
    picture.png()
    return picture


def tips(picture):
    """Where each arrow of the right panel ends, by the name in its legend."""
    ax = picture.axes[1]
    lines = {line.get_gid(): line.get_xydata()[-1] for line in ax.lines}
    finite = {name: tip for name, tip in lines.items() if np.isfinite(tip).all()}
    np.testing.assert_array_equal([head.xy for head in ax.texts], list(finite.values()))
    return finite


def test_the_arrows_are_the_gradient_and_averages_that_torchs_adam_holds():
    x = bowl.start.clone().requires_grad_()
    optimizer = torch.optim.Adam([x], lr=0.1)
    for _ in range(7):
        optimizer.zero_grad()
        bowl(x).backward()
        optimizer.step()
    picture, state = drawn(adam), optimizer.state[x]
    np.testing.assert_allclose(tips(picture)["g"], x.grad)
    np.testing.assert_allclose(tips(picture)["v"], state["exp_avg"])
    np.testing.assert_allclose(tips(picture)["√s"], state["exp_avg_sq"].sqrt())
    np.testing.assert_allclose(picture.axes[0].lines[-1].get_xydata()[0], x.detach())


def test_the_gradient_arrow_includes_the_noise_that_the_rule_saw():
    seen = []

    def spy(x, g, state):
        seen.append(g)
        return x

    np.testing.assert_array_equal(tips(drawn(spy, noise=1))["g"], seen[6])
    assert not torch.equal(seen[6], bowl.gradient(bowl.start))


def one_s_for_all(x, g, state, **settings):
    state.s = float(g @ g)
    state.v = [g, "not an arrow"]
    return x - settings["lr"] * g


def negative_s(x, g, state, *, lr):
    state.s = state.s - g * g
    return x - lr * g


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        (lambda x, g, state, *, lr: x - lr * g.sign(), {"g"}),
        (partial(momentum, gamma=0.9), {"g", "v"}),
        (adadelta, {"g", "√s"}),
        (one_s_for_all, {"g", "√s"}),
        (negative_s, {"g"}),
    ],
)
def test_a_rule_gets_arrows_for_what_it_keeps(rule, names):
    assert set(tips(drawn(rule))) == names


@pytest.mark.parametrize("step", [1, 30, STEPS])
@pytest.mark.parametrize("surface", ["bowl", "Rosenbrock's valley"])
def test_a_run_that_diverges_is_drawn_and_says_so(surface, step):
    assert "diverges" in drawn(gradient_descent, surface=surface, lr=10, step=step).get_suptitle()


def test_a_wrong_rule_that_climbs_is_drawn_until_it_leaves_the_map():
    picture = drawn(lambda x, g, state, *, lr: adam(x, -g, state, lr=lr))
    assert "leaves the map" in picture.get_suptitle()
    assert picture.axes[0].lines[-1].get_xydata()[0, 0] < -5.5
    assert "leaves the map" not in drawn(adam).get_suptitle()


def test_a_start_at_the_minimum_is_drawn():
    assert "from 0 to 0" in drawn(adam, x1=0, x2=0).get_suptitle()


def test_the_title_says_when_the_learning_rate_does_nothing():
    assert "no η" in drawn(adadelta).get_suptitle()


@pytest.mark.parametrize("form", [torch.Tensor.numpy, torch.Tensor.tolist, torch.Tensor.float])
def test_a_rule_may_return_its_numbers_in_any_form_that_a_check_accepts(form):
    converted = drawn(lambda x, g, state, lr: form(x - lr * g))
    np.testing.assert_allclose(tips(converted)["g"], tips(drawn(gradient_descent))["g"], 1e-5)


def test_a_missing_setting_is_named():
    with pytest.raises(CourseError, match=r"gamma.*partial"):
        drawn(momentum)


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        (lambda x, g, state: None, "Is a `return` missing"),
        (lambda x, g, state: ..., "must return the next x"),
        (lambda x, g, state: (x, state), "must return the next x"),
        (lambda x, g, state: x.sum(), "must return the next x"),
        (lambda x, g, state: x.nrom(), "AttributeError"),
    ],
)
def test_a_slip_in_a_rule_is_one_plain_line(rule, says):
    figure = playground({"Adam": adam, "mine": rule})
    figure.controls["rule"].value = "mine"
    assert figure.message.value.startswith("mine: ") and says in figure.message.value
    with pytest.raises(CourseError, match=says) as refusal:
        playground({"mine": rule})
    assert "\n" not in str(refusal.value)


def test_every_control_changes_the_picture():
    figure = playground({"Adam": adam, "gradient descent": gradient_descent})
    changes = START | {"rule": "gradient descent", "x1": 1, "x2": 1, "noise": 0.5}
    assert changes.keys() == figure.controls.keys()
    for name, value in changes.items():
        before = bytes(figure.image.value)
        figure.controls[name].value = value
        assert bytes(figure.image.value) != before and not figure.message.value, name
