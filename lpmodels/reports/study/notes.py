"""What a reader must be told to take a table rightly: what solved means, and what really ran."""

import pandas as pd

_PLAIN_SOLVE = "one direct solve"


def solved_meaning(runs: pd.DataFrame) -> str:
    """A study that sets no gap asks for a closed one."""
    gaps = " or ".join(f"{100 * gap:g}%" for gap in sorted(runs["gap"].fillna(0).unique()))
    meaning = f"the run's own bound is within a relative gap of {gaps}, up to rounding"
    if (runs["verdict"] != "").any():
        meaning += ", or it found the instance infeasible or unbounded and nothing says otherwise"
    return meaning


def differences(runs: pd.DataFrame) -> str:
    """Names the algorithms and the losses, where the methods of one problem differ in them."""
    # A run that failed, or that was stored without its hardware, did not record its algorithm.
    plain = (runs["algorithm"] == "") & (runs["hardware"] != "") & runs["objective"].notna()
    runs = runs.assign(algorithm=runs["algorithm"].mask(plain, _PLAIN_SOLVE))
    sentences = []
    for problem, own in runs.groupby("problem", sort=False):
        for trait in ("algorithm", "loss"):
            methods: dict[str, list[str]] = {}
            for method, used in own[own[trait] != ""].groupby("method", sort=False)[trait]:
                methods.setdefault(" or ".join(sorted(set(used))), []).append(method)
            if len(methods) > 1:
                uses = "; ".join(f"{used} ({', '.join(names)})" for used, names in methods.items())
                sentences.append(f"The {problem} methods differ in their {trait}: {uses}.")
    return " ".join(sentences)
