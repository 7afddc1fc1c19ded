"""Notice an ODE solver that was left at a loose tolerance.

Its error is smooth in the parameters, so no test of the model's values can reveal it.
"""

import ast

LOOSE = (
    "The model calls solve_ivp at its default tolerance of 0.1%, which can bias precise results "
    "with no other sign."
)
TIGHTEN = "Give it rtol=1e-8 and a small atol."


def has_loose_solver(source: ast.AST | None) -> bool:
    """Say whether a function's own source calls ``solve_ivp`` with no ``rtol``."""
    calls = [node for node in ast.walk(source) if isinstance(node, ast.Call)] if source else []
    return any(
        ast.unparse(call.func).endswith("solve_ivp")
        and not {"rtol", None} & {keyword.arg for keyword in call.keywords}  # None is **options.
        for call in calls
    )
