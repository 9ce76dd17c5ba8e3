"""What lesson 2 says and does not stop to prove."""

from dataclasses import replace
from itertools import product
from statistics import median

import pytest
import torch
from lesson_settings import calls_in

from utils.lessons.adagrad.articles import a_or_an, learn
from utils.optim import bowl, descend, rules
from utils.optim.photograph import error, light, photo, restore, shadow
from utils.optim.tuned import TUNED

GRIDS = {
    "gradient_descent": {"lr": [120, 140, 160, 180, 200]},
    "momentum": {"lr": [45, 100, 140, 180, 220, 260], "gamma": [0.7, 0.8, 0.9, 0.95]},
    "adagrad": {"lr": [0.7, 1, 1.4, 2.3, 3.3, 5, 10], "eps": [1e-16, 1e-6, 1e-5, 1e-4]},
}


def test_the_steps_that_are_worked_by_hand():
    path = descend(bowl, rules.adagrad, lr=1.5, steps=2)
    moves = path.diff(dim=0)
    rates = -moves / bowl.gradient(path[:-1])
    assert moves.flatten().tolist() == pytest.approx([1.5, 1.5, 0.86, 0.36], abs=0.005)
    assert rates.flatten().tolist() == pytest.approx([1.5, 0.19, 1.23, 0.18], abs=0.005)


def test_a_small_rate_stalls_halfway():
    assert descend(bowl, rules.adagrad, lr=0.4)[-1, 0] == pytest.approx(-2.5, abs=0.25)


def test_the_shadow_changes_nothing_unless_the_default_epsilon_drowns_the_accumulator():
    settings = TUNED["shadow"]["AdaGrad"]
    run = restore(shadow, rules.adagrad, **settings)
    in_full_light = replace(shadow, gradient=lambda x, t: x - photo)
    assert error(restore(in_full_light, rules.adagrad, **settings) - run + photo).max() < 0.001
    accumulators = (light**2 * (run[:-1] - photo)).square().sum(0)
    assert 5e-10 < accumulators[:, -1].median() < 2e-9
    assert error(restore(shadow, rules.adagrad, lr=settings["lr"])[-1]) > 0.01


def test_no_rate_saves_adagrad_on_the_turned_bowl():
    turned = bowl.turned(45)
    ends = [descend(turned, rules.adagrad, lr=10 ** (n / 10))[-1] for n in range(-10, 31)]
    plain = descend(turned, rules.gradient_descent, lr=0.45)[-1]
    assert turned(torch.stack(ends)).min() > turned(plain)


def errors(task, rule, settings, seeds):
    return [task.error(learn(task, getattr(rules, rule), seed=s, **settings)[-1]) for s in seeds]


def tuned(task, rule):
    """By the worse of two seeds, since a rate at the limit diverges on some."""
    trials = [dict(zip(GRIDS[rule], v, strict=True)) for v in product(*GRIDS[rule].values())]
    return min(trials, key=lambda settings: max(errors(task, rule, settings, range(2))))


def test_on_the_words_all_are_tuned_and_no_seed_undoes_the_gaps():
    task, fresh = a_or_an("cpu"), {}
    for (_, rule), settings in calls_in("02", "learn"):
        fresh[rule] = errors(task, rule, settings, range(2, 7))
        assert median(fresh[rule]) < 1.1 * median(
            errors(task, rule, tuned(task, rule), range(2, 7))
        )
    assert 3 * max(fresh["adagrad"]) < min(fresh["momentum"])
    assert 3 * max(fresh["momentum"]) < min(fresh["gradient_descent"])


def test_with_varied_goals_adagrad_wants_a_larger_epsilon_and_halves_momentums_error():
    task = a_or_an("cpu")
    distances = 2 * torch.rand(len(task.counts), generator=torch.Generator().manual_seed(0))
    task = replace(task, targets=task.targets * distances[task.words])
    best = {rule: tuned(task, rule) for rule in ("adagrad", "momentum")}
    ours, heavy = (errors(task, rule, best[rule], range(2, 7)) for rule in best)
    assert best["adagrad"]["eps"] == 1e-5 and max(ours) < min(heavy)
    assert 0.4 < median(ours) / median(heavy) < 0.65
