"""`checkpoints_of_0_2_0.pt` was saved by release 0.2.0, after three steps like `step` below."""

from pathlib import Path

import pytest
import torch
from torch.testing import assert_close

from utils import optim
from utils.errors import CourseError
from utils.optim import Adam, RuleOptimizer

RELEASED = torch.load(Path(__file__).with_name("checkpoints_of_0_2_0.pt"), weights_only=True)
each_released = pytest.mark.parametrize(("kind", "dtype"), RELEASED)


def step(optimizer):
    for group in optimizer.param_groups:
        for x in group["params"]:
            x.grad = x + 0.5
    optimizer.step()
    return optimizer


def ones(**shapes):
    return [(name, torch.ones(shape)) for name, shape in shapes.items()]


def by_rows(x, g, state):
    state.s = g.square().sum(1, keepdim=True)
    return x - g / state.s.sqrt()


@each_released
def test_a_released_checkpoint_resumes_as_its_release_went_on(kind, dtype):
    saved = RELEASED[kind, dtype]
    weights = {name: x.clone() for name, x in saved["weights"].items()}
    optimizer = getattr(optim, kind)(weights.items())
    optimizer.load_state_dict(saved["checkpoint"])
    assert_close(optimizer.state_dict()["state"], saved["checkpoint"]["state"], rtol=0, atol=0)
    step(optimizer)
    assert_close(weights, saved["one step on"])


@each_released
@pytest.mark.parametrize(
    ("shapes", "cause"),
    [
        ({"a": (2, 3), "b": (2, 3), "c": (4, 3)}, r"shape \[1, 3\].*\[4, 3\]"),
        ({"a": (3, 2), "b": (2, 3), "c": (1, 3)}, r"shape \[2, 3\].*\[3, 2\]"),
        ({"b": (2, 3), "a": (2, 3), "c": (1, 3)}, "name 'a'.*'b'"),
        ({"b": (2, 3), "z": (2, 3), "c": (1, 3)}, "name 'a'.*'b'"),
        ({"a": (2, 3), "b": (2, 3)}, r"group sizes \[3\].*\[2\]"),
    ],
)
def test_a_checkpoint_for_other_parameters_is_refused_and_changes_nothing(
    kind, dtype, shapes, cause
):
    saved, make = RELEASED[kind, dtype], getattr(optim, kind)
    optimizer = make(ones(**shapes))
    before = optimizer.state_dict()
    for checkpoint in (saved["checkpoint"], make(saved["weights"].items()).state_dict()):
        with pytest.raises(CourseError, match=cause):
            optimizer.load_state_dict(checkpoint)
    assert optimizer.state_dict() == before


@pytest.mark.parametrize("theirs", ["Adam", "SparseAdam", "AdamW", "NAdam", "RAdam"])
def test_a_checkpoint_of_torchs_is_refused(theirs):
    saver = getattr(torch.optim, theirs)([x := torch.ones(2)])
    x.grad = x.to_sparse() if theirs == "SparseAdam" else x.clone()
    with torch.sparse.check_sparse_tensor_invariants():
        saver.step()
    with pytest.raises(CourseError, match="another optimizer's"):
        Adam([x]).load_state_dict(saver.state_dict())


def test_names_swapped_between_groups_are_refused():
    first, second = ({"params": ones(**{name: 2})} for name in "ab")
    checkpoint = step(Adam([dict(first), dict(second)])).state_dict()
    with pytest.raises(CourseError, match="name 'a'"):
        Adam([second, first]).load_state_dict(checkpoint)


@pytest.mark.parametrize("wrapper", ["module.", "_orig_mod.", "module._orig_mod.", "task.net."])
def test_a_wrapper_round_the_model_does_not_hide_another_order(wrapper):
    checkpoint = step(Adam(ones(a=2, b=2))).state_dict()
    with pytest.raises(CourseError, match="name 'a'"):
        Adam(ones(**{f"{wrapper}{name}": 2 for name in "ba"})).load_state_dict(checkpoint)


@pytest.mark.parametrize("names", [None, ["module.a", "module.b"], ["net.a", "net.b"], "cd"])
def test_names_that_say_nothing_of_the_order_are_no_obstacle(names):
    saver, weights = step(Adam(ones(a=2, b=3))), [torch.ones(2), torch.ones(3)]
    optimizer = Adam(zip(names, weights, strict=True) if names else weights)
    optimizer.load_state_dict(saver.state_dict())
    assert_close(optimizer.state_dict()["state"], saver.state_dict()["state"])


def test_a_rule_of_ones_own_may_remember_other_shapes_and_is_still_checked():
    checkpoint = step(RuleOptimizer(ones(a=(2, 3)), by_rows)).state_dict()
    with pytest.raises(CourseError, match="shape"):
        RuleOptimizer(ones(a=(2, 5)), by_rows).load_state_dict(checkpoint)
    del checkpoint["param_groups"][0]["shapes"]  # as release 0.2.0 saved it
    optimizer = RuleOptimizer(ones(a=(2, 3)), by_rows)
    optimizer.load_state_dict(checkpoint)
    assert_close(optimizer.state_dict()["state"], checkpoint["state"])


def test_complex_parameters_resume():
    saver, optimizer = (Adam([torch.ones(3, dtype=torch.complex64)]) for _ in range(2))
    optimizer.load_state_dict(step(saver).state_dict())
    assert_close(optimizer.state_dict()["state"], saver.state_dict()["state"])
