"""What each repair or check verb was done to."""

from collections.abc import Iterable, Iterator

from nlu_models.annotation import Job, Span
from nlu_models.groups import Group


def find_jobs(groups: list[Group]) -> list[Job]:
    return _join_replacements(_jobs(groups))


def _jobs(groups: list[Group]) -> Iterator[Job]:
    for index, group in enumerate(groups):
        if group.kind == "verb":
            verbs = [verb for verb in group.spans if not verb.negated]
            if things := _objects(groups, index):
                yield from (Job(verb, thing) for thing in things for verb in verbs)
            else:
                yield from (Job(verb, None) for verb in verbs)


def _objects(groups: list[Group], index: int) -> list[Span]:
    verb = groups[index]
    following = groups[index + 1 : index + 3]
    thing_follows = bool(following) and following[0].kind == "thing"
    is_passive = index > 0 and groups[index - 1].kind == "thing" and verb.before.copula and not verb.chinese
    if following and (verb.after.empty or verb.after.points_ahead) and not is_passive:
        if thing_follows:
            return following[0].spans
        # "replaced the broken bolt", "repair leak at pump"
        gap = following[0].after
        if following[0].kind == "failure" and following[-1].kind == "thing" and (gap.adjoins or gap.place):
            return following[-1].spans
    if index and groups[index - 1].kind == "thing" and (verb.before.empty or verb.before.copula):
        # "hose on boom replaced"
        is_place = index > 1 and groups[index - 1].before.place and groups[index - 2].kind == "thing"
        return groups[index - 2 if is_place else index - 1].spans
    return following[0].spans if thing_follows and (verb.after.place or verb.after.adjoins) else []


def _join_replacements(jobs: Iterable[Job]) -> list[Job]:
    """Removing a pump and installing a new one is one job."""
    joined: list[Job] = []
    for job in jobs:
        if joined and job.verb.concepts == ("replace",) and joined[-1].verb.concepts == ("remove",):
            old, new = joined[-1].part, job.part
            if old is None or new is None or old.concepts[-1:] == new.concepts[-1:]:
                joined[-1] = Job(job.verb, old or new)
                continue
        joined.append(job)
    return joined
