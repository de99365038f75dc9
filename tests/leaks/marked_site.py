"""A site in which every field of one workshop's rows holds a marker, as does every cost of the other's."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from actions.asker import Role
from bot.conversations import Conversations
from bot.message import Message
from bot.people import OWNER, Person
from bot.readings.batch import Batch
from bot.watch.watcher import Watcher
from graph.case import Case
from graph.curation import merge
from tests.bot.plant import import_into, write_table

TEXT_MARKER = re.compile("qzx|饕", re.IGNORECASE)
COST, UNIT_PRICE, RECORDED_COST = "98765", "87654", "76543"
COST_MARKER = re.compile(r"(?<![\d.])(?:98,?765|87,?654|76,?543)(?!\d)")
VISIBLE, HIDDEN = "North", "Qzx hall"

# These markers are synonyms, and shorter than the visible words. So the hidden rows fuse with the visible ones, and
# supply each node's commonest wording and each sign's shortest.
VOCABULARY = """
[parts]
"impeller" = ["qzxi"]
"bearing" = ["qzxb", "饕承"]
"coupling" = ["qzxc"]
"belt" = ["饕带"]
"spindle" = ["饕轴"]
"pump" = ["qzxp"]
[failures]
"leak" = ["qzxl"]
"vibration" = ["qzxv", "饕动"]
[repairs]
"replace" = ["qzxr", "饕换"]
"""
HEADER = (
    *("Work order", "Date", "Workshop", "Asset", "Asset name", "Model", "Work type", "Fault code", "Category"),
    *("Symptom", "Check", "Cause", "Repair", "Spare parts", "Downtime hours", "Cost", "Unit price", "Shift leader"),
    "费用说明",
)
PUMP, MILL = (VISIBLE, "P-01", "Water pump 1", "W200"), (VISIBLE, "VM-01", "1号加工中心", "V800")
HIDDEN_PUMP, HIDDEN_MILL = (HIDDEN, "QZX-07", "Qzx pump 7", "QZX200"), (HIDDEN, "QZX-08", "饕加工中心", "QZX800")
HIDDEN_PRESS = (HIDDEN, "QZX-09", "Qzx press", "QZX900")
# P-03 has moved out of the visible workshop, and P-04 into it.
BEFORE_LEAVING, AFTER_LEAVING = (VISIBLE, "P-03", "Sump pump", "W200"), (HIDDEN, "P-03", "Qzx pump 3", "QZX300")
BEFORE_ARRIVING, AFTER_ARRIVING = (HIDDEN, "P-04", "Qzx pump 4", "QZX400"), (VISIBLE, "P-04", "", "")

# (days ago, asset, code, symptom, check, cause, repair, spares)
FAULTS = [
    ((200, 20), PUMP, "E305", "Pump leaking", "", "Seal worn", "Replaced seal", "seal"),
    ((190, 120, 50), PUMP, "", "Pump noisy, pump vibrating", "", "Bearing worn", "Replaced bearing", ""),
    ((180, 110, 45), PUMP, "", "Pump noisy, pump leaking", "", "Impeller cracked", "Replaced impeller", "impeller"),
    ((170, 100), PUMP, "", "Pump noisy", "", "", "Tightened coupling", ""),
    ((165,), PUMP, "", "Pump noisy", "", "Strainer blocked", "Cleaned strainer", ""),
    ((164,), PUMP, "", "Pump noisy", "", f"${COST} vane bent", f"Replaced vane for {COST}€", f"vane ${UNIT_PRICE}"),
    ((139,), MILL, "", "主轴异响", "", "拉杆松动", f"更换拉杆花了{COST}元", ""),
    ((160,), PUMP, "", "Motor temperature high", "Fan blocked", "Fan blocked", "Cleaned fan", ""),
    ((150, 90, 40), MILL, "", "主轴异响，主轴振动", "", "轴承磨损", "更换轴承", "轴承"),
    ((140, 80, 35), MILL, "", "主轴异响", "", "皮带松动", "张紧皮带", ""),
    ((300, 250), BEFORE_LEAVING, "", "Pump leaking", "", "Seal worn", "Replaced seal", ""),
    ((3,), AFTER_ARRIVING, "", "Pump leaking", "", "Seal worn", "Replaced seal", ""),
    (range(60, 120, 10), HIDDEN_PUMP, "E305", "Qzxp qzxl", "Qzxc loose", "Seal worn by Qzx", "Qzxr seal", "qzx seal"),
    (range(61, 120, 10), HIDDEN_PUMP, "E305", "Qzxp noisy, qzxp qzxv", "Qzx", "Qzxb worn", "Qzxr qzxb", "qzxb"),
    (range(62, 120, 10), HIDDEN_PUMP, "QZX-5", "Qzxp noisy, qzxp qzxl", "Qzx", "Qzxi cracked", "Qzxr qzxi", "qzxi"),
    (range(63, 120, 10), HIDDEN_PUMP, "QZX-5", "Qzxp noisy", "Qzx", "Qzxc loose", "Tightened qzxc", "qzxc"),
    (range(64, 120, 10), HIDDEN_PUMP, "QZX-5", "Qzxp noisy", "Qzx", "Qzx hose split", "Qzxr qzx hose", "qzx hose"),
    (range(65, 120, 10), HIDDEN_PUMP, "QZX-5", "Qzx motor hot", "Qzx fan", "Qzx fan blocked", "Cleaned qzx fan", "qzx"),
    (range(66, 120, 10), HIDDEN_MILL, "QZX-6", "饕轴异响，饕轴饕动", "饕", "饕承磨损", "饕换饕承", "饕承"),
    (range(67, 120, 10), HIDDEN_MILL, "QZX-6", "饕轴异响", "饕", "饕带松动", "张紧饕带", "饕带"),
    ((6, 4, 2), HIDDEN_PRESS, "QZX-6", "Qzx ram stuck", "Qzx", "Qzx valve stuck", "Cleaned qzx valve", "qzx"),
    ((6, 4, 2), AFTER_LEAVING, "QZX-6", "Qzxp qzxl", "Qzx", "Seal worn by Qzx", "Qzxr seal", "qzx seal"),
    ((9, 6), BEFORE_ARRIVING, "QZX-6", "Qzxp qzxl", "Qzx", "Seal worn by Qzx", "Qzxr seal", "qzx seal"),
]
CODES = [("Code", "Meaning", "Model"), ("E305", "Low flow", "W200"), ("E305", "Qzx valve shut", "QZX200")]
CHANNELS = {"P-01": "motor_temperature", "P-04": "temperature", "P-03": "qzx_temperature", "QZX-07": "饕温度"}
NOTES = [
    "safety note P-01: lock out first",
    "safety note seal: drain first",
    "safety note QZX-07: qzx acid",
    "safety note P-03: qzx acid",
    "safety note Qzx press: qzx guard",
    "safety note Qzx pump 7 seal: qzx spring",
    "safety note qzx seal: qzx gloves",
    "安全提示 饕加工中心：饕门",
]


def list_rows(today):
    rows = []
    for days, asset, code, *texts in FAULTS:
        for day in days:
            number, date = len(rows) + 1, f"{today - timedelta(day):%Y-%m-%d} 08:00"
            if asset[0] == HIDDEN:
                work_type = "Qzx preventive" if day > 112 else "Qzx corrective"
                category = "Mechanical system" if number % 5 == 0 else "Qzx category"
                rows.append(
                    (f"QZXWO-{number}", date, *asset, work_type, code, category, *texts, "2", "", "", "Qzx", "饕")
                )
            else:
                category, costs = "Mechanical" if asset == MILL else "", (COST, UNIT_PRICE) if number == 2 else ("", "")
                others = "Lee", f"paid {UNIT_PRICE} to the vendor"
                rows.append((f"WO-{number}", date, *asset, "Corrective", code, category, *texts, "1", *costs, *others))
    return rows


def populate_site(desks, subscribers):
    """Fill the site. Each of `subscribers` subscribes to all warnings first, and so is pushed those it may see."""
    site, now, conversations = desks.site, desks.now(), Conversations(desks)
    (site.home / "vocabulary.toml").write_text(VOCABULARY, "utf-8")
    tables = {"log.csv": [HEADER, *list_rows(now)], "codes.csv": CODES}
    import_into(site, [write_table(site.home / name, rows) for name, rows in tables.items()])

    advisor = site.advisor()
    merge(site, [advisor.repairs(part)[0].key for part in ("strainer", "qzx hose")], "Qzx")
    for text in (*NOTES, "the qzx gantry is stuck"):
        conversations.reply(Message(OWNER, OWNER, text))

    def save_record(person, days_ago=40, **fields):
        desks.people.set(person)
        asker = desks.people.asker(Message(person.id, person.id, ""))
        reported = now.replace(hour=10) - timedelta(days_ago)
        desks.open(asker, now).journal.save(Case(reported=reported, **fields), "en")

    hidden_fields = {"asset": "QZX-07", "symptom": "Qzxp qzxl", "cause": "Seal worn by Qzx", "spares": "qzx"}
    costs = {"cost": float(RECORDED_COST), "other": (("As told", f"changed the seal for {RECORDED_COST}"),)}
    hidden_case = next(stored.number for stored in site.store.all_cases() if stored.case.cause == "Seal worn by Qzx")
    supervisor = Person("web:qzx", Role.SUPERVISOR, name="Qzx")
    save_record(supervisor, **hidden_fields, repair="Qzxr seal", other=(("As told", "qzx"),))
    save_record(supervisor, **hidden_fields, repair="Tightened qzx gland", in_vain=True)
    save_record(Person("web:qzx2", Role.COLLEAGUE, frozenset({HIDDEN})), **hidden_fields, repair="Qzxr qzx gland")
    visible_fields = {"asset": "P-01", "symptom": "Pump leaking", "cause": "Seal worn", "repair": "Replaced seal"}
    save_record(Person("web:sam", Role.SUPERVISOR), **visible_fields, like=hidden_case)
    save_record(Person("web:lee", Role.COLLEAGUE, frozenset({VISIBLE})), **visible_fields, **costs)
    technician = Person("web:ted", Role.TECHNICIAN, frozenset({VISIBLE}))
    # Each of these may duplicate the previous day's work order. The last names no asset, and pairs with a hidden one.
    save_record(technician, 19, **visible_fields, **costs)
    save_record(supervisor, 59, **hidden_fields, repair="Qzxr seal")
    save_record(technician, 74, symptom="Motor hot", repair="Cleaned fan")
    save_record(technician, 200, **visible_fields, **costs)  # merged into WO-1
    assert site.store.cases_labelled("WO-1")[0].merge

    for person in subscribers:
        conversations.reply(Message(person, person, "subscribe to all"))
    end = time.time()
    batch = Batch(desks.settings, end)
    minutes = range(-120, 1)
    for asset, channel in CHANNELS.items():
        values = [42 + minute % 3 / 10 + (30 if minute > -30 else 0) for minute in minutes]
        batch.add(asset, channel, [end + 60 * minute for minute in minutes], values)
    batch.save()
    with ThreadPoolExecutor(1) as executor:
        watcher = Watcher(desks, executor)
        for seconds in (0, 60):
            watcher.round(end + seconds)
