"""The chat page, in a real browser the size of a phone."""

import re
import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

from actions.reply import Reply
from bot.people import OWNER
from tests.bot.plant import MARKUP, desks_of
from tests.bot.two_shops import CHART, SHEET

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"width": 375, "height": 740}

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        pytest.skip("the page was not tested: there is no chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=found, args=OFFLINE) as launched:
        yield launched


@pytest.fixture(scope="module")
def address(start_server, site) -> str:
    return start_server("serve", FAULTBOT_HOME=str(site.home))[0]


@pytest.fixture
def page(browser, address) -> Iterator[Page]:
    """Fails the test on a script error, or on anything that the content security policy had to stop."""
    problems = []
    with browser.new_context(viewport=PHONE, locale="en-GB") as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: problems.append(error.message))
        opened.on("console", lambda line: "Policy" in line.text and problems.append(line.text))
        assert "default-src 'none'" in opened.goto(address).headers["content-security-policy"]
        yield opened
    assert problems == []


def ask(page: Page, text: str) -> None:
    page.locator("#message").fill(text)
    page.keyboard.press("Enter")


def fits(page: Page) -> bool:
    return page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_cards_then_more_then_a_case(page):
    ask(page, "pump noisy")
    cards = page.get_by_role("article")
    expect(cards).to_have_count(3)
    expect(cards.first.get_by_role("heading")).to_have_text("Bearing worn")
    expect(cards.first.get_by_role("progressbar", name="Probability")).to_be_visible()
    page.get_by_role("button", name="More").click()
    expect(cards).to_have_count(5)
    cards.first.get_by_role("button", name="WO-").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("6205 bearing")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_graph_is_drawn_in_the_language_of_the_answer(page):
    ask(page, "主轴异响")
    page.get_by_role("button", name="图谱").first.click()
    expect(page.locator("figure svg")).to_have_accessible_name(
        "现象: 主轴异响 (5). 原因: 拉刀碟簧断裂 (5). 处理: 更换碟簧 (5)"
    )
    assert fits(page)


def test_text_from_users_and_logs_stays_text_and_fits(page):
    ask(page, f"curtain torn {MARKUP}")
    page.get_by_role("button", name="Graph").first.click()
    expect(page.locator("figure svg")).to_be_visible()
    page.get_by_role("button", name="WO-").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    expect(page.locator(".asked")).to_contain_text(MARKUP)
    expect(page.locator("main img, dialog img")).to_have_count(0)
    assert fits(page)


def test_enter_in_an_input_method_does_not_send(page):
    box = page.locator("#message")
    box.fill("zhuzhou")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(box).to_have_value("zhuzhou")
    expect(page.locator(".asked")).to_have_count(0)


def test_the_pages_language_answers_a_message_without_one(page):
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("button", name="发送")).to_be_visible()
    ask(page, "E305")
    expect(page.get_by_role("log")).to_contain_text("报过此代码")


def test_a_lost_message_can_be_sent_again(page):
    page.route("**/api/message", lambda route: route.abort(), times=1)
    ask(page, "pump noisy")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("article")).to_have_count(3)


def test_the_page_asks_for_the_token(page, start_server, site):
    page.goto(start_server("serve", FAULTBOT_HOME=str(site.home), FAULTBOT_TOKEN="sesame")[0])
    page.locator("#token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")
    page.locator("#token").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator("#case-count")).to_have_text("34 cases in the log")
    page.reload()
    ask(page, "pump noisy")
    expect(page.get_by_role("article")).to_have_count(3)


def test_a_push_arrives_unasked_with_its_chart_and_its_file(page, site):
    expect(page.locator("#case-count")).to_have_text("34 cases in the log")
    buttons = [{"title": "Causes", "payload": "pump noisy"}]
    warning = Reply(f"P-01 is warming {MARKUP}", "en", buttons=buttons, attachments=[CHART, SHEET])
    desks_of(site).post.push(OWNER, warning, "warming")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # saves waiting for the next look
    expect(page.locator(".push")).to_contain_text(MARKUP)
    expect(page.get_by_role("img", name="Chart")).not_to_have_js_property("naturalWidth", 0)
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {SHEET['name']}").click()
    assert (started.value.suggested_filename, started.value.path().read_bytes()[:2]) == (SHEET["name"], b"PK")
    page.get_by_role("button", name="Causes").click()
    expect(page.get_by_role("article").first).to_contain_text("Bearing worn")
    assert fits(page)
    page.reload()
    expect(page.locator(".push .when")).to_have_text("Sent earlier")


def test_notes_come_before_repairs_and_the_closing_after_the_cards(page):
    def add_to_reply(route):
        reply = route.fetch().json()
        reply["cards"][0] |= {"notes": [f"Lock out {MARKUP}"], "flag": "tried"}
        reply["cards"][0]["repairs"][0]["held"] = "held 7 of 8 times"
        route.fulfill(json=reply | {"closing": "Is it hot?"})

    page.route("**/api/message", add_to_reply)
    ask(page, "pump noisy")
    order = ["Bearing worn", "tried", f"Lock out {MARKUP}", "Replaced bearing", "held 7 of 8", "Impeller", "Is it hot?"]
    expect(page.locator(".reply").last).to_have_text(re.compile(".*".join(map(re.escape, order))))
    assert fits(page)
