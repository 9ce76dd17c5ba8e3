"""Each trouble is cured by its own rule and by no earlier one, however that is tuned."""

from functools import cache
from itertools import product

import pytest
import torch
from lesson_settings import calls_in

from utils.optim import photograph, rules
from utils.optim.photograph import dusk, edges, edges_in_shadow, error, photo, restore, shadow
from utils.optim.tuned import TUNED

RATES = [10 ** (n / 4) for n in range(-12, 9)]
MEMORIES = [0, 0.5, 0.8, 0.9, 0.95, 0.99, 0.999]
RULES = {  # in the course's order, each with its grid
    "gradient descent": {"lr": [10 ** (n / 16) for n in range(-48, 49)]},
    "momentum": {"lr": RATES, "gamma": MEMORIES},
    "AdaGrad": {"lr": RATES, "eps": [1e-16, 1e-8, 1e-4, 1]},
    "RMSProp": {"lr": RATES[:-4], "gamma": MEMORIES, "eps": [1e-16, 1e-4]},
    "AdaDelta": {"rho": MEMORIES, "eps": [10.0**-n for n in range(14)]},
    "Adam": {"lr": RATES[4:-4], "betas": [*product(MEMORIES[:-2], MEMORIES[1:])], "eps": [1e-12]},
}
CURES = {edges: "momentum", shadow: "AdaGrad", dusk: "RMSProp", edges_in_shadow: "Adam"}


def function_name(rule):
    return rule.lower().replace(" ", "_")


def final_error(trouble, rule, settings):
    end = restore(trouble, getattr(rules, function_name(rule)), **settings)[-1]
    return error(end).nan_to_num(torch.inf).item()


def tuned_error(trouble, rule):
    return final_error(trouble, rule, TUNED[trouble.name][rule])


@cache
def best_on_the_grid(trouble, rule):
    grid = RULES[rule]
    trials = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    return min(final_error(trouble, rule, settings) for settings in trials)


def rules_before(rule):
    return list(RULES)[: list(RULES).index(rule)]


@pytest.mark.parametrize(("trouble", "cure"), CURES.items(), ids=list(CURES.values()))
def test_a_trouble_is_cured_by_its_rule_and_by_no_earlier_one(trouble, cure):
    assert tuned_error(trouble, cure) < 0.03
    for rule in rules_before(cure):
        assert min(best_on_the_grid(trouble, rule), tuned_error(trouble, rule)) > 0.1, rule


@pytest.mark.parametrize(
    ("trouble", "rule"),
    [
        pytest.param(
            trouble,
            rule,
            id=f"{trouble.name}-{rule}",
            marks=[] if rule in rules_before(cure) else [pytest.mark.slow_audit],
        )
        for (trouble, cure), rule in product(CURES.items(), RULES)
    ],
)
def test_no_setting_on_the_grid_is_visibly_better_than_the_tuned_one(trouble, rule):
    assert tuned_error(trouble, rule) < best_on_the_grid(trouble, rule) + 0.005


@pytest.mark.parametrize("lesson", ["01", "02", "03", "04", "05"])
def test_runs_that_are_labelled_by_their_rule_alone_use_its_tuned_settings(lesson):
    for rule in RULES:
        label = f'"{rule}": restore('
        for (name, function), settings in calls_in(lesson, "restore", in_cells_with=label):
            if function == function_name(rule) and settings:
                assert settings == TUNED[getattr(photograph, name).name][rule]


@pytest.mark.parametrize("trouble", [edges, edges_in_shadow], ids=lambda trouble: trouble.name)
def test_the_gradient_is_that_of_the_squared_errors_of_the_differences(trouble):
    x = torch.rand(photo.shape, dtype=photo.dtype, generator=torch.Generator().manual_seed(0))
    weights = photograph.light**2 if trouble is edges_in_shadow else torch.ones(len(photo))
    errors = torch.nn.functional.pad(x.requires_grad_() - photo, (1, 1, 1, 1))
    loss = (weights * errors.diff(dim=0)[:, 1:-1] ** 2).sum()
    loss += (weights * errors.diff(dim=1)[1:-1, :-1] ** 2).sum()
    loss += (weights[-1] * errors[:, -2] ** 2).sum()
    torch.testing.assert_close(trouble.gradient(x, 0), torch.autograd.grad(loss / 2, x)[0])
