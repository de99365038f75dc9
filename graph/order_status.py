"""The status of a work order, derived from the status columns in `Case.other`.

It is derived on demand, so it is available for cases that any version stored.
"""

import re
from functools import lru_cache
from typing import Literal

from graph.case import Case
from nlu_models.normalise import fold

OrderStatus = Literal["open", "finished", "cancelled"]

# An import appends these to a status value for which the user corrected the reading.
CANCELLED_SUFFIX, COUNTED_SUFFIX = " (cancelled)", " (counted)"

# When columns or codes disagree, as in SAP's "REL TECO DLFL", the first of these applies.
_PRECEDENCE: tuple[OrderStatus, ...] = ("cancelled", "finished", "open")

_STATUS_HEADER = re.compile(
    r"(?:status|state|\bstat|\bstage|\bprogress)(?: (?:code|name|text|desc|description))?$"
    r"|^(?:a?sttxt?|ustxt|sttxu|phase)$|(?:状态|进度|完成情况|闭环情况)(?:名称|描述|代码)?$"
    r"|^approval (?:result|outcome)$|^审[批核]结果$"
)
# The status of something other than the order: a cancelled invoice does not cancel the repair.
_OTHER_SUBJECT = re.compile(
    r"\b(?:asset|equip\w*|machine|device|vehicle|unit|valve|door|alarm|pay\w*|invoice|bill\w*|purchas\w*|po|parts?"
    r"|spares?|material|warranty|claim|permit|contract|sla|flight|trip|previous|old)\b"
    r"|(?:设备|资产|机台|机组|车辆|运行|开关|阀门|报警|告警|付款|支付|结算|发票|采购|备件|配件|物料|保修|索赔|合同|原)状态"
)
_FLAG_HEADERS: dict[OrderStatus, re.Pattern[str]] = {
    "cancelled": re.compile(
        r"(?:is ?)?(?:cancell?ed|void(?:ed)?|deleted|deletion)(?: flag)?|loekz"
        r"|(?:是否)?已?(?:取消|作废|撤销|删除)(?:标[记志识])?"
    ),
    "finished": re.compile(
        r"(?:is ?)?(?:completed?|closed|finished|done|resolved|fixed)(?: flag)?"
        r"|(?:是否)?已?(?:完成|完工|关闭|解决|修复|闭环|结案)"
    ),
}
_TRUE_CELLS = frozenset({"true", "yes", "y", "x", "1", "是", "√", "✓", "✔"})
_FALSE_CELLS = frozenset({"false", "no", "n", "0", "否"})

# SAP system statuses, in English and German, and the statuses of Maximo.
_STATUS_CODES: dict[OrderStatus, frozenset[str]] = {
    "cancelled": frozenset({"dlfl", "dlt", "ncmp", "lövm", "can", "canc", "cncl"}),
    "finished": frozenset({"teco", "clsd", "cnf", "noco", "tabg", "abgs", "mmab", "comp", "close", "histedit"}),
    "open": frozenset(
        {"crtd", "rel", "pcnf", "osno", "nopr", "nopo", "erof", "frei", "mofn", "miar"}
        | {"wappr", "appr", "wsch", "wmatl", "wpcond", "inprg"}
    ),
}
_ACCEPTANCE = (
    r"(?:\b(?:qa|qc|quality|inspect\w*|test\w*|verif\w*|acceptance|sign ?off|rework)\b"
    r"|验收|质[检量]|品[管质]|检验|复检|试[车机]|返[工修])"
)
_REJECTION = r"(?:\b(?:rejected|failed)\b|驳回|拒绝|退回|[不未]通过|不合格)"
# Tested in order, so that "not completed", 待关闭 and 验收驳回 are open despite their last word.
_STATUS_PATTERNS: tuple[tuple[OrderStatus, re.Pattern[str]], ...] = (
    (
        "cancelled",  # closed without the work being done, like SAP's NCMP
        re.compile(
            r"^closed (?:as )?(?:in ?complete|not (?:completed?|done|performed)|no action)\b|^未(?:执行|处理)关闭"
        ),
    ),
    (
        "open",  # the repair was done and failed its acceptance, so the order stands
        re.compile(
            rf"{_ACCEPTANCE}.*{_REJECTION}|{_REJECTION}.*{_ACCEPTANCE}|\b(?:repair|work|fix|completion) rejected"
        ),
    ),
    (
        "open",
        re.compile(
            r"^(?:not|a?wait\w*|pending|to be|ready|part(?:ial)?ly|in ?complete|un(?:finished|resolved))\b"
            r"(?! required| needed)|\brequested$|^[待未等]|^部分|中$"
            r"|(?:维修|处理)无效|^取消(?:挂起|暂停|关闭)"
        ),
    ),
    (
        "cancelled",
        re.compile(
            r"\b(?:cancel\w*|void(?:ed)?|rejected|declined|denied|withdrawn|deleted|discarded|abandoned|skipped"
            r"|aborted|terminated|merged|revoked|obsolete|false (?:alarm|call)|not an? (?:fault|defect)"
            r"|invalid|superseded|(?<!not )(?<!to )(?<!n t )duplicated?|won t do"
            r"|(?<!parts )(?<!up )(?<!approval )(?:not|no longer) (?:required|needed)"
            r"|(?:raised|created|entered) (?:in error|by mistake))\b"
            r"|不同意|[终中]止|误报|合并|并单|(?:不属于?|不是|非)(?:缺陷|故障)"
            r"|审[批核][不未]通过|不予?受理|废[弃止]|退单|取消|作废|撤销|撤回|撤单|驳回|拒绝|删除|无效|重复(?:工?单|报修|提交)"
        ),
    ),
    (
        "finished",
        re.compile(
            r"\b(?:completed?|closed|finished|done|resolved|fixed|repaired|verified|signed off)\b"
            r"|完成|完工|完结|完毕|关闭|关单|结案|结单|办结|闭环|归档|已(?:修|解决|处理|维修|验收|消缺|消除|恢复|结束|评价)|验收(?:通过|合格)"
        ),
    ),
    (
        "open",
        re.compile(
            r"\b(?:(?:re ?)?open(?:ed)?|new|created|draft|submitted|approved|released|assigned|scheduled|planned"
            r"|started|progress|process|wip|ongoing|active|hold|deferred|outstanding|overdue|backlog)\b"
            r"|新建|草稿|挂起|暂停|延期|正在|已(?:创建|提交|报修|受理|派|接单|分配|下达|批准|审批)"
        ),
    ),
)


def get_order_status(case: Case) -> OrderStatus | None:
    """Return the status that the case's status columns give, or None if it has no recognised status.

    `case.finished` is not consulted: exports also fill it with planned dates and cancellation dates.
    """
    statuses = {parse_status_cell(header, cell) for header, cell in case.other if is_status_header(header)}
    return next((status for status in _PRECEDENCE if status in statuses), None)


@lru_cache(maxsize=4096)
def is_status_header(header: str) -> bool:
    """Return whether `header` names the order's status, or a flag such as "Cancelled" or 是否完成."""
    text = _normalise_header(header)
    is_flag = any(pattern.fullmatch(text) for pattern in _FLAG_HEADERS.values())
    return is_flag or bool(_STATUS_HEADER.search(text) and not _OTHER_SUBJECT.search(text))


def parse_order_status(cell: str) -> OrderStatus | None:
    """Return the status that `cell` of a status column names, or None if it is not recognised."""
    if cell.endswith((CANCELLED_SUFFIX, COUNTED_SUFFIX)):
        return "cancelled" if cell.endswith(CANCELLED_SUFFIX) else None
    text = " ".join(re.findall(r"[^\W_]+", fold(cell[:200])))
    words = text.split()
    # "can" and "close" are also English words, so they are codes only as the first word of a cell.
    codes = {*words[:1], *(word for word in words if word not in ("can", "close"))}
    if not text.startswith(("can not", "can t")):
        for status in _PRECEDENCE:
            if codes & _STATUS_CODES[status]:
                return status
    return next((status for status, pattern in _STATUS_PATTERNS if pattern.search(text)), None)


@lru_cache(maxsize=4096)
def parse_status_cell(header: str, cell: str) -> OrderStatus | None:
    """Return the status that `cell` gives under `header`, which can name a flag such as "Cancelled"."""
    value = fold(cell).strip()
    for status, pattern in _FLAG_HEADERS.items():
        if pattern.fullmatch(_normalise_header(header)):
            if value in _TRUE_CELLS:
                return status
            if value in _FALSE_CELLS:
                return "open" if status == "finished" else None
    return parse_order_status(cell)


def _normalise_header(header: str) -> str:
    separated = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*?\)", "", fold(separated))))
