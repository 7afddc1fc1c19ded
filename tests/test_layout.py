import ast
import re
import subprocess
import sys

from tools.project import ROOT

# A module may import from its own layer and from those before it.
LAYERS = [
    "diagnostics",
    "tables",
    "sampling",
    "plotting",
    "fitting",
    "loading",
    "course",
    "__init__",
    "__main__",
]


def test_import_is_light_and_the_style_loads_without_warnings():
    code = """
import sys, bayeskit
heavy = {"jax", "matplotlib", "scipy.stats", "scipy.special", "emcee", "IPython"} & set(sys.modules)
assert not heavy, heavy
bayeskit.use_style()
"""
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_the_engine_is_entered_by_one_door_and_knows_nothing_of_verdicts():
    for path in (ROOT / "bayeskit/fitting").rglob("*.py"):
        imported = set(re.findall(r"from bayeskit\.fitting\.([\w.]+)", path.read_text("utf-8")))
        if path.parent.name == "engine":
            assert {x.split(".")[0] for x in imported} <= {
                "engine",
                "likelihood",
                "prior",
                "priors",
            }
        else:
            assert not [x for x in imported if x.startswith("engine.")], path


def test_imports_run_one_way():
    def layer(name):
        return LAYERS.index(name) if name in LAYERS else -1

    for path in (ROOT / "bayeskit").rglob("*.py"):
        own = layer(path.relative_to(ROOT / "bayeskit").parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                package, inner, *_ = [*node.module.split("."), node.names[0].name]
                assert package not in {"tools", "tests", "benchmarks"}, path
                assert package != "bayeskit" or layer(inner) <= own, (path, node.module)
