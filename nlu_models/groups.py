"""Spans of one kind that a text lists together: "chain and sprocket", 老化、开裂."""

from collections.abc import Sequence
from dataclasses import dataclass

from nlu_models.annotation import Span
from nlu_models.cues import cue_set
from nlu_models.gaps import Gap
from nlu_models.normalise import is_han

KINDS = {"part": "thing", "signal": "thing", "failure": "failure", "repair": "verb", "check": "verb"}
# A longer list is a table or noise, and m x n of it would be enormous.
_LONGEST_LIST = 12


@dataclass(slots=True)
class Group:
    kind: str
    spans: list[Span]
    before: Gap
    after: Gap

    @property
    def chinese(self) -> bool:
        return is_han(self.spans[-1].text[-1:])


def group_spans(spans: Sequence[Span], gaps: Sequence[Gap]) -> list[Group]:
    singles = [Group(KINDS[span.label], [span], gaps[index], gaps[index + 1]) for index, span in enumerate(spans)]
    groups: list[Group] = []
    for index, single in enumerate(singles):
        last, gap = groups[-1] if groups else None, single.before
        if not last or last.kind != single.kind or len(last.spans) == _LONGEST_LIST:
            groups.append(single)
        elif single.kind == "thing" and not gap.breaks and (gap.empty or gap.points_ahead):
            # The first only says whose the second is: 电机的轴承, "cyl #2 gasket". But see "seal L/H pump".
            if single.chinese or last.spans[-1].concepts[-1].split()[-1] not in cue_set("small part"):
                last.spans[-1] = single.spans[0]
            last.after = single.after
        elif (
            gap.comma and len(last.spans) == 1 and not single.chinese and last.spans[0].concepts[-1] in cue_set("host")
        ):
            last.spans, last.after = single.spans, single.after  # "left engine, rear baffle cracked"
        elif (gap.lists or gap.empty) and not _starts_anew(groups[-2:], single, singles[index + 1 : index + 2]):
            last.spans += single.spans
            last.after = single.after
        else:
            groups.append(single)
    return groups


def _starts_anew(recent: list[Group], single: Group, following: list[Group]) -> bool:
    """Whether what looks like the next item of a list belongs with what follows it instead."""
    last = recent[-1]
    # What the list so far already belongs to, in the same clause.
    owner = recent[0] if len(recent) > 1 and not last.before.breaks else None
    next_kind = following[0].kind if following else None
    gap, after = single.before, single.after
    if single.kind == "thing":
        has_predicate = next_kind == "failure" and not after.breaks and not after.lists
        return has_predicate and _is_complete(last, owner, gap)
    has_owner = owner is not None and owner.kind == "thing"
    if single.kind == "failure":  # "pump leaking and broken guard"
        return has_owner and next_kind == "thing" and (after.points_ahead or (after.empty and not single.chinese))
    return gap.comma or gap.empty or (has_owner and next_kind == "thing")


def _is_complete(things: Group, owner: Group | None, gap: Gap) -> bool:
    """Whether all has been said of these things: "replaced the seal and | the pump is leaking"."""
    if gap.comma and things.before.denies:  # "not the fuse, | the relay is stuck"
        return True
    if owner is None:
        return False
    if owner.kind == "failure":  # but 泵漏油阀和管堵塞 is a new list
        return things.before.points_ahead or (not things.chinese and (things.before.empty or things.before.place))
    if owner.kind == "thing":  # "hose on the boom and | pump leaking" cannot be told from one list
        return gap.comma and things.before.place
    is_object = things.before.empty or things.before.place
    return is_object and (gap.comma or not things.chinese or owner.spans[-1].label == "repair")
