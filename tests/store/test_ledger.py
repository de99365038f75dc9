from concurrent.futures import ThreadPoolExecutor
from contextlib import closing


def test_entries_last_and_kinds_are_apart(store, open_store):
    odd = "名'\"\0" + "x" * 9000
    store.ledger.put("note", odd, {"text": odd})
    store.ledger.put("note", "b", {"text": "first"})
    store.ledger.put("note", "b", {"text": "second"})
    store.ledger.put("person", "b", {})
    store.ledger.delete("person", "never there")
    with closing(open_store()) as again:
        assert again.ledger.all("note") == {"b": {"text": "second"}, odd: {"text": odd}}
        again.ledger.delete("note", "b")
    assert (store.ledger.get("note", "b"), store.ledger.all("person")) == (None, {"b": {}})


def test_racing_updates_are_all_counted(store):
    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(store.ledger.next_number, ["tickets"] * 40)) == list(range(1, 41))


def test_writing_does_not_wait_for_an_import(store):
    with store.change():
        store.ledger.put("note", "a", {"text": "lock out first"})
        assert store.ledger.get("note", "a") == {"text": "lock out first"}


def test_all_entries_are_listed_and_replaced_at_once(store):
    store.ledger.put("note", "kept", {"text": "old"})
    store.ledger.put("token", "dropped", {})
    entries = [("counter", "x" * 9000, {"last": 7}), ("note", "kept", {"text": "新"})]
    store.ledger.replace_entries(reversed(entries))
    assert store.ledger.entries() == entries
    assert store.ledger.next_number("x" * 9000) == 8
    store.ledger.replace_entries([])
    assert store.ledger.entries() == []
