"""Stiff problems in SciPy: `continuous.py robertson` or `continuous.py ladder STAGES`.

Prints the seconds of the fastest `solve_ivp` method, its name, and one value at the end: y2 of Robertson's problem
at 1e11, or the voltage of the ladder's tenth stage at 1000. Each method gets the Jacobian in the form that suits it.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp
from scipy.sparse import diags_array

Vector = NDArray[np.float64]
Solvers = dict[str, Callable[[], Any]]

# Graphwright's defaults.
RELATIVE = 1e-9
ABSOLUTE = 1e-18
ROUNDS = 3

solve: Callable[..., Any] = partial(solve_ivp, rtol=RELATIVE, atol=ABSOLUTE)


def robertson() -> Solvers:
    def rates(_: float, y: Vector) -> list[float]:
        a, b, c = y.tolist()
        net, fast = 0.04 * a - 1e4 * b * c, 3e7 * b * b
        return [-net, net - fast, fast]

    def jacobian(_: float, y: Vector) -> Vector:
        _, b, c = y.tolist()
        return np.array([[-0.04, 1e4 * c, 1e4 * b], [0.04, -1e4 * c - 6e7 * b, -1e4 * b], [0.0, 6e7 * b, 0.0]])

    problem = partial(solve, rates, (0, 1e11), [1.0, 0.0, 0.0], jac=jacobian)
    return {method: partial(problem, method=method) for method in ("LSODA", "BDF", "Radau")}


def ladder(stages: int) -> Solvers:
    bands = np.array([[1.0] * stages, [-2.0] * (stages - 1) + [-1.0], [1.0] * stages])
    matrix = diags_array([bands[0, 1:], bands[1], bands[2, 1:]], offsets=[1, 0, -1]).tocsc()

    def rates(_: float, u: Vector) -> Vector:
        change = -2.0 * u
        change[1:] += u[:-1]
        change[:-1] += u[1:]
        change[0] += 1.0
        change[-1] += u[-1]
        return change

    problem = partial(solve, rates, (0, 1000), np.zeros(stages), t_eval=[1000])
    return {
        "LSODA": partial(problem, method="LSODA", jac=lambda _, __: bands, lband=1, uband=1),
        "BDF": partial(problem, method="BDF", jac=matrix),
        "Radau": partial(problem, method="Radau", jac=matrix),
        "RK45": partial(problem, method="RK45"),
        "DOP853": partial(problem, method="DOP853"),
    }


def measure(method: str, solver: Callable[[], Any], index: int) -> tuple[float, str, float]:
    start = time.perf_counter()
    solution = solver()
    seconds = time.perf_counter() - start
    if not solution.success:
        sys.exit(f"{method}: {solution.message}")
    return seconds, method, float(solution.y[index, -1])


def main(solvers: Solvers, index: int) -> None:
    _, best, _ = min(measure(method, solver, index) for method, solver in solvers.items())
    seconds, _, value = min(measure(best, solvers[best], index) for _ in range(ROUNDS))
    print(f"seconds={seconds} method={best} value={value}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["robertson"]:
            main(robertson(), 1)
        case ["ladder", count]:
            main(ladder(int(count)), 9)
        case _:
            sys.exit(__doc__)
