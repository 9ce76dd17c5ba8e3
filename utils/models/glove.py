"""GloVe: dot products fitted to the logarithms of co-occurrence counts."""

from torch import Tensor


def glove_weight(x: Tensor, x_max: float = 10.0, power: float = 0.75) -> Tensor:
    """h(x) for each count. It rises from h(0) = 0 to h(x_max) = 1, and stays there."""
    return ((x / x_max) ** power).clamp(max=1)


def cell_loss(v_i: Tensor, u_j: Tensor, b_i: Tensor, c_j: Tensor, x: Tensor, h: Tensor) -> Tensor:
    """The loss of each of n cells. v_i and u_j have n rows, and the others hold n numbers."""
    error = (u_j * v_i).sum(-1) + b_i + c_j - x.log()
    return h * error**2


def glove_loss(
    v: Tensor, u: Tensor, b: Tensor, c: Tensor, i: Tensor, j: Tensor, x: Tensor
) -> Tensor:
    """The mean loss of the cells (i, j), whose counts x are above 0."""
    return cell_loss(v[i], u[j], b[i], c[j], x, glove_weight(x)).mean()
