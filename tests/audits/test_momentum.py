"""What lesson 1 says and does not stop to prove."""

from dataclasses import replace

import pytest
import torch
from lesson_settings import calls_in

from utils.optim import bowl, descend, rules
from utils.optim.photograph import SIDE, edges, error, photo, restore
from utils.optim.schedules import linear_decay
from utils.optim.tasks import digits, fit
from utils.optim.tuned import TUNED


def test_the_step_that_is_worked_by_hand():
    path = descend(bowl, rules.momentum, lr=0.6, gamma=0.5, steps=2)
    assert path.diff(dim=0).flatten().tolist() == pytest.approx([0.6, 4.8, 0.83, -4.32], abs=0.005)


def test_the_photographs_condition_number_is_about_3800():
    def curvature(waves):
        wave = torch.sin(waves * torch.pi * torch.arange(1, SIDE + 1).double() / (SIDE + 1))
        direction = wave.outer(wave)
        ratios = edges.gradient(photo + direction, 0) / direction
        assert ratios.std() < 1e-6  # so it is an eigenvector
        return ratios.mean()

    assert curvature(SIDE) / curvature(1) == pytest.approx(3800, abs=50)


def test_gradient_descent_needs_over_2000_steps_to_catch_up():
    reached = error(restore(edges, rules.momentum, **TUNED["edges"]["momentum"])[-1])
    for lr in (0.24, 0.249, 0.2499, 0.25):
        run = restore(replace(edges, steps=2000), rules.gradient_descent, lr=lr)
        assert error(run[-1]) > reached


def test_on_the_digits_both_are_tuned_and_no_seed_undoes_the_gap():
    images, plan = digits("cpu"), {"epochs": 10, "batch_size": 32, "schedule": linear_decay}

    def ends(rule, settings, seeds):
        runs = (fit(images, getattr(rules, rule), seed=s, **plan, **settings) for s in seeds)
        return torch.stack([run.losses[-1] for run in runs])

    fresh = {}
    for (_, rule), settings in calls_in("01", "fit"):
        trials = (settings | {"lr": factor * settings["lr"]} for factor in (1, 0.5, 0.7, 1.4, 2))
        chosen, *others = (ends(rule, trial, range(7)).median() for trial in trials)
        assert chosen < 1.1 * min(others)  # seeds differ by more than a tenth
        fresh[rule] = ends(rule, settings, range(7, 13))
    assert fresh["momentum"].max() < fresh["gradient_descent"].min() / 2
    assert fresh["momentum"].median() < fresh["gradient_descent"].median() / 3
