"""Dataclasses on disk: NumPy arrays and JSON in one archive, and no pickle."""

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_type_hints
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np
from pydantic import TypeAdapter

from graph.ranking.sparse import Flags, Floats, Ints


def save_archive(path: Path, *values: object) -> None:
    """Each is of another class. The file appears whole or not at all."""
    arrays = {name: array for value in values for name, array in _arrays(value, type(value), type(value).__name__)}
    unfinished = path.with_suffix(f".{uuid4().hex}.part")
    try:
        with unfinished.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)  # it may be what filled the disk


def load_archive[Saved](kind: type[Saved], path: Path) -> Saved | None:
    """None for a file that is missing. A damaged one is removed."""
    try:
        with np.load(path, allow_pickle=False) as arrays:
            saved: Saved = _restored(arrays, kind, kind.__name__)
    except FileNotFoundError:
        return None
    except BadZipFile, EOFError, KeyError, ValueError:
        path.unlink(missing_ok=True)
        return None
    return saved


def _arrays(value: Any, kind: Any, name: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(value):
        for field, field_kind in get_type_hints(type(value)).items():
            yield from _arrays(getattr(value, field), field_kind, f"{name}.{field}")
    elif kind in (Flags, Floats, Ints):
        yield name, value
    elif value is not None:
        yield name, np.frombuffer(_adapter(kind).dump_json(value), np.uint8)


def _restored(arrays: Mapping[str, Any], kind: Any, name: str) -> Any:
    if isinstance(kind, UnionType):  # X | None
        is_saved = any(saved.startswith(name) for saved in arrays)
        return _restored(arrays, get_args(kind)[0], name) if is_saved else None
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{field: _restored(arrays, k, f"{name}.{field}") for field, k in get_type_hints(kind).items()})
    return arrays[name] if kind in (Flags, Floats, Ints) else _adapter(kind).validate_json(arrays[name].tobytes())


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
