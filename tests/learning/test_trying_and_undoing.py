from datetime import timedelta

from actions.asker import Role

NOISY = ("P-01 is noisy", "…1. Bearing worn…2. Impeller cracked…")
FUSE = ("log: P-01 fuse blown, replaced it", "I will record…")


def test_tried_gives_the_next_causes_at_once_and_offers_to_record_the_attempt(plant):
    reply = plant.talk(
        "ann", NOISY, ("tried that", "…1. Impeller cracked…Tried, and did not help: Replaced bearing\n…")
    )
    assert "Replaced bearing" in reply.closing
    assert plant.recorded() == []
    plant.talk("ann", ("save", "Saved as CHAT-1…"))
    [case] = plant.recorded()
    assert (case.in_vain, case.asset, case.symptom) == (True, "P-01", "P-01 is noisy")
    assert case.like
    plant.talk("bo", ("pump noisy", "…Bearing worn (…%, 9 cases)…1 tried in vain…"))
    plant.talk("bo", ("CHAT-1", "…Tried, and did not help: Replaced bearing…Recorded by: …ann…"))
    plant.talk("ann", ("undo", "Undone: CHAT-1 (…Replaced bearing (did not help))…"))
    assert plant.recorded() == []


def test_a_cause_that_was_only_checked_is_no_repair(plant):
    reply = plant.talk("ann", ("VM-01主轴异响", "…"), ("第一个查过了没问题", "…1. 皮带松动…"))
    assert "试过但无效" not in reply.text


def test_all_tried_and_nothing_to_try(plant):
    plant.talk("ann", ("tried 1", "I have not suggested anything yet.…"))
    shown = {card["cause"] for card in plant.talk("ann", NOISY).cards}
    plant.talk("ann", ("tried 7", "I have shown only 3.…"))
    assert plant.say("ann", "none of those").cards[0]["cause"] not in shown


def test_an_attempt_of_ones_own_is_recorded_in_ones_own_words(plant):
    plant.talk(
        "ann",
        NOISY,
        ("already replaced the fan, no difference", "…Symptom: P-01 is noisy\nTried, and did not help: …the fan\n…"),
        ("yes", "Saved…"),
    )
    assert [(case.in_vain, case.like) for case in plant.recorded()] == [(True, 0)]


def test_an_undo_that_is_handled_twice_takes_one_record(plant):
    plant.talk("ann", ("undo", "You have recorded nothing to undo."), FUSE, ("yes", "Saved as CHAT-1…"))
    plant.talk("ann", ("log: P-02 seal leaking, replaced it", "…"), ("yes", "Saved as CHAT-2…"))
    slots = plant.slots["ann"]
    plant.talk("ann", ("undo", "Undone: CHAT-2…"))
    plant.slots["ann"] = slots
    plant.talk("ann", ("undo", "Already undone: CHAT-2.…"))
    assert [case.id for case in plant.recorded()] == ["CHAT-1"]


def test_an_undone_record_can_be_corrected_and_saved_again(plant):
    plant.talk("ann", FUSE, ("yes", "…"), ("undo", "Undone…"), ("asset: P-02", "…P-02…"), ("yes", "Saved as CHAT-2…"))
    assert [case.asset for case in plant.recorded()] == ["P-02"]


def test_undo_drops_a_draft_first_and_asks_about_an_old_record(plant):
    plant.talk("ann", FUSE, ("yes", "…"), ("log: P-02 seal leaking, replaced it", "…"), ("undo", "Nothing was saved."))
    plant.now += timedelta(days=2)
    plant.talk("ann", ("undo", "Your last record is CHAT-1 (…). Undo it?"), ("no", "Nothing was changed."))
    assert len(plant.recorded()) == 1
    plant.talk("ann", ("take that back", "…Undo it?"), ("yes", "Undone: CHAT-1…"))


def test_only_a_supervisor_of_the_workshop_undoes_anothers_record(plant):
    plant.hire("max", Role.SUPERVISOR, "Machining")
    plant.talk("ann", FUSE, ("yes", "Saved as CHAT-1…"))
    plant.talk("bo", ("undo CHAT-1", "CHAT-1 is someone else's record.…"))
    plant.talk("max", ("undo CHAT-1", "There is no record CHAT-1…"))
    plant.talk("sue", ("undo WO-1", "There is no record WO-1…"), ("撤销 chat-1", "已撤销 CHAT-1…"))
    assert plant.recorded() == []


def test_naming_a_suggested_repair_that_did_not_help_moves_it_down(plant):
    plant.talk("ann", NOISY, ("replaced the bearing but still noisy", "…1. Impeller cracked…help: Replaced bearing…"))
    plant.talk("bo", ("VM-01主轴异响", "…1. 拉刀碟簧断裂…"), ("换了碟簧还是响", "…1. 皮带松动…试过但无效：更换碟簧…"))


def test_that_means_the_cause_whose_repair_was_just_asked_for(plant):
    asked = ("how do I fix the second one", "…Impeller cracked…")
    plant.talk("ann", NOISY, asked, ("tried that", "…did not help: Replaced impeller\n…"))
    plant.talk("bo", NOISY, asked, ("that fixed it", "I will record this:…Cause: Impeller cracked\n…"))
