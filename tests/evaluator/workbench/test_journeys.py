"""What an analyst does, in a real browser."""

import json
import re

from playwright.sync_api import expect

from relmap.schemas.clusterings import ClusteringOptions
from relmap.schemas.references import NewReference
from relmap.settings import Settings
from relmap_cli.embedded import serving


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def heading(page):
    return page.get_by_role("heading", level=1)


def toast(page):
    return page.locator(".toast")


def test_from_text_and_files_to_a_fact_and_its_source(page, articles):
    page.goto("/")
    page.get_by_label("Corpus, new or existing").fill("no/slash")
    page.get_by_label("Paste text").fill("😀 Good news. Oracle acquired NetSuite in 2016.")
    press(page, "Find relations")
    expect(toast(page)).to_contain_text("will not do as a name")
    expect(page.get_by_label("Paste text")).to_have_value(re.compile("NetSuite"))

    page.get_by_label("Corpus, new or existing").fill("first steps")
    files = {"articles.jsonl": "\n".join(map(json.dumps, articles)), "broken.json": "{"}
    page.locator("[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    )
    press(page, "Find relations")
    expect(page.get_by_text("broken.json").first).to_be_visible()
    press(page, "Build the map")
    expect(heading(page)).to_have_text("first steps")
    expect(page.get_by_role("heading", name="Filtering funnel")).to_be_visible()

    page.locator(".bars a").first.click()
    expect(page.get_by_role("img", name=re.compile("Mentions from"))).to_be_visible()
    follow(page, "Facts")
    page.get_by_label("Relation").fill("buy")
    page.get_by_label("Object").fill("NetSuite")
    press(page, "Ask")
    expect(page.locator(".sentence mark")).to_have_text(["Oracle", "acquired", "NetSuite"])
    page.get_by_role("link", name="Source document").click()
    expect(page.locator("mark:target")).to_have_text("Oracle")
    follow(page, "Oracle")
    expect(page.locator(".network .node text:visible", has_text="NetSuite")).to_be_visible()


def test_edits_last_into_next_weeks_map(page, workbench, make_map, articles):
    make_map("weekly", articles[:30])
    page.goto("/corpora/weekly/types?pair=ORG-ORG")
    page.locator("a.verb").first.click()
    page.get_by_text("Rename", exact=True).click()
    page.get_by_label("New name").fill("takes over")
    press(page, "Save")
    expect(heading(page)).to_have_text("takes over")

    page.goto("/corpora/weekly/types?pair=PER-ORG")
    page.locator("a.verb").first.click()
    expect(page.get_by_role("link", name="Its facts")).to_be_visible()
    junk = page.url
    press(page, "Hide")
    expect(heading(page)).to_have_text("Relation types")
    press(page, "Undo")
    expect(toast(page)).to_contain_text("undone")
    assert page.goto(junk).ok

    page.goto("/corpora/weekly/entity?name=YouTube")
    follow(page, "Merge with another name…")
    press(page, "Merge into Skype")
    expect(heading(page)).to_have_text("Skype")
    expect(page.locator(".heading")).to_contain_text("YouTube")
    facts = page.locator(".claim").count()
    page.get_by_role("button", name="Hide the fact").first.click()
    expect(page.locator(".claim")).to_have_count(facts - 1)

    page.goto("/corpora/weekly/types?pair=ORG-ORG")
    page.locator("a.verb").nth(1).click()
    follow(page, "Merge…")
    press(page, "Merge into takes over")
    expect(heading(page)).to_have_text("takes over")

    workbench.extractor.wait(workbench.extractor.add_documents("weekly", articles[30:]))
    follow(page, "Overview")
    expect(page.get_by_text("This map is behind its corpus.")).to_be_visible()
    press(page, "Refresh the map")
    expect(heading(page)).to_have_text("What is new")
    expect(page.locator(".claim", has_text="Slack").first).to_be_visible()
    follow(page, "Overview")
    expect(page.locator(".bars a", has_text="takes over")).to_have_count(1)
    follow(page, "Edits")
    expect(page.locator("[data-row]")).to_have_count(4)


def test_a_reference_is_built_by_keyboard_and_scored(page, workbench, tech):
    page.goto("/references?corpus=tech")
    page.get_by_label("Name").fill("by keys")
    page.keyboard.press("Enter")

    def keys(*pressed, then):
        for key in pressed:
            page.keyboard.press(key)
        expect(toast(page)).to_contain_text(then)

    def go(*pressed):
        with page.expect_navigation():
            for key in pressed:
                page.keyboard.press(key)

    def search(word):
        page.keyboard.press("/")
        page.keyboard.press("Control+a")
        go(*word, "Enter")

    expect(heading(page)).to_have_text("by keys")
    page.wait_for_load_state()
    keys("c", *"found", "Enter", then="Made the cluster “found”")
    search("found")
    keys("j", "a", then="to “found”")
    search("buy")
    keys("j", "a", then="to “found”")
    keys("u", then="Undone")
    keys("n", then="to “ORG-ORG")
    page.keyboard.press("r")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    keys(*"buy", "Enter", then="Renamed")
    search("acquire")
    keys("j", "a", then="to “buy”")
    go("4")
    keys("j", "x", "m", "ArrowDown", "Enter", then="Moved 1 relation from “buy” to “found”")
    keys("j", "x", "d", then="Removed 1 relation")
    go("j", "p")
    assert "e1=" in page.url
    assert [cluster.name for cluster in workbench.references.reference("by keys").clusters] == [
        "buy",
        "found",
    ]

    paper = workbench.clusterer.wait(workbench.clusterer.cluster("tech", ClusteringOptions(method="paper")))
    follow(page, "Score a map")
    expect(page.get_by_role("combobox", name="Clustering")).to_have_value(tech)
    page.get_by_label("Compare with").select_option(paper.result_id)
    press(page, "Score")
    expect(heading(page)).to_have_text("Semantic against paper")
    expect(page.get_by_text("on pairwise F1.")).to_be_visible()
    page.get_by_role("link", name="Source document").first.click()
    expect(page.locator("mark:target")).to_be_visible()


def test_keys_typed_ahead_of_a_slow_answer_are_neither_lost_nor_misread(page, workbench, tech):
    workbench.references.create(NewReference(name="hasty", corpus="tech"))
    page.goto("/references/hasty?mid=found")
    held = []
    page.route("**/edit?*", lambda route: held.append(route), times=1)
    page.keyboard.type("jn")
    page.keyboard.type("jarbuy\n5/sue\n")  # each "u" would undo, if it were taken for a shortcut
    held[0].continue_()
    page.wait_for_url("**mid=sue*")
    changes = [change for change in workbench.references.changes("hasty") if not change.undone]
    assert [change.summary.split()[0] for change in changes] == ["Renamed", "Added", "Added"]
    assert [cluster.name for cluster in workbench.references.reference("hasty").clusters] == ["buy"]
    page.go_back()
    page.go_back()
    expect(page.get_by_role("link", name="History")).to_have_attribute("aria-current", "page")


def test_a_folder_dropped_anywhere_is_read(page, workbench, tmp_path):
    (tmp_path / "week" / "monday").mkdir(parents=True)
    for name in ("week/a.txt", "week/monday/b.txt", "week/.DS_Store", "c.txt"):
        (tmp_path / name).write_text(f"Google bought YouTube, says {name}.")
    page.goto("/")
    dragged = {
        "items": [],
        "files": [str(tmp_path / "week"), str(tmp_path / "c.txt")],
        "dragOperationsMask": 1,
    }
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 500, "y": 40, "data": dragged})
    expect(page.locator(".drop")).to_contain_text("3 files")
    page.get_by_label("Corpus, new or existing").fill("dropped")
    press(page, "Find relations")
    expect(heading(page)).to_have_text("The documents are read")
    expect(page).to_have_title(re.compile("The documents are read"))
    assert workbench.extractor.corpus("dropped").documents == 3

    follow(page, "Entities")
    press(page, "Build the map")
    expect(page.locator(".bars a")).to_have_text(["bought"])


def test_known_pairs_start_a_cluster_whose_next_wording_is_offered(page, workbench, make_map):
    make_map("deals", ["Google bought YouTube.", "Google acquired YouTube in 2006.", "Disney bought Pixar."])
    workbench.references.create(NewReference(name="seeded", corpus="deals"))
    page.goto("/references/seeded?tab=seeds")
    pairs = {"name": "pairs.csv", "mimeType": "text/csv", "buffer": b"google,youtube\nPixar,Disney\n"}
    page.get_by_label("File of pairs").set_input_files(pairs)
    press(page, "Upload")
    expect(page.locator(".claim")).to_contain_text(["joins 2 known pairs", "joins 1 known pair"])
    press(page, "New cluster")
    page.locator(".offers").get_by_text("acquire").click()
    expect(page.get_by_role("heading", name="Wordings that share")).to_be_visible()
    press(page, "Add 1")
    expect(page.get_by_text("Nothing to suggest")).to_be_visible()

    page.goto("/corpora/deals/delete")
    page.get_by_label("Delete its 1 clustering").check()
    press(page, "Delete")
    page.wait_for_url("/")
    assert list(workbench.clusterer.clusterings("deals")) == []
    page.goto("/references/seeded?cluster=1&tab=members")
    expect(page.locator(".sentence")).to_have_count(3)


def test_the_page_to_send_opens_from_a_file(page, tech, tmp_path):
    page.goto("/corpora/tech")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="A page to send").click()
    download.value.save_as(tmp_path / "map.html")
    page.goto((tmp_path / "map.html").as_uri())
    expect(page.locator(".network .node").first).to_be_visible()
    page.locator(".bars a").first.click()
    expect(page.locator("section:target .sentence").first).to_be_in_viewport()
    assert page.locator("script, link, form, a:not([href^='#'])").count() == 0


def test_no_page_is_wider_than_a_phone_or_has_a_nameless_control(page, workbench, tech):
    workbench.references.create(NewReference(name="phone", corpus="tech"))
    page.set_viewport_size({"width": 360, "height": 740})
    corpus = ("", "/types", "/entities", "/entity?name=Apple", "/facts", "/new", "/search", "/documents")
    for path in ("/", "/references/phone", "/evaluations", *(f"/corpora/tech{rest}" for rest in corpus)):
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        expect(heading(page)).to_have_count(1)
        tree = page.locator("body").aria_snapshot()
        assert not re.search(r"- (link|button|textbox|combobox|checkbox|searchbox)(:|$)", tree, re.M), path


def test_signing_in_and_out(page, tmp_path):
    with serving({"evaluator": 0}, "127.0.0.1", Settings(data_dir=tmp_path, api_key="sesame")) as settings:
        page.goto(f"{settings.evaluator_url}/references/none?tab=history")
        page.get_by_label("API key").fill("wrong")
        press(page, "Sign in")
        expect(toast(page)).to_have_text("That is not the key.")
        page.get_by_label("API key").fill("sesame")
        press(page, "Sign in")
        page.wait_for_url("**/references/none?tab=history")
        press(page, "Sign out")
        expect(heading(page)).to_have_text("Sign in")

        page.get_by_label("API key").fill("sesame")
        press(page, "Sign in")
        page.get_by_label("Paste text").fill("Worth keeping.")
        page.get_by_label("Corpus, new or existing").fill("late")
        page.context.clear_cookies()
        press(page, "Find relations")
        expect(toast(page)).to_contain_text("You are signed out")
        expect(page.get_by_label("Paste text")).to_have_value("Worth keeping.")
