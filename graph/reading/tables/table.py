"""Finding the header and the body among a sheet's rows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from statistics import median

from graph.reading.tables import limits
from graph.reading.tables.sheet import KnowsHeader, MergedCopy, Remark, Row, Sheet, without_placeholders

_SEARCHED_ROWS = 60
_MIN_PHRASE_WORDS = 4  # a first row with a cell this long, and as long as those below, is no header
_SAMPLE_SIZE = 200
_ROWS_IN_CACHE = 1000
_VALUE = re.compile(r".{80,}|[\W\d]*\d[\W\d]*|\d{4}\D\d\d?\D\d.*", re.DOTALL)  # a paragraph, a number or a date
_SENTENCE = re.compile(r"[^()（）]*(?:[，。][^()（）]*|\w+ \w+ \w{4,}\.)")  # brackets hold a header's own notes
_TOTAL = re.compile(
    r"(本[页頁月年]|\d+月份?)?([合总總小共累]\s*[计計]|[汇匯彙][总總]|平均值?|(grand |sub-?)?totals?|sum|average)"
    r"\s*([:：(（].*|[\d\s.,]*(条|项|rows?|records?)?)",
    re.IGNORECASE,
)
_TOTAL_WORD = re.compile(
    r"total|\b(?:sum|average|count|result)\b|[合总總小共累]\s*[计計]|[汇匯彙][总總]|平均|计数|^总", re.IGNORECASE
)
_STATISTIC = re.compile(r"average|sum|平均", re.IGNORECASE)  # also a rating or a note in a case's own cell
_GROUP_TOTAL = re.compile(  # as Excel's Subtotal command and pivot tables label them
    r".+(?:[ -](?:sub-?)?totals?| average| count"
    r"|[合总總小累][计計]|[汇匯彙][总總]| 平均值| 计数)\s*[:：]?|(?:overall )?result",
    re.IGNORECASE,
)
_TOTAL_OF = re.compile(r"(?:(?:grand |sub-?)?totals? (for |- ?)?|[合总總小累][计計]|总)(.+?)[:：]?", re.IGNORECASE)
_LABELLED = re.compile(r"[^\W\d][^\d:：]{0,30}[:：]")
_FULL_DATE = re.compile(r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}")
_FOOTER = re.compile(
    r"([制製填]表|[审審][核批]|批准|[备備][注註]|[注註]|[说說]明|[导導]出|打印|数据来源)\w{0,3}\s*[:：]"
    r"|第\s*\d+\s*[页頁]|共\s*\d+\s*[条條页頁行]|page \d+|\(?\d+ (rows?|records?)\b|end of (report|file|data)|#\s"
    r"|(printed|exported|generated|prepared|approved) (by|on|at|from)\b|(notes?|source)\s*:|[-=_*+| ]{3,}$",
    re.IGNORECASE,
)


@dataclass
class Table:
    """Every row has one cell for each header. Headers are unique, and none is empty."""

    headers: list[str]
    rows: list[Row] = field(default_factory=list)
    skips: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    title_rows: list[Row] = field(default_factory=list)  # those above the header
    name: str = ""  # of the sheet

    @property
    def title(self) -> str:
        return " ".join(cell for row in self.title_rows for cell in row.cells if cell)

    @cached_property
    def columns(self) -> list[list[str]]:
        """The cells of each column, with placeholders such as N/A emptied."""
        columns: list[list[str]] = [[] for _ in self.headers]
        for start in range(0, len(self.rows), _ROWS_IN_CACHE):
            block = [row.cells for row in self.rows[start : start + _ROWS_IN_CACHE]]
            for column, cells in zip(columns, zip(*block, strict=True), strict=True):
                column += without_placeholders(cells)
        return columns


def find_table(sheet: Sheet, knows: KnowsHeader) -> Table:
    """Rows above the header are titles. Every row below it is in the body or among the skips."""
    header_rows, start = ([sheet.rows[0].cells], 1) if sheet.keyed else _header(sheet.rows, knows)
    body = sheet.rows[start:]
    names = _joined(header_rows, knows)
    widths = sorted(len(row.cells) for row in body[:1000]) or [0]
    width = max(len(names), widths[(len(widths) - 1) // 2] if names else widths[-1])
    table = Table(_unique(names + [""] * (width - len(names))), [], list(sheet.skips), list(sheet.notes))
    table.title_rows, table.name = sheet.rows[: start - len(header_rows)], sheet.name
    repeats = [_padded(cells, width) for cells in header_rows]
    titles = [_padded(row.cells, width) for row in table.title_rows[-3:]]
    title_shapes = {_get_shape(cells) for cells in titles if re.search(r"\d$", "".join(cells))}
    for row in body:
        if len(row.cells) != width:
            row = _fitted(row, width, sheet.delimiter, table.notes)
        # A title that is printed on every page has another page number each time.
        is_title = title_shapes and 2 * row.cells.count("") > width and _get_shape(row.cells) in title_shapes
        if row.cells in repeats or row.cells in titles or is_title:
            table.skips.append(Remark(row.number, "repeats the header"))
        elif reason := _not_data(row.cells, knows):
            table.skips.append(Remark(row.number, reason))
        else:
            table.rows.append(row)
    return table


def _get_shape(cells: list[str]) -> str:
    return re.sub(r"\s*\d+", "0", "\t".join(cells))


def _header(rows: list[Row], knows: KnowsHeader) -> tuple[list[list[str]], int]:
    """The header's rows (none, one or two), and where the body starts."""
    head = [row.cells for row in rows[:_SEARCHED_ROWS]]
    if not head:
        return [], 0
    filled = [sum(map(bool, cells)) for cells in head]
    known = [0 if _has_values(cells) else len(set(filter(knows, cells))) for cells in head]
    usual = sorted(filled)[len(filled) // 2]
    first_full = next(index for index, count in enumerate(filled) if count >= min(usual, max(2, 0.7 * usual)))
    best = known.index(max(known))
    if best > first_full and filled[first_full] >= filled[best] and 2 * known[first_full] > filled[first_full]:
        best = first_full
    # Cells of the body can look like headers ("Repair", "Fault"), but they seldom beat a full row of names above.
    if known[best] < (2 if best != first_full else 1) or (
        best > first_full + 1 and known[best] * 2 < filled[best] and not _has_values(head[first_full])
    ):
        best = first_full
        if any(_VALUE.fullmatch(cell) or _SENTENCE.fullmatch(cell) for cell in head[best]):
            return [], best
    if best == first_full and 2 * known[best] <= filled[best] and _resembles_body(head[best], head[best + 1 :]):
        return [], best
    if best > 0 and _are_two_tiers(head[best - 1], head[best], knows):
        return head[best - 1 : best + 1], best + 1
    if best + 1 < len(head) and known[best + 1] and _are_two_tiers(head[best], head[best + 1], knows):
        return head[best : best + 2], best + 2
    if best + 1 < len(head) and _is_unit_row(head[best + 1]):
        return head[best : best + 2], best + 2
    return [head[best]], best + 1


def _resembles_body(cells: list[str], body: list[list[str]]) -> bool:
    """Return whether `cells`, a row with few known headers, has the form of the rows in `body`."""
    if not body or any(cell.endswith(("?", "？")) for cell in cells):
        return False
    has_body_form = False
    for cell, *others in zip_longest(cells, *body, fillvalue=""):
        if not cell or not (column := list(filter(None, others))):
            continue
        shape, *shapes = (re.sub(r"\d+", "0", text) for text in (cell, *column))  # WO-1 and WO-17 have one shape
        if "0" not in shape and all(_VALUE.fullmatch(other) and len(other) < 80 for other in column):
            return False  # a name above numbers or dates
        length, usual_length = count_words(cell), median(map(count_words, column))
        has_body_form = (
            has_body_form
            or ("0" in shape and 2 * shapes.count(shape) > len(shapes))
            or (length >= _MIN_PHRASE_WORDS and length / 2 <= usual_length <= 1.5 * length)
            or (cell in column and cells not in body)
        )
    return has_body_form


def sample_cells(cells: list[str]) -> list[str]:
    """Return the filled cells among about _SAMPLE_SIZE evenly spaced ones."""
    return list(filter(None, cells[:: len(cells) // _SAMPLE_SIZE + 1]))


def count_words(cell: str) -> float:
    """Return the number of words in `cell`, at 1.7 Chinese characters a word."""
    return len(re.findall(r"[A-Za-zÀ-ӿ]{2,}", cell)) + len(re.findall("[一-鿿]", cell)) / 1.7


def _has_values(cells: list[str]) -> bool:
    return sum(bool(_VALUE.fullmatch(cell)) for cell in cells) * 3 > sum(map(bool, cells))


def _are_two_tiers(upper: list[str], lower: list[str], knows: KnowsHeader) -> bool:
    """Groups over their columns, or the same headers in two languages."""
    if sum(map(bool, upper)) < 2 or any(_VALUE.fullmatch(cell) or re.search("[:：]", cell) for cell in upper + lower):
        return False
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    translated = all(above.isascii() != below.isascii() for above, below in pairs if above and below)
    if translated and all(sum(map(knows, cells)) >= 0.7 * sum(map(bool, cells)) for cells in (upper, lower)):
        return True
    has_groups = any(below and not above for above, below in pairs)
    return has_groups and any(above and below in ("", above) for above, below in pairs)


def _is_unit_row(cells: list[str]) -> bool:
    return all(re.fullmatch(r"[(（\[].{1,10}[)）\]]|", cell) for cell in cells)


def _joined(header_rows: list[list[str]], knows: KnowsHeader) -> list[str]:
    if len(header_rows) < 2:
        return list(header_rows[0]) if header_rows else []
    names, group = [], ""
    for above, below in zip_longest(*header_rows, fillvalue=""):
        group = above or group
        if not below or below == above:
            names.append(above)
        else:
            names.append(below if knows(below) and not knows(f"{group} {below}") else f"{group} {below}")
    return names


def _unique(names: list[str]) -> list[str]:
    limits.check_size(1, sum(map(bool, names)))
    seen: Counter[str] = Counter()
    headers = []
    for position, name in enumerate(names, 1):
        name = " ".join(name.split()) or f"Column {position}"
        seen[name] += 1
        headers.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return headers


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _fitted(row: Row, width: int, delimiter: str, notes: list[Remark]) -> Row:
    cells = _padded(row.cells, width)
    if any(row.cells[width:]):
        cells[-1] = delimiter.join(row.cells[width - 1 :]).strip(delimiter)
        notes.append(Remark(row.number, "it has more cells than the header; the extra ones were joined to the last"))
    return Row(row.number, cells)


def mentions_total(text: str) -> bool:
    return bool(_TOTAL_WORD.search(text))


def _is_total(cells: list[str], knows: KnowsHeader) -> bool:
    """Return whether the row is a label such as 合计, "P-01 Total" or "Total cost", and otherwise only amounts."""
    is_sparse = 3 * cells.count("") >= len(cells)
    if not is_sparse and not isinstance(cells[0], MergedCopy) and not _TOTAL_WORD.search(cells[0][:60]):
        return False
    filled = [cell for cell in cells if cell and not isinstance(cell, MergedCopy)]
    for index, label in enumerate(filled[:3]):
        if len(label) > 60 or not _TOTAL_WORD.search(label):
            continue
        is_bare = bool(_TOTAL.fullmatch(label))
        prefixed = _TOTAL_OF.fullmatch(label)
        if not (is_bare or _GROUP_TOTAL.fullmatch(label) or (prefixed and (prefixed[1] or knows(prefixed[2])))):
            continue
        # Cells before the label are a row counter or the group's key. A row with a date is a case.
        amounts = [cell for cell in filled[index + 1 :] if cell != label and not _TOTAL_WORD.search(cell)]
        is_dated = any(_FULL_DATE.match(cell) for cell in filled if cell != label) and (index or not is_bare)
        is_first = index == 0 or (is_bare and not _STATISTIC.match(label))
        if is_first and not is_dated and all(len(cell) < 20 and re.search(r"\d|^\W*$", cell) for cell in amounts):
            return True
    return False


def _not_data(cells: list[str], knows: KnowsHeader) -> str:
    if _is_total(cells, knows):
        return "a total"
    first = cells[0] or next(filter(None, cells), "")
    if (
        len(cells) > 1
        and _FOOTER.match(first)
        and all(not cell or re.search("[:：]|^[-= ]+$", cell) for cell in cells[1:])
    ):
        return "a footer"
    if _LABELLED.match(cells[0]) and 1 < len(cells) - cells.count("") <= len(cells) / 2:
        filled = list(filter(None, cells))
        # Signatures, or one label with its value in the next cell.
        if all(map(_LABELLED.match, filled)) or (len(filled) == 2 and _LABELLED.fullmatch(first)):
            return "a footer"
    return ""
