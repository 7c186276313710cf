"""Writing `validate.py`, a short script that recomputes the main score, and the files it reads."""

import json
import re
import sys
import sysconfig
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simlib.advisor.table_validation import Validation
from simlib.core.kind import Kind
from simlib.errors import blaming
from simlib.learners.estimator import Estimator

SCRIPT, ROWS, FOLDS, MODEL = FILES = "validate.py", "rows.parquet", "folds.txt", "model.pkl"


class Script(NamedTuple):
    own: Validation
    name: str  # of the metric

    def write(self, folder: Path) -> str:
        """Write the script and its files into a folder, and return the script's text."""
        table, splits = self.own.table, self.own.held.splits
        table.frame.to_parquet(folder / ROWS)
        with (folder / FOLDS).open("wb") as file:
            for split in range(splits.total):
                letters = np.full(len(table.rows), b"-")
                letters[splits.train(split, len(letters))], letters[splits.test(split)] = b"T", b"v"
                file.write(letters.tobytes() + b"\n")
        saved: dict[str, Any] = {}
        start = ["here = Path(__file__).parent", f'table = pd.read_parquet(here / "{ROWS}")']
        body = self._body(saved)
        if saved:
            (folder / MODEL).write_bytes(_pickled(saved))
            start.append(f'{", ".join(saved)} = pickle.loads((here / "{MODEL}").read_bytes())')
        imports = ["import pickle"] * bool(saved) + ["from pathlib import Path", ""]
        text = "\n".join([*imports, "import pandas as pd", "import simlib", "", *start, *body])
        (folder / SCRIPT).write_text(text, encoding="utf-8")
        return text

    def in_memory(self) -> str:
        saved: dict[str, Any] = {}
        body, start = self._body(saved), ["import simlib", "", "# table = advice.table"]
        if saved:
            load = f"{', '.join(saved)} = pickle.loads({_pickled(saved)!r})"
            start = ["import pickle", *start, load]
        return "\n".join([*start, *body])

    def _body(self, saved: dict[str, Any]) -> list[str]:
        own, table, code = self.own, self.own.table, partial(_code, saved)
        others = table.frame.columns.drop(list(map(str, table.features))).tolist()
        y = f"table[{code(str(table.target))}]"
        y += '.astype("category")' if table.class_names and own.metrics[0].tasks[1:] else ""
        lines = [f"X, y = table.drop(columns={code(others)}), {y}"]
        if not all(isinstance(name, str) for name in table.features):
            lines.append(f"X.columns = {code(table.features)}")
        models = [f"    {code(name)}: {code(each)}," for name, each in own.learners.items()]
        options = [code(own.rule)]
        options += [] if table.time is None else [f"time=table[{code(str(table.time))}]"]
        options += [f"seed={own.seed}", f'task="{own.held.data.shape.task}"']
        call = ["X, y, models", code(own.metrics[0]), f"scheme=folds, seed={own.seed}"]
        call += [] if table.group is None else [f"groups=table[{code(str(table.group))}]"]
        ends = f"{100 * own.level:g}% interval {{found.lower:.6g}} to {{found.upper:.6g}}"
        return [
            *lines,
            "",
            "models = {",
            *models,
            "}",
            f"folds = simlib.splitter({', '.join(options)})",
            f"found = simlib.compare({', '.join(call)}, level={own.level})",
            "",
            f"name, estimate = {code(self.name)}, found.estimate",
            f'print(f"{{name}}: {{estimate:.6g}} ({ends})")',
            "",
        ]


def _code(saved: dict[str, Any], value: Any) -> str:
    """Return the value as Python code. An object with no literal gets a name in `saved`."""
    code = partial(_code, saved)
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, Estimator):
        value = value.template
    elif isinstance(value, Kind) and not value.is_plug_in():
        usual = {name: repr(each.default) for name, each in type(value).model_fields.items()}
        settings = {name: e for name, e in value if repr(e) != usual.get(name, repr(e))}
        value = {"kind": value.kind, **settings} if settings else value.kind
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{code(key)}: {code(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(code, value))}]"
    if value is None or (isinstance(value, int | float) and np.isfinite(value)):
        return repr(value)
    name = "model" if hasattr(value, "predict") else "step" if hasattr(value, "fit") else "setting"
    name += str(len(saved) + 1) if name in saved else ""
    saved[name] = value
    return name


def _pickled(saved: dict[str, Any]) -> bytes:
    """Pickle the objects with the user's own modules inside, so that they load from any folder."""
    import cloudpickle  # type: ignore[import-untyped]

    objects, modules = tuple(saved.values()), _own_modules()
    for each in modules:
        cloudpickle.register_pickle_by_value(each)
    try:
        with blaming(f"the model cannot be saved for {SCRIPT}"):
            return bytes(cloudpickle.dumps(objects if objects[1:] else objects[0]))
    finally:
        for each in modules:
            cloudpickle.unregister_pickle_by_value(each)


def _own_modules() -> list[Any]:
    """The imported modules that are neither in the standard library nor installed packages."""
    library = sysconfig.get_path("stdlib")
    return [
        module
        for name, module in list(sys.modules.items())
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
        and name == getattr(module, "__name__", None)
        and name.partition(".")[0] != "simlib"
        and not file.startswith(library)
        and not re.search(r"[/\\](site|dist)-packages[/\\]", file)
    ]
