"""Which of a log's work types are preventive. All other work counts as a fault."""

import re

from nlu_models.normalise import fold

_PREVENTIVE = re.compile(
    r"prevent|predictive|proactive|planned|scheduled|routine|periodic|inspect|calibrat|lubricat|greasing|statutory"
    r"|condition.(?:based|monitoring)|^(?!field|road|customer)(?:\w+ )?servic(?:e|ing)$"
    r"|\b(?:p\.?m|ppm|pdm|tpm|cbm|prev|insp)\b(?![ -]?\d)"
    r"|保养|预防|预测|预知|计划|定期|例行|日常|[点巡定年月周日]检|定修|[一二三例维]保|校[准验]|润滑"
    r"|[周月季年日]保|季检|^(?:维护|维保|检查|maintenance|upkeep|lube|checks?)$"
)
_REACTIVE = re.compile(
    r"\b(?:un|non|not)[ -]?(?:plan|sched|routine|prevent|pm)|correct|break|emergen|reactive|fault|fail"
    r"|非计划|计划外|[无未]计划|非预防|非例行|故障|抢修|事后|紧急|纠正"
    # A repair that preventive work found, or an everyday repair: "PM Follow-up", 巡检发现, 日常维修.
    r"|follow.?up|finding|defect|\bout of\b|发现|异常|缺陷|整改|报修"
    r"|^(?!.*(?:plan|sched|prevent|计划|预防|定期|保养|[&/及与和]))(?=.*(?:repair|维修|修理))"
)
_REPAIRS = ("cm", "bm", "em", "repair", "维修", "报修", "修理")
_REPAIR = re.compile(r"\b(?:cm|bm|em|repairs?|urgent|call.?outs?)\b|维修|报修|修理")
_PLAINLY_PREVENTIVE = re.compile(r"prevent|planned|scheduled|\bp?pm\b|servic|保养|预防|计划")
_PREVENTIVE_TEXT = re.compile(
    r"(?:p?pm(?! shift)|prevent(?:at)?ive)\b"
    r"|(?:(?:semi|bi)-?)?(?:annual|yearly|quarterly|monthly|weekly|daily|routine|scheduled|planned|periodic"
    r"|\d[\d,]* ?-?(?:[hwmy]|hr|hour|km|mile|week|month|year)s?)(?: [\w/]+){0,3}?"
    r" (?:servic|maintenance|inspect|pm\b|check|lub|greas|calibrat|clean|change|overhaul)"
    r"|(?:(?:例行|定期|日常|计划(?!外)|预防|[年月周季]度|半年|[一二三]级|\d+小时).{0,4}?|[年月周季](?:例行|定期|计划)?)"
    r"(?:保养|[点巡]检|维护|润滑|检查|校准|检修|更?换)"
    r"|(?:保养|[点巡]检|[一二三]保)(?:$|[，,：:；; ])",
    re.IGNORECASE,
)
_FAULT_FOUND = re.compile(
    r"\b(?:found|noticed|revealed|fail\w*|missed|overdue|not)\b|发现|(?:保养|检查?|维护)[后时中]|不合格", re.I
)


def is_preventive(work_type: str) -> bool:
    """A bare code such as PM02 is not: sites give such codes different meanings."""
    words = fold(work_type).replace("_", " ")
    return bool(_PREVENTIVE.search(words)) and not _REACTIVE.search(words)


def is_reactive(work_type: str) -> bool:
    words = fold(work_type).replace("_", " ").strip()
    return bool(_REACTIVE.search(words) or _REPAIR.search(words))


def describes_preventive_work(text: str) -> bool:
    """Return whether `text` opens with preventive work, such as "Annual service" or 例行保养, that found no fault."""
    return bool(_PREVENTIVE_TEXT.match(text)) and not _FAULT_FOUND.search(text)


def are_work_types(cells: set[str]) -> bool:
    """Whether a column with these cells tells preventive work from faults, whatever its header."""
    planned = set(filter(is_preventive, cells))
    reactive = [cell for cell in cells - planned if _REACTIVE.search(fold(cell)) or fold(cell) in _REPAIRS]
    # A column of categories may hold "lubrication" beside "electrical fault".
    is_plain = any(_PLAINLY_PREVENTIVE.search(fold(cell)) for cell in planned)
    return is_plain and 0 < len(reactive) <= 3 and len(cells) <= 8 and 2 * (len(planned) + len(reactive)) > len(cells)
