"""Readings from files, over HTTP and through a real broker."""

import shutil
import time
from datetime import UTC, datetime

import pytest
from aiohttp.test_utils import TestClient, TestServer
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from actions.asker import Role
from bot.channels.web import Welcome
from bot.cli import app
from bot.readings.batch import Batch
from bot.readings.records import add_records, unpack_envelope
from bot.readings.store import Readings
from bot.server.app import build_app
from bot.settings import Settings
from nlu_models.errors import UserError
from tests.watch.rig import steady

NOON = int(datetime(2025, 6, 1, 4, tzinfo=UTC).timestamp())  # in Shanghai
TOKEN = {"Authorization": "Bearer secret"}


def stored(home):
    readings = Readings(home)
    return {(s.asset, s.name): readings.latest(s.id, time.time() + 1e6, 10**6)[::-1] for s in readings.sources()}


@pytest.fixture
def faultbot(open_plant, tmp_path):
    def run(*words):
        variables = {
            "FAULTBOT_HOME": str(tmp_path),
            "FAULTBOT_TIMEZONE": "Asia/Shanghai",
            "FAULTBOT_LANGUAGE": "en",
            "FAULTBOT_WECOM_WEBHOOK__GROUPS": '{"line1": "made-up"}',
        }
        return CliRunner().invoke(app, list(map(str, words)), env=variables, catch_exceptions=False).stdout

    open_plant()
    return run


def test_a_file_is_imported_once_on_the_sites_clock(faultbot, tmp_path):
    file = tmp_path / "vm03_june.csv"
    file.write_text(
        "time,spindle_temp\n2025-06-01 12:00,41\n2025-06-01 12:01,-9999\n2025-06-01 12:02,43\n2099-01-01 00:00,1"
    )
    assert "nothing was written" in faultbot("readings", "import", file, "--dry-run")
    assert stored(tmp_path) == {}
    report = faultbot("readings", "import", file)
    assert "2 readings, 2 of them new" in report
    assert "dated in the future" in report
    assert "0 of them new" in faultbot("readings", "import", file)
    assert stored(tmp_path) == {("VM-03", "spindle_temp"): [(NOON, 41), (NOON + 120, 43)]}
    assert "2025-06-01 12:00 to 2025-06-01 12:02; signal: spindle temperature" in faultbot("readings", "list")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("readings.db")} == {0o600}
    faultbot("readings", "remove", "vm 3")
    assert stored(tmp_path) == {}


def test_one_bad_file_stops_the_whole_import(faultbot, tmp_path):
    (tmp_path / "good.csv").write_text("time,temp\n2025-06-01 12:00,41\n")
    (tmp_path / "undated.csv").write_text("temp,flow\n41.5,3.1\n40.2,3.3\n")
    with pytest.raises(UserError, match="no dates"):
        faultbot("readings", "import", tmp_path / "good.csv", tmp_path / "undated.csv")
    assert stored(tmp_path) == {}


def test_an_administrator_subscribes_a_chat_that_cannot_type(faultbot, open_plant):
    assert "line1: Machining, in zh" in faultbot(
        "subscriptions", "add", "wecom-webhook:line1", "machining", "--language", "zh"
    )
    for wrong in (("wecom-webhook:line2",), ("line1",), ("wecom-webhook:line1", "VM-99")):
        with pytest.raises(UserError):
            faultbot("subscriptions", "add", *wrong)
    plant = open_plant()
    plant.send(range(-100, 1), lambda minute: 70)
    plant.run(1, None)
    [job] = plant.desks.state.queues.claim("out:wecom-webhook", "test", 5, 60)
    assert (job.lane, job.body["reply"]["language"]) == ("wecom-webhook:line1", "zh")
    faultbot("subscriptions", "remove", "wecom-webhook:line1")
    assert "Nobody" in faultbot("subscriptions", "list")


def test_train_learns_forecasts_where_the_log_is_too_small_and_a_worker_takes_them_up(faultbot, open_plant, tmp_path):
    plant = open_plant()
    plant.send(range(-300, 1), steady)
    before = plant.say("forecast VM-03").facts["forecast"]
    report = faultbot("train")
    assert "VM-03 spindle_temp:" in report
    assert "No text model was trained" in report
    folder = tmp_path / "forecasts/1"
    assert {path.suffix for path in folder.iterdir()} == {".json", ".onnx"}
    # Whether the LSTM wins on noise is chance, so the next version says that it did.
    card = shutil.copytree(folder, folder.with_name("2")) / "forecasts.json"
    card.write_text(card.read_text().replace('"serves":false', '"serves":true'))
    assert plant.say("forecast VM-03").facts["forecast"]["method"] == "lstm" != before["method"]
    folder.with_name("3").mkdir()
    assert plant.say("forecast VM-03").facts["forecast"] == before


def test_readings_are_thinned_and_the_oldest_dropped(tmp_path):
    settings = Settings(home=tmp_path, warnings={"thin_seconds": 10, "keep_readings": 1000})
    for start in range(0, 30_000, 5000):
        batch = Batch(settings, NOON + 1e6)
        batch.add("P-1", "flow", range(NOON + start, NOON + start + 5000), range(start, start + 5000))
        batch.save()
    [points] = stored(tmp_path).values()
    assert (len(points), points[0], points[-1]) == (1000, (NOON + 20_000, 20_009), (NOON + 29_990, 29_999))


_KEYS = st.sampled_from(["asset", "channel", "value", "values", "time", "x"])
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just(NOON),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner),
    max_leaves=8,
)


@given(records=st.lists(_JSON | st.dictionaries(_KEYS, _JSON), max_size=4))
def test_any_json_is_accepted_or_refused(records):
    batch = Batch(Settings.model_construct(timezone="UTC"), NOON)
    add_records(batch, records)
    assert batch.accepted + batch.refused.total() >= len(records)


@pytest.mark.parametrize(
    "body",
    [
        *(
            {"channel": "T", "value": 1, key: "2025-06-01 12:00"}
            for key in ("date", "DateTime", "@timestamp", "采集时间")
        ),
        {"channel": "T", "value": 1, "t": NOON * 1000},
        {"channel": "T", "value": 1, "date": "2025-06-01", "time": "12:00:00"},
        {"channel": "T", "value": 1, "date": "2025-06-01", "created_at": NOON},
        {"T": 1, "Date": "2025-06-01T04:00:00Z"},
        {"values": {"T": 1, "time": NOON}},
        {"date": NOON, "readings": [{"channel": "T", "value": 1}]},
    ],
)
def test_the_time_of_a_json_reading_is_found_under_any_name_for_a_time(body):
    batch = Batch(Settings.model_construct(timezone="Asia/Shanghai"), NOON + 86400)
    add_records(batch, unpack_envelope({"asset": "P-1", **body}))
    assert (batch.points, batch.refused) == ({("P-1", "T"): [(NOON, 1)]}, {})


@pytest.mark.parametrize(
    "fields", [{"when": "2025-06-01 12:00"}, {"at": NOON}, {"date": "yesterday"}, {"time": "12:00"}]
)
def test_a_json_time_that_cannot_be_used_is_refused(fields):
    batch = Batch(Settings.model_construct(timezone="UTC"), NOON + 86400)
    add_records(batch, [{"asset": "P-1", "channel": "T", "value": 1, "firmware": "1.2.3", **fields}])
    [reason] = batch.refused
    assert "time" in reason and not batch.accepted


def test_a_live_reading_in_the_repeated_hour_of_autumn_is_not_an_hour_old():
    now = int(datetime(2024, 10, 27, 1, 30, tzinfo=UTC).timestamp())
    batch = Batch(Settings.model_construct(timezone="Europe/Berlin"), now)
    add_records(batch, [{"asset": "P-1", "T": 1, "time": "2024-10-27 02:30"}])
    assert batch.points == {("P-1", "T"): [(now, 1)]}


async def test_http_takes_what_is_good_and_says_what_was_not(open_plant, tmp_path):
    plant = open_plant(token="secret")
    plant.hire("ann", Role.SUPERVISOR)
    one = {"asset": "VM-03", "channel": "temp"}
    body = [
        {**one, "value": 1, "time": "2025-06-01 12:00"},
        {**one, "value": "2", "time": "2025-06-01T04:00:00Z"},
        {**one, "value": 3, "time": (NOON - 60) * 1000},
        {"asset": "VM-03", "time": NOON, "values": {"flow": 4, "temp2": None}},
        {**one, "value": 5, "time": time.time() + 3600},
        {**one, "value": 6, "time": "yesterday"},
        {"channel": "temp", "value": 7},
    ]
    async with TestClient(TestServer(build_app(plant.desks, Welcome()))) as client:

        async def post(body, headers=TOKEN):
            return await client.post("/api/readings", json=body, headers=headers)

        assert (await post(body, {})).status == 401
        assert (await post(body, {"Authorization": f"Bearer {plant.desks.people.new_token('web:ann')}"})).status == 403
        statuses = [(await post(wrong)).status for wrong in ("x", body[-1], body[:1] * 10_001, ["x" * 2**20])]
        assert (statuses, stored(tmp_path)) == ([400, 400, 413, 413], {})
        report = await (await post(body)).json()
        assert (await post(body[1:2] * 5000)).status == 200
    assert (report["accepted"], list(report["refused"].values())) == (4, [1, 1, 1, 1])
    assert stored(tmp_path) == {("VM-03", "temp"): [(NOON - 60, 3), (NOON, 2)], ("VM-03", "flow"): [(NOON, 4)]}


@pytest.mark.parametrize(
    "wrong",
    [
        {"mqtt": {"url": "mqtt://ann:hunter2@127.0.0.1"}},
        {"mqtt": {"topics": ["plant/#"]}},
        {"mqtt": {"topics": ["$share/{asset}/{channel}"]}},
        {"warnings": {"limits": {"P-1": {"flow": {"low": 5, "high": 1}}}}},
    ],
)
def test_wrong_settings_are_refused(wrong, tmp_path):
    with pytest.raises(UserError) as error:
        Settings(home=tmp_path, **wrong)
    assert "hunter2" not in str(error.value)


def test_rows_that_disagree_at_one_time_are_reported(faultbot, tmp_path):
    (tmp_path / "P-1.csv").write_text(
        "time,temp\n2025-06-01 12:00,41.5\n2025-06-01 12:00,95.5\n2025-06-01 12:00,95.5\n"
    )
    assert "the same time and another value: 1." in faultbot("readings", "import", tmp_path / "P-1.csv")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("time,Plant/K-02/Temp,[default]Line1/K-03/Oil/Temp", [("K-02", "Temp"), ("K-03", "Oil/Temp")]),
        ("time,VM03_temp,AC-01 flow", [("VM03", "temp"), ("AC-01", "flow")]),
        ("time,L1_current,TT-101.PV,flow m3/h", [("log", "L1_current"), ("log", "TT-101.PV"), ("log", "flow m3/h")]),
        (
            "Start,2025-06-01\nInterval,1h\n,\\\\PI1\\K-02.VIB.PV,\\\\PI1\\K-03.VIB.PV\nunits,mm/s,mm/s",
            [("K-02", "VIB"), ("K-03", "VIB")],
        ),
        (
            "报表\n时间,1#泵,,2#泵,\n,电流,温度,电流,温度\n,A,℃,A,℃",
            [(f"{n}#泵", name) for n in "12" for name in ("电流", "温度")],
        ),
    ],
)
def test_tags_and_column_groups_name_their_assets(faultbot, tmp_path, header, expected):
    values = ",".join(f"{index}.5" for index in range(len(expected)))
    (tmp_path / "log.txt").write_text(f"{header}\n2025-06-01 12:00,{values}\n2025-06-01 12:01,{values}\n")
    faultbot("readings", "import", tmp_path / "log.txt")
    assert {names: points[0] for names, points in stored(tmp_path).items()} == {
        names: (NOON, index + 0.5) for index, names in enumerate(expected)
    }


def test_a_running_flag_may_be_sent_in_words(tmp_path):
    batch = Batch(Settings(home=tmp_path), NOON)
    words = ["RUNNING", "stopped", "On", "停机"]
    add_records(batch, [{"asset": "P-01", "time": NOON + index, "run": word} for index, word in enumerate(words)])
    batch.save()
    assert [value for _, value in stored(tmp_path)["P-01", "run"]] == [1, 0, 1, 0]
