"""What lesson 4 says and does not stop to prove."""

from dataclasses import replace

import pytest
import torch
from lesson_settings import calls_in

from utils.optim import Bowl, State, bowl, descend
from utils.optim.photograph import Trouble, edges_in_shadow, error, photo, restore
from utils.optim.rules import adadelta, adagrad, rmsprop
from utils.optim.tasks import digits, fit
from utils.optim.tuned import TUNED

even_light = Trouble("even light", lambda x, t: x - photo, steps=500)


def test_the_steps_that_are_worked_by_hand():
    x = torch.zeros(1, dtype=torch.float64)
    state = State(x)
    for row in [(25, 0.2, 0.01), (43.8, 0.214, 0.019), (57.8, 0.224, 0.027)]:
        step = -adadelta(x, x + 10, state, rho=0.75, eps=0.01)
        assert (state.s, step, state.delta) == pytest.approx(row, rel=0.002, abs=0.0005)


def test_under_a_steady_gradient_the_length_grows_as_derived():
    x = torch.zeros(1, dtype=torch.float64)
    state = State(x)
    *_, last = (-adadelta(x, x + 5, state, rho=0.9, eps=1e-5) for _ in range(5000))
    assert last.item() == pytest.approx((0.1 * 1e-5 * 5000) ** 0.5, rel=0.02)


def error_counted_to(top, rule, steps=even_light.steps, **settings):
    def scaled(x, g, state):
        return rule(top * x, top * g, state, **settings) / top

    return error(restore(replace(even_light, steps=steps), scaled)[-1])


def test_the_photograph_clears_because_the_steps_grow_and_a_tuned_rival_is_faster():
    [lr] = [s["lr"] for (name, _), s in calls_in("04", "restore") if name == "even_light" and s]
    grown = error_counted_to(255, adadelta, eps=lr**2)
    assert error_counted_to(1, rmsprop, lr=lr) < 0.03
    assert error_counted_to(255, rmsprop, lr=lr, eps=lr**2) > 10 * grown  # AdaDelta without Δx
    assert error_counted_to(255, rmsprop, lr=5, steps=40) < grown


def test_no_epsilon_gives_the_friend_our_path():
    her_bowl = Bowl(bowl.hessian / 100**2, start=100 * bowl.start)
    assert bowl(descend(bowl, adadelta, eps=1e-3, steps=100)[-1]) < 0.001
    for power in range(-12, 7):
        assert her_bowl(descend(her_bowl, adadelta, eps=10.0**power, steps=100)[-1]) > 9


def test_on_the_digits_no_seed_undoes_the_gap_or_the_tie():
    images, plan = digits("cpu"), {"epochs": 10, "batch_size": 32}

    def scores(rule, **settings):
        return [fit(images, rule, seed=s, **plan, **settings).accuracy for s in range(1, 5)]

    assert min(scores(adadelta, eps=3e-4**2)) > max(scores(rmsprop, lr=3e-4)) + 0.05
    assert scores(adadelta, eps=3e-3**2) == pytest.approx(scores(rmsprop, lr=3e-3), abs=0.02)


def test_in_the_shadow_adadeltas_rate_is_about_one():
    run = restore(edges_in_shadow, adadelta, **TUNED["edges in shadow"]["AdaDelta"])
    rates = (run[-2] - run[-1]) / edges_in_shadow.gradient(run[-2], 0)
    assert rates[:, -24:].median() == pytest.approx(1, abs=0.01)


def test_rmsprop_does_about_as_well_as_adagrad_on_the_edges_in_shadow():
    tuned = TUNED["edges in shadow"]
    first = error(restore(edges_in_shadow, adagrad, **tuned["AdaGrad"])[-1])
    assert first < error(restore(edges_in_shadow, rmsprop, **tuned["RMSProp"])[-1]) < first + 0.01
