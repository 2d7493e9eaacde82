import hashlib
import io
import json
from urllib.error import URLError

import pandas as pd
import pytest


class Response(io.BytesIO):
    def info(self):
        return {}


class StandIn:
    """Answers scikit-learn's OpenML requests from memory, in OpenML's JSON and ARFF formats."""

    def __init__(self):
        self.pages, self.requests = {}, []

    def __call__(self, request):
        self.requests.append(request.selector)
        if request.selector not in self.pages:
            raise URLError("the stand-in has no such page")
        return Response(self.pages[request.selector].encode())

    def publish(self, data_id, frame, *, target=None, nominal=(), ignored=()):
        target = target or frame.columns[-1]
        frame = frame.astype(dict.fromkeys(nominal, str))
        lines, features = ["@relation data"], []
        for index, (name, column) in enumerate(frame.items()):
            numeric = pd.api.types.is_numeric_dtype(column)
            levels = "{" + ",".join(f"'{level}'" for level in column.dropna().unique()) + "}"
            lines.append(f"@attribute '{name}' {'numeric' if numeric else levels}")
            features.append(
                {
                    "index": str(index),
                    "name": name,
                    "data_type": "numeric" if numeric else "nominal",
                    "is_target": json.dumps(name == target),
                    "is_ignore": json.dumps(name in ignored),
                    "is_row_identifier": "false",
                    "number_of_missing_values": str(column.isna().sum()),
                }
            )
        arff = "\n".join([*lines, "@data", frame.to_csv(header=False, index=False, na_rep="?")])
        description = {
            "id": data_id,
            "name": "data",
            "status": "active",
            "format": "ARFF",
            "description": "",
            "file_id": data_id,  # older versions of scikit-learn make the address from it
            "url": f"https://stand-in.invalid/data/v1/download/{data_id}",
            "md5_checksum": hashlib.md5(arff.encode()).hexdigest(),
        }
        qualities = [{"name": "NumberOfInstances", "value": str(len(frame))}]
        api = {
            f"{data_id}": {"data_set_description": description},
            f"features/{data_id}": {"data_features": {"feature": features}},
            f"qualities/{data_id}": {"data_qualities": {"quality": qualities}},
        }
        self.pages |= {f"/api/v1/json/data/{path}": json.dumps(page) for path, page in api.items()}
        self.pages[f"/data/v1/download/{data_id}"] = arff


@pytest.fixture(autouse=True)
def openml(monkeypatch, tmp_path):
    """Every test here runs against the stand-in, with an empty cache and no data folder."""
    stand_in = StandIn()
    monkeypatch.setattr("sklearn.datasets._openml.urlopen", stand_in)
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path / "cache"))
    monkeypatch.delenv("LPMODELS_DATA", raising=False)
    return stand_in
