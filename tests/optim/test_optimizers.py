import copy
import io
import pickle
import warnings
from contextlib import nullcontext

import pytest
import torch
from torch import optim
from torch.optim import lr_scheduler

from utils.errors import CourseError, CourseWarning
from utils.optim import (
    AdaDelta,
    AdaGrad,
    Adam,
    AdamW,
    Bowl,
    Momentum,
    Muon,
    Nesterov,
    RMSProp,
    RuleOptimizer,
    bowl,
    descend,
    descend_with,
)
from utils.optim import rules as r
from utils.optim.quadratic_theory import convergence_rate

RELEASED = [Momentum, AdaGrad, RMSProp, AdaDelta, Adam]
OURS = [*RELEASED, Nesterov, AdamW, Muon]
each_optimizer = pytest.mark.parametrize("kind", OURS)


@pytest.mark.parametrize(
    ("rule", "kind", "settings", "end"),
    [
        (r.gradient_descent, optim.SGD, {"lr": 0.4}, (-0.943467, -0.000073)),
        (r.gradient_descent, optim.SGD, {"lr": 0.6}, (-0.387814, -1673.365109)),
        (r.momentum, Momentum, {"lr": 0.4, "gamma": 0.5}, (-0.062843, 0.001202)),
        (r.momentum, Momentum, {"lr": 0.6, "gamma": 0.5}, (0.007188, 0.002553)),
        (r.adagrad, AdaGrad, {"lr": 0.4}, (-2.382563, -0.158591)),
        (r.adagrad, AdaGrad, {"lr": 2}, (-0.002295, 0)),
        (r.rmsprop, RMSProp, {"lr": 0.4}, (-0.010599, 0)),
        (r.adadelta, AdaDelta, {}, (-4.782488, -1.787589)),
        (r.adam, Adam, {"lr": 0.4}, (0.996033, -0.212751)),
    ],
)
def test_end_points_on_the_bowl(rule, kind, settings, end):
    assert descend(bowl, rule, **settings)[-1].tolist() == pytest.approx(end, abs=2e-6)
    assert descend_with(bowl, kind, **settings)[-1].tolist() == pytest.approx(end, abs=2e-6)


def network(seed=0, device="cpu", dtype=torch.float64):
    torch.manual_seed(seed)
    model = torch.nn.Sequential(torch.nn.Linear(5, 7), torch.nn.Tanh(), torch.nn.Linear(7, 2))
    return model.to(device, dtype)


def matrices(model):
    return [model[0].weight, model[2].weight]


def optimizer_for(model, kind):
    return kind(matrices(model) if kind is Muon else model.parameters())


def take_steps(model, optimizer, seeds, scheduler=None):
    weight = model[0].weight
    for seed in seeds:
        data = torch.randn(16, 7, generator=torch.Generator().manual_seed(seed)).to(weight)
        optimizer.zero_grad()
        (model(data[:, :5]) - data[:, 5:]).square().mean().backward()
        optimizer.step()
        if scheduler:
            scheduler.step()
    return torch.nn.utils.parameters_to_vector(model.parameters()).detach()


TWINS = {
    "momentum": (lambda p: Momentum(p, 0.05, 0.8), lambda p: optim.SGD(p, 0.05, momentum=0.8)),
    "adagrad": (
        lambda p: AdaGrad(p, 0.1, 1e-3),
        lambda p: optim.Adagrad(p, 0.1, eps=0, initial_accumulator_value=1e-3),
    ),
    "rmsprop": (lambda p: RMSProp(p, 0.01, 0.8, 0), lambda p: optim.RMSprop(p, 0.01, 0.8, 0)),
    "adadelta": (lambda p: AdaDelta(p, 0.8, 1e-4), lambda p: optim.Adadelta(p, 1, 0.8, 1e-4)),
    "adam": (
        lambda p: Adam(p, 0.02, (0.8, 0.95), 1e-4),
        lambda p: optim.Adam(p, 0.02, (0.8, 0.95), 1e-4),
    ),
    "nesterov": (
        lambda p: Nesterov(p, 0.05, 0.8),
        lambda p: optim.SGD(p, 0.05, momentum=0.8, nesterov=True),
    ),
    "adamw": (
        lambda p: AdamW(p, 0.02, (0.8, 0.95), 1e-4, 0.3),
        lambda p: optim.AdamW(p, 0.02, (0.8, 0.95), 1e-4, 0.3),
    ),
    "adamw's defaults": (AdamW, optim.AdamW),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", TWINS)
def test_agrees_with_torch_on_random_problems(name, seed):
    ends = []
    for make in TWINS[name]:
        model = network(seed)
        ends.append(take_steps(model, make(model.parameters()), range(seed, seed + 40)))
    torch.testing.assert_close(*ends, rtol=0, atol=1e-10)


@pytest.mark.parametrize("name", [name for name in TWINS if name != "momentum"])
def test_agrees_with_torch_with_groups_and_a_schedule(name):
    ends = []
    for make in TWINS[name]:
        model = network()
        groups = [{"params": model[0].parameters(), "lr": 0.003}, {"params": model[2].parameters()}]
        optimizer = make(groups)
        ends.append(take_steps(model, optimizer, range(20), lr_scheduler.StepLR(optimizer, 5, 0.5)))
    torch.testing.assert_close(*ends, rtol=0, atol=1e-10)


@pytest.mark.parametrize("name", TWINS)
def test_complex_parameters_follow_their_real_and_imaginary_parts(name):
    z = torch.tensor([1 + 2j, -3j + 0.5], dtype=torch.complex128, requires_grad=True)
    parts = torch.view_as_real(z).detach().clone().requires_grad_()
    for x in (z, parts):
        optimizer = TWINS[name][0]([x])
        for _ in range(3):
            optimizer.zero_grad()
            x.abs().square().sum().backward()
            optimizer.step()
    torch.testing.assert_close(torch.view_as_real(z), parts)


def test_one_cycle_steers_gamma():
    x = torch.zeros(1, dtype=torch.float64, requires_grad=True)
    optimizer = Momentum([x], lr=0.1, gamma=0)
    schedule = lr_scheduler.OneCycleLR(optimizer, max_lr=0.1, total_steps=10)
    velocity = position = 0
    for _ in range(9):
        group = optimizer.param_groups[0]
        velocity = group["momentum"] * velocity + group["lr"]
        position -= velocity
        x.grad = torch.ones_like(x)
        optimizer.step()
        schedule.step()
    assert x.item() == pytest.approx(position)


@pytest.mark.parametrize("dtype", [torch.float64, torch.float16, torch.bfloat16])
@each_optimizer
def test_a_saved_state_resumes_exactly(kind, dtype):
    model = network(dtype=dtype)
    optimizer = optimizer_for(model, kind)
    take_steps(model, optimizer, range(5))
    file = io.BytesIO()
    torch.save(optimizer.state_dict(), file)
    twin = copy.deepcopy(model)
    resumed = optimizer_for(twin, kind)
    resumed.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    pickled = pickle.loads(pickle.dumps((model, optimizer)))
    expected = take_steps(model, optimizer, range(5, 10))
    assert torch.equal(take_steps(twin, resumed, range(5, 10)), expected)
    assert torch.equal(take_steps(*pickled, range(5, 10)), expected)


@each_optimizer
def test_a_closure_runs_and_a_parameter_without_gradient_stays(kind):
    used, unused = (torch.ones(1, 2, requires_grad=True) for _ in range(2))
    optimizer = kind([used, unused])

    def closure():
        loss = used.square().sum()
        loss.backward()
        return loss

    assert optimizer.step(closure) == 2
    assert (used < 1).all() and (unused == 1).all() and unused not in optimizer.state


@each_optimizer
def test_sparse_gradients_act_like_dense_ones(kind):
    tables = [torch.nn.Embedding(4, 2, sparse=s, _weight=torch.ones(4, 2)) for s in (True, False)]
    for table in tables:
        table(torch.tensor([1, 1, 3])).sum().backward()
        kind(table.parameters()).step()
    assert torch.equal(tables[0].weight, tables[1].weight) and tables[0].weight[1, 0] < 1


@each_optimizer
def test_state_lives_on_the_parameters_device(kind):
    model = network(device="meta")
    optimizer = optimizer_for(model, kind)
    take_steps(model, optimizer, range(2))
    remembered = [value for state in optimizer.state.values() for value in state.values()]
    assert {value.device.type for value in remembered if torch.is_tensor(value)} == {"meta"}


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@each_optimizer
def test_a_gpu_gives_the_cpus_result(kind):
    models = network(), network(device="cuda")
    ends = [take_steps(model, optimizer_for(model, kind), range(10)).cpu() for model in models]
    torch.testing.assert_close(*ends)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (Momentum, "lr", -0.1),
        (Momentum, "lr", "0.1"),
        (Momentum, "gamma", 1),
        (AdaGrad, "lr", float("nan")),
        (AdaGrad, "eps", -1e-6),
        (RMSProp, "gamma", -0.1),
        (RMSProp, "lr", float("inf")),
        (AdaDelta, "rho", 1.5),
        (AdaDelta, "eps", 0),
        (Adam, "betas", (0.9, 1)),
        (Adam, "betas", 0.9),
        (Nesterov, "gamma", 1),
        (AdamW, "weight_decay", -0.1),
        (AdamW, "betas", (1, 0.9)),
        (Muon, "lr", -1),
        (Muon, "gamma", 1),
        (Muon, "weight_decay", float("nan")),
    ],
)
def test_a_hyperparameter_out_of_range_is_named(kind, name, value):
    x = torch.zeros(1, 1, requires_grad=True)
    with pytest.raises(CourseError, match=name):
        kind([x], **{name: value})
    with pytest.raises(CourseError, match=name):
        kind([{"params": [x], name: value}])


def test_a_turned_bowls_gradient_agrees_with_autograd():
    turned = bowl.turned(45)
    x = turned.start.clone().requires_grad_()
    turned(x).backward()
    torch.testing.assert_close(turned.gradient(turned.start), x.grad)
    torch.testing.assert_close(turned(turned.start), bowl(bowl.start))


@pytest.mark.parametrize(("step", "gamma"), [(0.08, 0), (0.05, 0.3), (1, 0.8), (3.1, 0.5)])
def test_the_predicted_convergence_rate_is_the_measured_one(step, gamma):
    line = Bowl.with_curvatures([1], start=[1])
    path = descend(line, r.momentum, lr=step, gamma=gamma, steps=400).abs()
    measured = (path[380:400].max() / path[80:100].max()) ** (1 / 300)
    assert measured.item() == pytest.approx(convergence_rate(step, gamma), rel=0.005)


@pytest.mark.parametrize("kind", OURS)
def test_a_compiled_step_gives_the_same_numbers(kind):
    ends = []
    for wrap in (torch.compile, lambda step: step):
        torch.compiler.reset()  # after too many recompilations torch would stop compiling
        model = network()
        optimizer = optimizer_for(model, kind)
        optimizer.step = wrap(optimizer.step)
        ends.append(take_steps(model, optimizer, range(12)))
    assert torch.equal(*ends)


@pytest.mark.parametrize("option", [{"weight_decay": 0.1}, {"maximize": True, "weight_decay": 1}])
@pytest.mark.parametrize("name", TWINS)
def test_weight_decay_and_maximize_act_as_in_torch(name, option):
    ends = []
    for make in TWINS[name]:
        model = network()
        ends.append(take_steps(model, make([{"params": model.parameters(), **option}]), range(9)))
    torch.testing.assert_close(*ends, rtol=0, atol=1e-10)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (Momentum, "nesterov", True),
        (Adam, "amsgrad", True),
        (Adam, "momentum", 0.5),
        (RMSProp, "alpha", 0.5),
        (Nesterov, "nesterov", False),
        (AdamW, "decoupled_weight_decay", False),
        (Muon, "ns_steps", 3),
        (Muon, "adjust_lr_fn", "match_rms_adamw"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(kind, name, value):
    with pytest.raises(CourseError, match=f"no option {name}"):
        kind([{"params": matrices(network()), name: value}])


@pytest.mark.parametrize("saver", [*OURS, *(theirs for _, theirs in TWINS.values())])
@each_optimizer
def test_only_its_own_kind_of_checkpoint_is_taken(kind, saver):
    model = network()
    take_steps(model, optimizer := saver([{"params": matrices(model), "weight_decay": 0.1}]), [0])
    with nullcontext() if saver is kind else pytest.raises(CourseError):
        kind(matrices(model)).load_state_dict(optimizer.state_dict())


@pytest.mark.parametrize("kind", RELEASED)
def test_a_checkpoint_without_a_mark_still_loads(kind):
    model = network()
    take_steps(model, optimizer := kind(model.parameters()), range(2))
    resumed = kind(model.parameters())
    resumed.load_state_dict(optim.Optimizer.state_dict(optimizer))  # as release 0.1.0 saved it
    torch.testing.assert_close(resumed.state_dict()["state"], optimizer.state_dict()["state"])


@pytest.mark.parametrize("name", ["rmsprop", "nesterov", "adamw"])
def test_one_cycle_steers_it_as_it_does_torchs(name):
    ends = []
    for make in TWINS[name]:
        model = network()
        optimizer = make(model.parameters())
        schedule = lr_scheduler.OneCycleLR(optimizer, max_lr=0.01, total_steps=21)
        ends.append(take_steps(model, optimizer, range(20), schedule))
    torch.testing.assert_close(*ends, rtol=0, atol=1e-10)


def test_a_name_that_is_read_but_never_written_is_reported():
    def run(problem, rule):
        return descend_with(problem, RuleOptimizer, rule=rule)

    def with_typo(x, g, state):
        state.v = 0.5 * state.vv + 0.1 * g
        return x - state.v

    def in_place(x, g, state):
        return x - state.v.mul_(0.5).add_(0.1 * g)

    with pytest.warns(CourseWarning, match=r"state\.vv"):
        run(bowl, with_typo)
    with warnings.catch_warnings(action="error"):
        assert torch.equal(run(bowl, in_place), descend(bowl, r.momentum, lr=0.1, gamma=0.5))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
@pytest.mark.parametrize("size", [0, 1e-4, 6e4])
@each_optimizer
def test_low_precision_follows_float64_at_any_size_of_gradient(kind, size, dtype):
    g = (size * torch.tensor([[1, -0.5, 0], [0.25, 1, 0]])).to(dtype)
    ends = []
    for precision in (dtype, torch.float64):
        x = torch.zeros(2, 3, dtype=precision)
        optimizer = kind([x])
        for _ in range(3):
            x.grad = g.to(precision)
            optimizer.step()
        ends.append(x.double())
    torch.testing.assert_close(*ends, rtol=0.02, atol=1e-7)
    assert (ends[0][:, 2] == 0).all()


@pytest.mark.parametrize("kind", [AdamW, Muon])
def test_with_a_zero_gradient_only_the_decay_acts(kind):
    x = torch.ones(3, 2, dtype=torch.float64)
    x.grad = torch.zeros_like(x)
    kind([x], lr=0.1, weight_decay=0.5).step()
    torch.testing.assert_close(x, torch.full_like(x, 0.95))


def test_nesterov_is_momentum_with_the_gradient_taken_after_coasting():
    x, v, looked_at = bowl.start, 0, []
    for _ in range(21):
        looked_at.append(x - 0.8 * v)
        v = 0.8 * v + 0.2 * bowl.gradient(looked_at[-1])
        x = x - v
    torch.testing.assert_close(descend(bowl, r.nesterov, lr=0.2, gamma=0.8), torch.stack(looked_at))


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (6, 1), (8, 8), (5, 20), (20, 5)])
@pytest.mark.parametrize("size", [1e-4, 1, 1e6])
def test_muons_step_is_the_svds_within_the_iterations_band(shape, size):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape, dtype=torch.float64), full_matrices=False)
    x = torch.zeros(shape, dtype=torch.float64)
    x.grad = left * (size * torch.logspace(0, -2.5, min(shape), dtype=torch.float64)) @ right
    Muon([x], lr=1).step()
    step = -x / max(1, shape[0] / shape[1]) ** 0.5
    stretches = (left.T @ step @ right.T).diagonal()
    torch.testing.assert_close(step, left * stretches.clamp(0.68, 1.21) @ right)


@pytest.mark.skipif(not hasattr(optim, "Muon"), reason="this release of torch has no Muon")
@pytest.mark.parametrize("shape", [(16, 16), (6, 24), (24, 6)])
@pytest.mark.parametrize("scheduled", [False, True])
@pytest.mark.parametrize("options", [{}, {"lr": 0.05, "weight_decay": 0.5, "momentum": 0.6}])
def test_muon_agrees_with_torchs_within_bfloat16(shape, scheduled, options):
    moves = []
    for kind in (Muon, optim.Muon):
        torch.manual_seed(0)
        start, *gradients = torch.randn(13, *shape)
        x = start.clone()
        optimizer = kind([{"params": [x], **options}])
        schedule = scheduled and lr_scheduler.OneCycleLR(optimizer, max_lr=0.1, total_steps=13)
        for x.grad in gradients:
            optimizer.step()
            if schedule:
                schedule.step()
        moves.append(x - start)
    assert torch.dist(*moves) < 0.02 * moves[1].norm()


@pytest.mark.parametrize(
    "x",
    [
        torch.ones(()),
        torch.ones(3),
        torch.ones(2, 3, 3, 3),
        torch.ones(3, 0),
        torch.ones(2, 2, dtype=torch.complex64),
        torch.ones(2, 2, dtype=torch.int64),
    ],
)
def test_muon_refuses_all_but_real_matrices_and_names_the_remedy(x):
    with pytest.raises(CourseError, match=r"only real matrices.*AdamW"):
        Muon(iter([torch.ones(2, 2), x]))
    optimizer = Muon([torch.ones(2, 2)])
    with pytest.raises(CourseError, match="only real matrices"):
        optimizer.add_param_group({"params": x})
    assert len(optimizer.param_groups) == 1


@pytest.mark.parametrize("kind", [Adam, optim.Adam])
@pytest.mark.parametrize(("dtype", "limit"), [(torch.bfloat16, 0.5), (torch.float16, 4)])
def test_a_step_of_a_thousandth_is_lost_above_the_documented_weight(kind, dtype, limit):
    start = torch.tensor([limit, 1.02 * limit, 10 * limit], dtype=dtype)
    x = start.clone()
    optimizer, x.grad = kind([x]), torch.ones_like(x)
    for _ in range(20):
        optimizer.step()
    assert (x != start).tolist() == [True, False, False]
