"""What lesson 3 says and does not stop to prove."""

from itertools import product
from statistics import median

import pytest
from lesson_settings import calls_in

from utils.lessons.rmsprop.exercises import EXERCISES
from utils.optim import bowl, descend, rules
from utils.optim.photograph import dusk, restore
from utils.optim.schedules import linear_decay
from utils.optim.tasks import digits, fit
from utils.optim.tuned import TUNED

AT_DUSK = TUNED["dusk"]


def test_the_head_start_and_the_forgetting_both_help_on_the_bowl():
    path = descend(bowl, rules.rmsprop, lr=0.4, gamma=0.9)
    assert path[1, 0] - path[0, 0] == pytest.approx(1.26, abs=0.005)
    head_start, neither = (descend(bowl, rules.adagrad, lr=lr)[-1] for lr in (0.4 / 0.1**0.5, 0.4))
    assert 10 * bowl(path[-1]) < bowl(head_start) < bowl(neither) / 10


def test_at_dusk_gradient_descent_ends_like_momentum():
    plain = restore(dusk, rules.gradient_descent, **AT_DUSK["gradient descent"])[-1]
    assert (plain - restore(dusk, rules.momentum, **AT_DUSK["momentum"])[-1]).abs().max() < 0.01


def test_the_steps_that_a_spike_takes_to_fade():
    steps = EXERCISES["spike-recovery"].right
    assert round(steps(1000, 0.9), -1) == 110 and 900 < steps(1000, 0.99) < 1000


def runs(rule, settings, seeds):
    schedule = linear_decay if rule == "rmsprop" else None
    plan = {"epochs": 30, "batch_size": 64, "eps": 1e-16, "schedule": schedule} | settings
    return [fit(digits("cpu"), getattr(rules, rule), seed=seed, **plan) for seed in seeds]


def ends(runs):
    return [run.losses[-1].item() for run in runs]


def chosen():
    return {rule: settings for (_, rule), settings in calls_in("03", "fit")}


def test_on_the_digits_no_seed_undoes_the_gap_and_both_read_97_to_98_percent():
    fresh = {rule: runs(rule, settings, range(3, 9)) for rule, settings in chosen().items()}
    assert max(ends(fresh["rmsprop"])) < min(ends(fresh["adagrad"])) / 30
    for trained in fresh.values():
        assert round(median(run.accuracy for run in trained), 2) in (0.97, 0.98)


@pytest.mark.slow_audit
def test_on_the_digits_both_are_tuned_and_no_epsilon_or_schedule_helps_adagrad():
    others = {"rmsprop": [{}], "adagrad": [{}, {"eps": 1e-6}, {"schedule": linear_decay}]}
    for rule, settings in chosen().items():
        best = median(ends(runs(rule, settings, range(3))))
        for factor, change in product([0.5, 0.7, 1.4, 2], others[rule]):
            trial = settings | {"lr": factor * settings["lr"]} | change
            assert best < 1.1 * median(ends(runs(rule, trial, range(3)))), trial
