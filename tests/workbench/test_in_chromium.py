"""Each use of the workbench, on both hosts, in a real browser."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from browser import chromium, web_space
from command_line import ROOT
from playwright.sync_api import expect

import pysolve

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")]
PATIENCE = 180_000
expect.set_options(timeout=PATIENCE)

PILE = """game pile(N = 5)
players a, b
state pile: 0..9 = N
move take(n in 1..3) if n <= pile: pile -= n
stuck loses
"""
NIM = "initial(5).\nmove(N, take(K), M) :- between(1, 3, K), M is N - K, M >= 0.\n"
SPINS = "initial(a).\nmove(a, go, b) :- repeat, fail.\n"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def opened(browser, address):
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.set_default_timeout(PATIENCE)
    page.trouble = []
    page.on("pageerror", lambda error: page.trouble.append(str(error)))
    here = urlsplit(address).netloc
    page.context.on(
        "request", lambda sent: urlsplit(sent.url).netloc in (here, "") or page.trouble.append(sent.url)
    )
    page.goto(address)
    return page


@pytest.fixture(scope="module", params=["local", "static"])
def host(request, browser, tmp_path_factory):
    if request.param == "local":
        with pysolve.open_workbench(port=0, browser=False) as workbench:
            yield opened(browser, workbench.address)
    else:
        with web_space(pysolve.site(tmp_path_factory.mktemp("site")).folder) as address:
            yield opened(browser, address)


@pytest.fixture
def page(host):
    host.click("#tab-play")
    yield host
    assert host.trouble == []


def load(page, name, text):
    content = text if isinstance(text, bytes) else text.encode()
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})
    expect(page.locator("#name")).to_have_value(name)


def choose(page, example):
    page.select_option("#games", page.locator("#games option", has_text=f"{example}:").get_attribute("value"))


def says(page, selector, text):
    """A busy machine may not solve in the first few seconds, and then the user would press Solve."""
    wanted = page.locator(selector).filter(has_text=text).first
    while not wanted.is_visible():
        expect(wanted.or_(page.locator("#solve:visible")).first).to_be_visible()
        page.evaluate("document.querySelector('#solve:not([hidden])')?.click()")


def square(page, move):
    return page.locator(f'#board button[title="{move}"]')


@pytest.mark.parametrize(
    "example, corner, edge, win",
    [("mnk.game", "mark(1,1)", "mark(1,2)", "mark(2,2)"), ("tictactoe.pl", "mark(1)", "mark(2)", "mark(5)")],
)
def test_clicking_a_board_shows_each_move_in_words(page, example, corner, edge, win):
    choose(page, example)
    says(page, "#verdict", "a draw")
    square(page, corner).click()
    square(page, edge).click()
    says(page, f'#board button[title="{win}"]', re.compile(r"▲\s+win in 5"))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#turn")).to_have_text("o to move")


def test_a_piece_moves_in_two_clicks(page):
    page.uncheck("#hints")
    choose(page, "breakthrough.game")
    page.click('#board button[data-key="4,0"]')
    page.click('#board button[data-key="3,1"]')
    expect(page.locator("#turn")).to_have_text("black to move")
    expect(page.locator("#played [aria-current]")).to_have_text(re.compile(r"1,2,2,3|a2-b3"))
    load(page, "pile.game", PILE)
    page.check("#hints")


def test_the_solver_punishes_a_slip_and_undo_takes_back_both_moves(page):
    load(page, "pile.game", PILE)
    page.select_option("#opponent", "b")
    page.locator('#moves button[title="take(2)"]').press("Enter")
    expect(page.locator("#turn")).to_have_text("Game over: b wins")
    page.click("#undo")
    expect(page.locator("#played [aria-current]")).to_have_text("start")
    page.select_option("#opponent", "")


def test_editing_marks_errors_and_takes_parameters(page):
    load(page, "pile.game", PILE.replace("\n", "\r\n").encode("utf-16"))
    says(page, "#verdict", "a wins")
    expect(page.locator(".tok-keyword").first).to_have_text("game")
    page.fill("#parameters input", "8")
    page.keyboard.press("Enter")
    says(page, "#verdict", "a loses")
    page.fill(".cm-content", PILE.replace("<= pile", "<= pule"))
    expect(page.locator(".cm-lintRange-error")).to_have_text("pule")
    expect(page.locator("#faults")).to_contain_text("did you mean pile?")


@pytest.mark.parametrize("name, text, line", [("pile.game", PILE, "move take"), ("nim.pl", NIM, "move(N")])
def test_why_lights_the_line_that_forbids_a_move(page, name, text, line):
    load(page, name, text)
    page.click('#moves button[title="take(3)"]')
    page.click("#tab-why")
    expect(page.locator("#because h2")).to_contain_text("wins")
    page.click("#explain")
    expect(page.locator("#because pre")).to_contain_text("take(2)")
    page.fill("#why-move", "take(3)")
    page.keyboard.press("Enter")
    expect(page.locator("#because h2")).to_contain_text("not legal")
    expect(page.locator(".cm-line.lit.failed")).to_contain_text(line)


def test_check_steps_to_the_fault(page):
    load(page, "faulty.game", PILE.replace("n <= pile", "n <= pile or pile == 1"))
    page.click("#tab-check")
    page.click("#run-check")
    page.locator("#checked").get_by_text("Step to it").first.click()
    expect(page.locator("#played li")).to_have_count(3)
    expect(page.locator("#faults")).to_contain_text("line 4")


def test_alpha_beta_is_stepped_through_and_practised(page):
    load(page, "t.tree", "[[3, 5], [2, 9]]")
    page.click("#tab-search")
    stepper = page.frame_locator("#stepper iframe")
    stepper.locator("#next").click()
    expect(stepper.locator("#count")).to_contain_text("2 of")
    page.click("#tab-practice")
    for _ in range(2):
        page.get_by_label("cut the move to node 1.2").click()
        expect(page.locator("#told")).to_have_text(re.compile(r"^(✗ Wrong. Not justified|10 to go)"))
    for node, entries in {"root": "-inf inf 3", "1": "-inf inf 3", "2": "3 inf 2"}.items():
        for field, typed in zip(("α", "β", "value"), entries.split(), strict=True):
            page.get_by_label(f"{field} of node {node}").fill(typed)
    page.get_by_label("cut the move to node 2.2").click()
    expect(page.locator("#told")).to_contain_text("that is the whole search")


def test_text_stays_text(page):
    load(page, "<b>.pl", "initial(a).\nmove(a, '<img src=x onerror=alert(1)>', b).\n")
    expect(page.locator("#moves")).to_contain_text("<img")
    expect(page.locator("img:not(.cm-widgetBuffer)")).to_have_count(0)


def test_rules_that_loop_can_be_stopped_and_work_survives_a_reload(page):
    load(page, "spins.pl", SPINS)
    expect(page.locator("#status")).to_have_text(re.compile(r"Reading the rules… \d+ s"))
    page.click("#stop")
    expect(page.locator("#status")).to_have_text("Stopped")
    load(page, "pile.game", PILE)
    page.click('#moves button[title="take(1)"]')
    expect(page.locator("#turn")).to_have_text("b to move")
    page.reload()
    says(page, "#verdict", "b loses")


def test_prolog_from_a_link_waits_for_agreement(page):
    load(page, "nim.pl", NIM)
    page.click('#moves button[title="take(1)"]')
    page.click("#share")
    expect(page.locator("#link")).to_have_value(re.compile(r"^http://[\d.:]+/#v1="))
    link = page.input_value("#link")
    page.keyboard.press("Escape")
    guest = opened(page.context.browser, page.url + link[link.index("#") :])
    expect(guest.locator(".cm-content")).to_contain_text("between")
    guest.reload()
    expect(guest.locator("#status")).to_have_text("Waiting for you to agree")
    expect(guest.locator("#moves li")).to_have_count(0)
    guest.click("#agree")
    says(guest, "#verdict", "second loses")
    guest.context.close()


def test_it_fits_a_phone(page):
    choose(page, "mnk.game")
    page.set_viewport_size({"width": 375, "height": 700})
    square(page, "mark(2,2)").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.click("#tab-rules")
    expect(page.locator(".cm-content")).to_be_visible()
    page.set_viewport_size({"width": 1280, "height": 720})


def test_the_local_host_follows_the_file_and_runs_nothing_from_a_link(browser, tmp_path):
    (path := tmp_path / "pile.game").write_text(PILE)
    with pysolve.open_workbench(path, port=0, browser=False, params={"N": 4}) as workbench:
        page = opened(browser, workbench.address)
        says(page, "#verdict", "a loses")
        path.write_text(PILE.replace("stuck loses", "stuck wins"))
        says(page, "#verdict", "a wins")
        asked = []
        page.on("request", lambda sent: asked.append(sent.post_data or ""))
        page.goto(workbench.address + (ROOT / "tests/released/workbench-link-1.txt").read_text().strip())
        expect(page.locator("#consent")).to_be_visible()
        page.click("#tab-check")
        page.click("#run-check")
        assert not any("shared" in body for body in asked)
        page.click("#agree")
        expect(page.locator("#played [aria-current]")).to_have_text("2")
        page.context.close()
