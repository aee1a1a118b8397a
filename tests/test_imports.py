"""The shape of the code: what may import what."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def imports_by_module():
    """Those inside functions too."""
    paths = [path for folder in ("core", "ui") for path in (ROOT / folder).rglob("*.py")]
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in paths}
    graph = {}
    for module, path in modules.items():
        graph[module] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                name = "." * node.level + (node.module or "")
                source = resolve_name(name, module.rpartition(".")[0])
                graph[module] |= {source, *(f"{source}.{alias.name}" for alias in node.names)}
            elif isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
    return graph


def test_there_is_no_circle_of_imports():
    graph = imports_by_module()
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("core.sample.prepare") < order.index("core.check")


def test_core_knows_nothing_of_the_front_ends():
    used = {
        name.partition(".")[0]
        for module, names in imports_by_module().items()
        if module.startswith("core.")
        for name in names
    }
    assert used.isdisjoint({"streamlit", "ui", "pages", "launcher"})
