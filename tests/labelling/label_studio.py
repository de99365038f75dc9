"""The pieces of a Label Studio export."""


def region(start, quote, *labels):
    return {"start": start, "end": start + len(quote), "text": quote, "labels": list(labels)}


def annotation(*regions, by=1, day=1, **more):
    results = [{"from_name": "label", "to_name": "text", "type": "labels", "value": value} for value in regions]
    time = f"2026-03-{day:02}T08:00:00.000000Z"
    return {"completed_by": by, "result": results, "was_cancelled": False, "updated_at": time, **more}


def task(text, *annotations, **more):
    return {"data": {"text": text}, "annotations": list(annotations), **more}
