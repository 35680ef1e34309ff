"""The HTML report's layout and controls, at 360 px by touch and at 1,280 px by the keyboard."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys

from browser import DESKTOP, PHONE
from harness import BUILD, wait_until
from pages import Sample, seconds_in, window, write_page
from users import Finger, Keyboard

pytest_plugins = ["pages"]
pytestmark = [pytest.mark.once, pytest.mark.any_browser]


@pytest.fixture(params=[Finger, Keyboard])
def user(request, open_page, ring):
    return request.param(open_page(ring.file, screen=request.param.screen))


@pytest.fixture(scope="module")
def coupled(tmp_path_factory, module_box):
    """Rank 10 is "coupler 0", and 20 is "coupler 10"."""
    run = tmp_path_factory.mktemp("coupled")
    module_box.run([BUILD / "bin/simulate_trace", run, 40, 1, 30])
    file = write_page(module_box, run, "--components", "ocean=0-9,coupler=10-39", name="split.html")
    return Sample(run, file, module_box)


def test_charts_fit_the_screen_and_keep_the_size_of_their_labels(user):
    page = user.page
    assert page.script("return [innerWidth, document.documentElement.scrollWidth <= innerWidth]") \
        == [user.screen[0], True]
    charts = page.script("""return [...document.querySelectorAll('figure svg')].map(chart => [
        chart.getScreenCTM().a, chart.getBoundingClientRect().right,
        [...chart.querySelectorAll('.tick.x')].map(tick => tick.getBoundingClientRect())
          .some((box, index, all) => index > 0 && box.left < all[index - 1].right)])""")
    assert len(charts) >= 4
    for scale, right, labels_collide in charts:
        assert scale == pytest.approx(1, abs=0.01) and right <= user.screen[0]
        assert not labels_collide


def test_charts_follow_the_window(page):
    page.resize(PHONE)
    wait_until(lambda: page.script("return document.querySelector('#ranks .area')"
                                   ".width.baseVal.value") < PHONE[0])


def test_no_name_in_a_table_is_broken(user):
    assert user.page.script(r"""
        const broken = [];
        for (const {firstChild: text} of document.querySelectorAll('td.text')) {
          for (const word of text.nodeType === Node.TEXT_NODE ? text.data.matchAll(/\w+/g) : []) {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
          }
        }
        return broken""") == []


@pytest.mark.parametrize("label, section", [("Call sites", "sites"), ("Timeline", "timeline")])
def test_the_bar_does_not_cover_the_heading_that_it_jumps_to(user, label, section):
    user.press("nav a", label)
    assert 0 <= user.page.script(
        "return document.querySelector(`#${arguments[0]} h2`).getBoundingClientRect().top -"
        "document.querySelector('nav').getBoundingClientRect().bottom", section) < 30


def test_a_chart_reads_out_any_cell_and_the_busiest_pair_stays_named(user):
    assert user.read_cell("#ranks", 1, 3).startswith("rank 1 (ring) on ")
    assert user.read_cell("#peers", 0, 3, 2, 3) == "rank 2 to rank 0: 1 message, 2.93 KiB."
    assert re.fullmatch(r"Most bytes: from rank 1 \(ring 1\) to rank 2 \(.*\), 3.91 KiB.",
                        user.page.find("#peers .busiest").text)


def test_the_flame_graph_gives_the_slowest_rank_s_percentage(user, ring):
    step = ring.report.region("step", "late", component="ring")
    user.press("#regions .box", "late")
    above = re.search(r"the slowest is \+(\d+)%", user.page.find("#regions .readout").text)[1]
    assert int(above) == pytest.approx(100 * (step["max_seconds"] / (step["seconds"] / 2) - 1),
                                       abs=0.51)
    assert len(set(user.page.script("""return [0.58, 0.7].map(spread => {
        const box = document.querySelector('#regions .box:not(.above)');
        styleRegion(box, {spread, mpi_share: 0});
        return getComputedStyle(box).backgroundColor;
    })"""))) == 2


def span_in_readout(page):
    """The start is rounded, so this gives the earliest one that it may stand for."""
    length, start = re.search(r", (?:at least )?([\d.]+ \w+) from ([\d.]+) s",
                              page.find("#timeline .readout").text).groups()
    rounding = 0.5 * 10 ** -len(start.partition(".")[2])
    return float(start) - rounding, float(start) + seconds_in(length)[0]


def test_the_readout_follows_the_timeline_s_window(user):
    start, end = window(user.page)
    user.zoom_to_last_quarter()
    assert window(user.page) == pytest.approx([end - (end - start) / 4, end], abs=end / 100)
    for label in "Zoom in", "Earlier", "Earlier", "Zoom in", "Later":
        before = window(user.page)
        user.press("#timeline button", label)
        (left, right), (first, last) = window(user.page), span_in_readout(user.page)
        assert [left, right] != before and first <= right and last >= left - end / 100
    user.press("#timeline button", "Show all")
    assert window(user.page) == [start, end]


def test_a_finding_leads_to_a_call(user):
    user.press("#findings .moment", "Worst moment")
    assert re.search(r": MPI_\w+ at ring.c:.* Waited .* for rank \d",
                     user.page.find("#timeline .readout").text)
    assert user.page.script("const {top} = document.querySelector('#timeline svg')"
                            ".getBoundingClientRect(); return top > 0 && top < innerHeight / 2")


def test_a_tap_reads_a_call_and_does_not_zoom(open_page, ring):
    finger = Finger(open_page(ring.file, screen=PHONE))
    whole = window(finger.page)
    finger.press("#waits .moment", "worst")
    zoomed = window(finger.page)
    assert finger.read_cell("#timeline", 1, 3, 0, 3).startswith("rank 0 (ring 0): outside MPI")
    assert finger.read_cell("#timeline", 1, 3, 1, 3).startswith("rank 1 (ring 1): MPI_Recv at")
    assert window(finger.page) == zoomed != whole


def test_after_zooming_each_arrow_moves_on(open_page, coupled):
    small = write_page(coupled.box, coupled.report, "--page-limit", "200K", name="small.html")
    for file in coupled.file, small:
        page = open_page(file)
        page.labelled("#timeline button", "Zoom in").send_keys("+" * 8)
        left, right = window(page)
        assert right - left < 5e-6
        for key in Keys.ARROW_RIGHT, Keys.ARROW_LEFT:
            seen = set()
            for _ in range(4):
                page.find("#timeline svg").send_keys(key)
                seen.add(page.find("#timeline .readout").text)
            assert len(seen) == 4


def test_tab_reaches_every_control(open_page, ring):
    page = open_page(ring.file, screen=DESKTOP)
    count = page.script("""
        window.unvisited = new Set([...document.querySelectorAll(
          'a, button:not(.box), .box:first-child, input:not([type=radio]), :checked:not(option),' +
          'select, figure svg')].filter(control => control.checkVisibility()));
        addEventListener('focusin', ({target}) => unvisited.delete(target));
        document.querySelector('#theme').focus();
        return unvisited.size""")
    ActionChains(page.driver).send_keys(Keys.TAB * count).perform()
    assert count > 50 and page.script("return [...unvisited].map(each => each.outerHTML)") == []


def test_after_going_back_the_controls_agree_with_what_is_shown(page):
    def state():
        return (page.script("return [...document.querySelectorAll('input, select')]"
                            ".map(each => each.checked || each.value)"),
                page.texts("#sizes .readout, #peers .busiest, #sites .count"))

    fresh = state()
    page.find("#sizes select").send_keys("MPI_Recv")
    page.find("#peers [value=messages]").send_keys(Keys.SPACE)
    page.find("#sites input").send_keys("recv")
    chosen = state()
    assert chosen[0] != fresh[0] and chosen[1] != fresh[1]
    # The listener keeps the page out of the cache, where it would simply live on.
    page.script("addEventListener('unload', () => {})")
    page.leave_and_come_back()
    wait_until(lambda: page.texts("#sites td"))
    page.settle()
    assert state() in (fresh, chosen)


def test_a_filter_finds_a_rank_by_its_component_and_counts_its_matches(open_page, coupled):
    page = open_page(coupled.file)
    page.find("#ranks input").send_keys("coupler 0")
    assert [row["Rank"] for row in page.table("ranks")] == [10]
    page.find("#ranks input").send_keys(Keys.BACKSPACE)
    assert page.find("#ranks .count").text == \
        "The filter \u201ccoupler\u201d keeps 30 of 40 rows; showing 15."


def test_a_rank_in_a_filter_matches_no_other_number(page):
    kept = page.script("""return ['ring 0', 'rank 1', 'ring 1 recv'].map(matcherFor).map(matches =>
        ['MPI_Recv at ring.c:10\\nrank 0 (ring 0)', 'MPI_Recv at ring.c:20\\nrank 1 (ring 1)',
         'MPI_Recv at ring.c:1\\nrank 10 (ring 10)'].map(matches))""")
    assert kept == [[True, False, False], [False, True, False], [False, True, False]]


def test_sorting_by_time_puts_untimed_rows_last_either_way(user):
    for order in "descending", "ascending":
        user.press("#calls th button", "Per rank")
        times = [row["Per rank"] for row in user.page.table("calls")]
        timed = sorted(filter(None, times), reverse=order == "descending")
        assert user.page.texts(f"#calls th[aria-sort={order}]") == ["Per rank"]
        assert len(timed) < len(times) and times[:len(timed)] == timed
