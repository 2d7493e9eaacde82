"""A name for each competitor: its label, and whatever sets it apart from the others."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from lpmodels.studies.runs import as_json
from lpmodels.studies.schema import Solver


@dataclass(frozen=True, kw_only=True)
class Competitor:
    """A run's way of solving. Runs of one ``case`` have the same data, sample, seed and fold."""

    grid: int
    label: str | None
    model: str
    parameters: dict[str, Any]
    solver: Solver
    pricing: str
    case: str

    @property
    def family(self) -> Any:
        """A labelled grid stands alone. Unlabelled ones of one model are named together."""
        return self.grid if self.label else self.model

    def traits(self) -> dict[str, str]:
        solver = self.solver.label or " ".join([self.solver.name, *spelled(self.solver.options)])
        return {
            "model": self.model,
            **dict(zip(map(repr, self.parameters), spelled(self.parameters), strict=True)),
            "solver": solver,
            "pricing": self.pricing and f"pricing={self.pricing}",
        }


def method_names(competitors: list[Competitor]) -> list[str]:
    traits = [competitor.traits() for competitor in competitors]
    families: dict[Any, dict[str, dict[str, str]]] = defaultdict(dict)
    for competitor, own in zip(competitors, traits, strict=True):
        families[competitor.family][as_json(own)] = own
    varying = {family: _varying(list(members.values())) for family, members in families.items()}
    names = []
    for competitor, own in zip(competitors, traits, strict=True):
        shown = varying[competitor.family] | (set() if competitor.label else {"model"})
        if not competitor.label and competitor.solver.name != "auto":
            shown |= {"solver"}
        if competitor.model == "file":  # which says nothing of the method
            shown = (shown | (set() if competitor.label else {"solver"})) - {"model"}
        parts = [competitor.label, *(text for key, text in own.items() if key in shown)]
        names.append(" ".join(filter(None, parts)))
    return _told_apart(names, competitors)


def spelled(values: dict[str, Any]) -> list[str]:
    return [f"{key}={'none' if value is None else value}" for key, value in values.items()]


def _varying(members: list[dict[str, str]]) -> set[str]:
    keys = {key for member in members for key in member}
    return {key for key in keys if len({member.get(key) for member in members}) > 1}


def _told_apart(names: list[str], competitors: list[Competitor]) -> list[str]:
    """Number the competitors that would meet on one case under one name."""
    ways = [
        as_json([c.model, c.parameters, c.solver.name, c.solver.options, c.pricing])
        for c in competitors
    ]
    met: dict[tuple[str, str], set[str]] = defaultdict(set)
    order: dict[str, dict[str, int]] = defaultdict(dict)
    for name, way, competitor in zip(names, ways, competitors, strict=True):
        met[name, competitor.case].add(way)
        order[name].setdefault(way, len(order[name]) + 1)
    clashing = {name for (name, _), found in met.items() if len(found) > 1}
    return [
        f"{name} ({order[name][way]})" if name in clashing else name
        for name, way in zip(names, ways, strict=True)
    ]
