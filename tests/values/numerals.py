"""Formatters for property tests, written independently of the parsers."""

ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def format_english(value, hyphen="-", conjunction=" and "):
    if value < 20:
        return ONES[value]
    if value < 100:
        return TENS[value // 10] + (hyphen + ONES[value % 10] if value % 10 else "")
    scale, name = (1000, "thousand") if value >= 1000 else (100, "hundred")
    count, remainder = divmod(value, scale)
    tail = (conjunction if remainder < 100 else " ") + format_english(remainder, hyphen, conjunction)
    return f"{format_english(count, hyphen, conjunction)} {name}{tail if remainder else ''}"


def format_chinese(value, is_leading=True):
    if value < 10:
        return "零一二三四五六七八九"[value]
    scale, name = next(pair for pair in ((10_000, "万"), (1000, "千"), (100, "百"), (10, "十")) if value >= pair[0])
    count, remainder = divmod(value, scale)
    head = "" if is_leading and (count, scale) == (1, 10) else format_chinese(count, is_leading)
    tail = ("零" if remainder < scale // 10 else "") + format_chinese(remainder, False)
    return head + name + (tail if remainder else "")


def format_all(value):
    chinese = format_chinese(value)
    return [
        str(value),
        f"{value:,}",
        chinese,
        chinese.replace("二百", "两百").replace("二千", "两千"),
        format_english(value),
        format_english(value, " ", " "),
    ]
