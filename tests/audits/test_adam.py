"""What lesson 5 says and does not stop to prove."""

from dataclasses import replace
from functools import partial
from itertools import product

import pytest
import torch
from lesson_settings import calls_in

from utils.optim import Bowl, State, bowl, descend, rules
from utils.optim.photograph import dusk, edges, edges_in_shadow, error, restore, shadow
from utils.optim.rules import adadelta, adagrad, adam, gradient_descent, momentum, rmsprop
from utils.optim.schedules import linear_decay
from utils.optim.surfaces import SURFACES
from utils.optim.tasks import digits, fit
from utils.optim.tracing import trace
from utils.optim.tuned import TUNED

valley = Bowl.with_curvatures([0.02, 4], start=[-5, -1]).turned(30)


def distances_left(rule, **settings):
    """In the two valleys. A column of learning rates gives a row for each."""
    scales = torch.tensor([[1], [0.001]], dtype=torch.float64)
    state = State(x := valley.start.repeat(2, 1))
    for _ in range(100):
        x = rule(x, scales * valley.gradient(x), state, **settings)
    return x.norm(dim=-1).nan_to_num(torch.inf)


def test_only_adam_arrives_in_both_valleys_however_the_others_are_tuned():
    rates = torch.logspace(-3, 1.5, 46, dtype=torch.float64)[:, None, None]
    shown = {rule: settings for (rule,), settings in calls_in("05", "in_both")}
    assert distances_left(adam, **shown.pop("adam")).max() < 0.1
    assert distances_left(momentum, **shown["momentum"])[0] < 0.1
    for name, settings in shown.items():
        rule = getattr(rules, name)
        trials = (settings | {"lr": rates, "gamma": g} for g in (0.5, 0.8, 0.9, 0.95, 0.99, 0.999))
        best = min(distances_left(rule, **trial).amax(-1).min() for trial in trials)
        # RMSProp's bouncing is chaotic, so its end differs a little from one CPU to another.
        assert 0.8 < best > 0.8 * distances_left(rule, **settings).max()


def test_the_correction_that_is_worked_by_hand_and_what_it_saves():
    x = torch.zeros(1, dtype=torch.float64)
    state, means, uncorrected = State(x), [], []
    for _ in range(50):
        assert -adam(x, x + 2, state, lr=1).item() == pytest.approx(1)
        means.append(state.v.item())
        uncorrected.append(state.v / state.s.sqrt())
    assert means[:2] == pytest.approx([0.2, 0.38]) and 6 < max(uncorrected) < 7


def test_the_photograph_needs_the_smoothing_and_a_short_memory_keeps_the_steps_long():
    tuned = TUNED["edges in shadow"]["Adam"]
    for lr, beta2 in product([0.01, 0.03, 0.1, 0.3], [0.9, 0.999]):
        unsmoothed = restore(edges_in_shadow, adam, **tuned | {"lr": lr, "betas": (0, beta2)})
        assert error(unsmoothed[-1]) > 0.15
    short, long = (
        restore(edges_in_shadow, adam, **tuned | {"betas": (0.9, b)}) for b in (0.9, 0.999)
    )
    assert torch.dist(short[80], short[60]) > 1.5 * torch.dist(long[80], long[60])
    assert error(short[-1]) < error(long[-1]) / 3


def test_what_the_grid_of_pictures_shows():
    errors = {
        name: [
            error(
                restore(t, getattr(rules, name.lower().replace(" ", "_")), **TUNED[t.name][name])[
                    -1
                ]
            )
            for t in (edges, shadow, dusk, edges_in_shadow)
        ]
        for name in TUNED["edges"]
    }
    assert [name for name, row in errors.items() if max(row) < 0.1] == ["Adam"]
    assert min(errors, key=lambda name: errors[name][0]) == "momentum"
    assert min(errors["AdaDelta"]) > 0.2


def final_losses(task, rule, seeds, **settings):
    plan = {"epochs": 10, "batch_size": 32, "schedule": linear_decay}
    return torch.stack([fit(task, rule, seed=s, **plan, **settings).losses[-1] for s in seeds])


def shaded_digits():
    images = digits("cpu")
    return replace(images, features=torch.logspace(0, -2, 8).repeat(8) * images.features)


def test_on_the_shaded_digits_both_are_tuned_and_no_seed_undoes_the_gap():
    ends, fresh = partial(final_losses, shaded_digits()), {}
    for (_, name), settings in calls_in("05", "fit"):
        rule = getattr(rules, name)
        trials = (settings | {"lr": factor * settings["lr"]} for factor in (1, 0.7, 1.4))
        chosen, *others = (ends(rule, range(3), **trial).median() for trial in trials)
        assert chosen < min(others)
        fresh[name] = ends(rule, range(3, 8), **settings)
    assert fresh["adam"].max() < fresh["momentum"].min() / 4
    assert ends(rmsprop, range(3, 8), lr=0.3).median() < 1.5 * fresh["adam"].median()


@pytest.mark.slow_audit
def test_no_other_gamma_rescues_momentum_and_on_evenly_lit_digits_it_keeps_up():
    shaded, images = shaded_digits(), digits("cpu")
    for gamma, lr in product([0.5, 0.8, 0.95, 0.98], [0.25, 0.5, 1, 2]):
        assert final_losses(shaded, momentum, range(3), lr=lr, gamma=gamma).median() > 0.15
    best = min(final_losses(images, adam, range(5), lr=lr).median() for lr in (0.04, 0.08, 0.16))
    assert final_losses(images, momentum, range(5), lr=0.5, gamma=0.9).median() < 2 * best


def run_on(surface, rule, x2=-2, lr=0.2, **options):
    settings = {} if rule is adadelta else {"lr": lr}
    return trace(SURFACES[surface], rule, (-5, x2), steps=200, **settings, **options)


def test_in_rosenbrocks_valley_adam_crawls_because_s_remembers_the_wall():
    run, forgetful = (run_on("Rosenbrock's valley", adam, betas=(0.9, b)) for b in (0.999, 0.9))
    assert (run.memories[-1]["s"].sqrt() > 20 * run.gradients[-1].abs()).all()
    assert forgetful.path[-1, 0] > run.path[-1, 0] + 2


def test_the_playgrounds_traps():
    assert run_on("plateau", gradient_descent).path[-1].norm() > 5
    assert all(run_on("plateau", rule).path[-1].norm() < 0.3 for rule in (rmsprop, adam))
    for rule in (gradient_descent, partial(momentum, gamma=0.9), adagrad, rmsprop, adadelta, adam):
        assert run_on("saddle", rule, x2=0).path[-1, 1] == 0
        assert run_on("saddle", rule, x2=0, noise=0.05).path[-1, 1].abs() > 0.5
    rates = [0.2, *torch.logspace(-0.3, 1, 14).tolist()]
    trapped, *bolder = (run_on("several minima", adam, lr=lr).path[-1].norm() for lr in rates)
    assert trapped > 2 and min(bolder) < 0.1 and max(bolder) > 2


def test_the_miscopied_step_works_from_one_side_only():
    def miscopied(x, g, state):
        return x + (x - adam(x, g, state, lr=0.1)) * g

    lucky, unlucky = (descend(replace(bowl, start=s * bowl.start), miscopied) for s in (1, -1))
    assert bowl(lucky[-1]) < bowl(bowl.start) / 2 and bowl(unlucky[-1]) > 10 * bowl(bowl.start)
