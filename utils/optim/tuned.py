"""Each rule's best settings for each of the photograph's troubles. The tests repeat the search.

Where a rule has a learning rate, ε seldom matters while it is tiny. With a large one, AdaGrad and
RMSProp would merely turn into gradient descent, and Adam into momentum.
"""

from typing import Any

TUNED: dict[str, dict[str, dict[str, Any]]] = {
    "edges": {
        "gradient descent": {"lr": 0.24},
        "momentum": {"lr": 0.48, "gamma": 0.92},
        "AdaGrad": {"lr": 3, "eps": 1e-16},
        "RMSProp": {"lr": 0.2, "gamma": 0.999, "eps": 1e-4},
        "AdaDelta": {"rho": 0.97, "eps": 2e-5},
        "Adam": {"lr": 0.2, "betas": (0.9, 0.8), "eps": 1e-12},
    },
    "shadow": {
        "gradient descent": {"lr": 1.9},
        "momentum": {"lr": 3.7, "gamma": 0.93},
        "AdaGrad": {"lr": 0.3, "eps": 1e-16},
        "RMSProp": {"lr": 0.03, "gamma": 0.99, "eps": 1e-16},
        "AdaDelta": {"rho": 0.99, "eps": 0.1},
        "Adam": {"lr": 0.08, "betas": (0.6, 0.999), "eps": 1e-12},
    },
    "dusk": {
        "gradient descent": {"lr": 0.02},
        "momentum": {"lr": 0.01, "gamma": 0.5},
        "AdaGrad": {"lr": 0.7, "eps": 1e-16},
        "RMSProp": {"lr": 0.06, "gamma": 0.9, "eps": 1e-16},
        "AdaDelta": {"rho": 0.1, "eps": 1e-7},
        "Adam": {"lr": 0.1, "betas": (0.5, 0.9), "eps": 1e-12},
    },
    "edges in shadow": {
        "gradient descent": {"lr": 0.28},
        "momentum": {"lr": 0.55, "gamma": 0.98},
        "AdaGrad": {"lr": 3, "eps": 1e-16},
        "RMSProp": {"lr": 0.1, "gamma": 0.999, "eps": 1e-16},
        "AdaDelta": {"rho": 0.99, "eps": 1e-6},
        "Adam": {"lr": 0.1, "betas": (0.9, 0.9), "eps": 1e-12},
    },
}
