"""Fail if modules import each other in a circle. Imports for types, and in functions, count."""

import sys

import grimp


def circles(package: str) -> list[list[str]]:
    """A shortest circle through each import that is in one, as the modules along it."""
    graph = grimp.build_graph(package, cache_dir=None)
    found = {}
    for module in sorted(graph.modules):
        imported = graph.find_modules_directly_imported_by(module) - {module}
        for other in sorted(imported & graph.find_downstream_modules(module)):
            way_back = graph.find_shortest_chain(other, module)
            found[frozenset(way_back)] = [module, *way_back]
    return list(found.values())


if __name__ == "__main__":
    if lines := [" -> ".join(circle) for circle in circles("lpmodels")]:
        sys.exit("\n".join(["These modules import each other in a circle:", *lines]))
