"""A kind is declared once: its settings, checks, label and documentation come from its class."""

from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, field_serializer

Task = Literal["regression", "classification"]
BOTH_TASKS: tuple[Task, ...] = ("regression", "classification")


class Kind(BaseModel):
    """Subclasses set `kind` and declare each setting as an annotated field."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
        arbitrary_types_allowed=True,
    )

    kind: ClassVar[str]
    nested: ClassVar[dict[str, str]] = {}  # settings that hold other entries, and their families

    @field_serializer("*", mode="wrap")
    def _nested_as_written(self, value: Any, plain: Any) -> Any:
        if isinstance(value, list) and value and isinstance(value[0], Kind):
            return [part.identity() for part in value]
        return value.identity() if isinstance(value, Kind) else plain(value)

    @classmethod
    def inner_sweeps(cls, settings: dict[str, Any]) -> list[tuple[str, str]]:
        """The (setting, key) pairs at which a list inside a mapping is a sweep."""
        return []

    def identity(self) -> dict[str, Any]:
        """What seeds and digests are made from. Spelling out a default does not change it."""
        return {"kind": self.kind, **self.model_dump(exclude_defaults=True)}

    def changed(self, **settings: Any) -> Self:
        """Built afresh, as a copy would carry what this one has cached."""
        return type(self)(
            **{name: getattr(self, name) for name in self.model_fields_set} | settings
        )

    def label(self) -> str:
        """The kind with the settings that were given, such as `kfold(folds=5)`."""
        return self.kind + bracket(self.model_dump(exclude_unset=True))

    def describe(self) -> str:
        """How the report names this entry when it has no label of its own."""
        return self.label()

    def traits(self) -> list[str]:
        """Facts that the report needs, such as `leaks` or `dependent rows`."""
        return []

    def parts(self) -> list["Kind"]:
        """The entries that this one wraps."""
        values = [getattr(self, name) for name in self.nested]
        return [
            part
            for value in values
            if value
            for part in (value if isinstance(value, list) else [value])
        ]

    def outside_code(self) -> list[str]:
        """Versions or digests of code outside simlib that the results depend on."""
        return []


def bracket(settings: dict[str, Any]) -> str:
    shown = ", ".join(f"{name}={show(value)}" for name, value in settings.items())
    return f"({shown})" if shown else ""


def show(value: Any) -> str:
    """A setting's value, as one would type it in a scenario file."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case Path():
            return value.name
        case Kind():
            return value.label()
        case {"kind": str(name), **settings}:
            return name + bracket({str(key): item for key, item in settings.items()})
        case float():
            return f"{value:.12g}"
        case list() | tuple():
            return f"[{', '.join(map(show, value))}]"
        case dict():
            return "{" + ", ".join(f"{key}: {show(item)}" for key, item in value.items()) + "}"
    return str(value)
