"""What Label Studio is given: tasks, and the labelling config that goes with them."""

import json
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import quoteattr

from bot.labelling.drafts import Draft
from nlu_models.errors import UserError


def labelling_config(labels: Iterable[str]) -> str:
    return "\n".join(
        [
            "<View>",
            # Without it, the editor trims runs of spaces.
            "  <Style>.htx-text { white-space: pre-wrap; }</Style>",
            '  <Labels name="label" toName="text">',
            *(f"    <Label value={quoteattr(label)}/>" for label in labels),
            "  </Labels>",
            '  <Text name="text" value="$text"/>',
            "</View>",
        ]
    )


def write_tasks(path: Path, drafts: Iterable[Draft], drafter: str) -> None:
    content = json.dumps([_task(draft, drafter) for draft in drafts], ensure_ascii=False, indent=1)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(content)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def _task(draft: Draft, drafter: str) -> dict[str, object]:
    regions = [
        {
            "id": f"span{number}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": entity.start,
                "end": entity.end,
                "text": draft.text[entity.start : entity.end],
                "labels": [entity.label],
            },
        }
        for number, entity in enumerate(draft.entities)
    ]
    prediction = {"model_version": drafter, "score": round(1 - draft.doubt, 3), "result": regions}
    return {"data": {"text": draft.text}, "predictions": [prediction]}
