"""Reads Label Studio's JSON and JSON-MIN exports."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.labelling.regions import read_region
from graph.reading.tables.source import read_bytes
from nlu_models.errors import UserError
from nlu_models.serving.prediction import Entity

_EXPORT_AGAIN = "In Label Studio, choose Export, then JSON or JSON-MIN."
_MOST_PROBLEMS = 10

# The spans of each text.
Labels = dict[str, frozenset[Entity]]


@dataclass(frozen=True, slots=True)
class Submission:
    """One labeller's spans for one text. Label Studio calls it an annotation."""

    text: str
    entities: frozenset[Entity]
    labeller: str
    time: str  # ISO 8601 in UTC, so it sorts; empty if unknown
    ground_truth: bool


def read_export(path: Path) -> list[Submission]:
    """Skipped and untouched tasks, drafts and predictions are left out. Any problem refuses the whole file."""
    submissions: list[Submission] = []
    problems = []
    for number, task in enumerate(_tasks(path), 1):
        try:
            submissions.extend(_submissions(task))
        except UserError as error:
            problems.append(f"{path}, task {task.get('id', number)}: {error}")
    if problems:
        more = f" ({len(problems) - _MOST_PROBLEMS} more are not shown)" if len(problems) > _MOST_PROBLEMS else ""
        raise UserError("\n".join([*problems[:_MOST_PROBLEMS], f"Mend these tasks{more}, and export again."]))
    if not submissions:
        raise UserError(f"{path}: no task in it has been labelled and submitted. {_EXPORT_AGAIN}")
    return submissions


def settle(submissions: Iterable[Submission]) -> Labels:
    """Of several for one text, the one marked as ground truth counts, or else the latest."""
    in_order = sorted(submissions, key=lambda submission: (submission.ground_truth, submission.time))
    return {submission.text: submission.entities for submission in in_order}


def _tasks(path: Path) -> list[dict[str, Any]]:
    try:
        tasks = json.loads(read_bytes(path))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    except ValueError, RecursionError:
        raise UserError(f"{path}: it is not JSON, or is cut short. {_EXPORT_AGAIN}") from None
    if not isinstance(tasks, list) or not all(isinstance(task, dict) for task in tasks):
        raise UserError(f"{path}: it is not a list of tasks. {_EXPORT_AGAIN}")
    return tasks


def _submissions(task: dict[str, Any]) -> Iterator[Submission]:
    match task:
        case {"data": {"text": str(text)}}:
            for record in _objects(task, "annotations"):
                if not (record.get("was_cancelled") or record.get("skipped")):
                    results = _objects(record, "result")
                    regions = [result.get("value") for result in results if result.get("type") == "labels"]
                    yield _submission(text, regions, record.get("completed_by"), record)
        case {"text": str(text)}:
            # JSON-MIN has a record for each annotation, with its regions under the name of the Labels tag, or with no
            # such key if there are none. An untouched task differs from that only in having no annotator.
            regions = [region for value in task.values() if _holds_regions(value) for region in value]
            if regions or task.get("annotator"):
                yield _submission(text, regions, task.get("annotator"), task)
        case _:
            raise UserError('it has no "text". Use the tasks and the config that `faultbot label export` gives.')


def _objects(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    found = record.get(key) or []
    if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
        raise UserError(f'"{key}" is not a list of objects.')
    return found


def _holds_regions(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and "start" in item for item in value)


def _submission(text: str, regions: Iterable[object], labeller: object, record: dict[str, Any]) -> Submission:
    if isinstance(labeller, dict):
        labeller = labeller.get("email") or labeller.get("id")
    return Submission(
        text,
        frozenset(entity for region in regions for entity in read_region(region, text)),
        labeller if isinstance(labeller, str) else f"labeller {labeller}",
        str(record.get("updated_at") or record.get("created_at") or ""),
        bool(record.get("ground_truth")),
    )
