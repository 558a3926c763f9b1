"""Holds Berth against ChromeDriver, over every command and error, and over seeded random sequences.

Usage: differential.py BERTH_URL TOKEN [SCENARIO]...   WEBDRIVER_SEEDS=1-50 asks for other sequences.
Each `differs=` is a difference that docs/webdriver.md lists.
"""

import base64
import io
import os
import random
import sys
import zipfile

from harness import chromedriver, closed_port, serve_pages, wait_until
from pair import ELEMENT, SHADOW, End, Pair

ENTER, TAB, SHIFT, CONTROL, NULL, BACKSPACE, LEFT, HOME = "\ue007\ue004\ue008\ue009\ue000\ue003\ue012\ue011"
FIELDS = ["name", "empty", "fixed", "off", "unseen", "area", "check", "single", "editor", "bold", "button"]
CLICKABLE = [
    "name",
    "check",
    "label",
    "radio2",
    "o1",
    "o2",
    "o3",
    "m1",
    "m2",
    "button",
    "dead",
    "covered",
    "unseen",
    "deep",
    "end",
    "hash",
    "slotted",
    "file",
]
STATE = """return [...document.querySelectorAll('input,select,textarea,option,#editor')]
  .map((it) => `${it.id} ${it.value ?? it.innerText} ${it.checked ?? it.selected}`).concat(document.activeElement.id)"""


def error(name):
    return lambda answer: isinstance(answer, dict) and answer.get("error") == name


def equal(value):
    return lambda answer: answer == value


def keyboard(*actions):
    made = [{"type": "keyDown" if it[0] == "+" else "keyUp", "value": it[1:]} for it in actions]
    return {"type": "key", "id": "keys", "actions": made}


def pointer(*actions, kind="mouse"):
    return {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": list(actions)}


def move(origin, x=0, y=0):
    origin = origin if origin in ("viewport", "pointer") else {ELEMENT: origin}
    return {"type": "pointerMove", "origin": origin, "x": x, "y": y, "duration": 0}


def press(button=0):
    return [{"type": "pointerDown", "button": button}, {"type": "pointerUp", "button": button}]


def sessions(p):
    for wanted in [
        {"browserName": "firefox"},
        {"pageLoadStrategy": "soon"},
        {"unknown": 1},
        {"timeouts": {"script": -1}},
    ]:
        p.start(**wanted)
    p.start(timeouts={"implicit": 5}, pageLoadStrategy="eager", **{"other:options": {"a": 1}})
    for timeouts in [
        {"script": None},
        {"implicit": 0, "pageLoad": 9000},
        {"script": -1},
        {"implicit": 1.5},
        {},
    ]:
        p.post("timeouts", timeouts)
        p.get("timeouts")
    p.get("nonsense")
    p.send("DELETE", "url", differs=error("unknown method"))
    p.post("url", {"address": 1})
    p.get("privacy", differs=error("unsupported operation"))
    p.stop()
    p.get("title")


def navigation(p):
    p.start()
    p.go("form.html")
    for step in [
        lambda: p.click("#link"),
        lambda: p.post("back"),
        lambda: p.post("forward"),
        lambda: p.post("forward"),
    ]:
        step()
        p.get("url")
        p.get("title")
    heading = p.find("#heading")
    p.post("refresh")
    p.get(f"element/{heading}/text")
    p.get("source")
    for url in [
        "form.html",
        "",
        f"{p.site}/form.html#end",
        f"{p.site}/missing",
        "about:blank",
        "data:text/html,<title>Made</title>",
    ]:
        p.post("url", {"url": url})
        p.get("url")
        p.get("title")
    p.post("url", {"url": f"http://127.0.0.1:{closed_port()}/"})
    p.post("url", {"url": "file:///dev/null"}, differs=error("unknown error"))
    p.go("form.html")
    p.keys("#name", "x" + ENTER)
    p.run("addEventListener('beforeunload', (event) => event.preventDefault())")
    p.click("#heading")
    p.go("text.html")
    p.get("title")
    p.post("timeouts", {"pageLoad": 300})
    p.go("never")
    p.start(pageLoadStrategy="none")
    p.go("never")


def finding(p):
    p.start()
    p.go("form.html")
    form, shadow = p.find("#form"), p.get(f"element/{p.find('#open')}/shadow")[SHADOW]
    searches = {
        "css selector": ["input", "#none", "a[", "", "option:checked", "#in"],
        "link text": ["The link", "The", "Inner link"],
        "partial link text": ["link", "ow", "zzz"],
        "tag name": ["option", "P", "none"],
        "xpath": ["//option", ".//option", "..", "//*[@value='2']", "//text()", "count(//a)", "//["],
        "id": ["name"],
    }
    for using, values in searches.items():
        for value in values:
            for within in ["", f"element/{form}/"] + [f"shadow/{shadow}/"] * (
                using not in ("xpath", "tag name")
            ):
                p.post(within + "element", {"using": using, "value": value})
                p.post(within + "elements", {"using": using, "value": value})
    closed = p.get(f"element/{p.find('#closed')}/shadow")[SHADOW]
    p.post(f"element/{(inner := p.find('#in', f'shadow/{closed}/'))}/click")
    p.get(f"element/{inner}/text")
    p.get(f"element/{form}/shadow")
    p.get(f"element/{p.find('#name')}/shadow", differs=error("no such shadow root"))
    p.find("a", "element/unknown/")
    p.find("a", "shadow/unknown/")
    p.run("document.getElementById('open').remove()")
    p.find("a", f"shadow/{shadow}/")
    p.post("timeouts", {"implicit": 30000})
    p.run("setTimeout(() => document.body.append(document.createElement('hr')), 200)")
    p.find("hr")


def state(p):
    p.start()
    p.go("form.html")
    p.get("element/active")
    for name in [
        "heading",
        "form",
        "name",
        "off",
        "inside",
        "check",
        "radio1",
        "single",
        "o1",
        "o3",
        "area",
        "link",
        "unseen",
        "editor",
    ]:
        at = f"element/{p.find('#' + name)}/"
        for what in ["selected", "enabled", "displayed", "name", "text", "computedrole", "computedlabel"]:
            p.get(at + what)
        for attribute in ["id", "class", "value", "checked", "disabled", "href", "data-x", "none"]:
            p.get(at + "attribute/" + attribute)
        for member in ["value", "checked", "href", "tagName", "parentElement", "children", "own", "none"]:
            p.get(at + "property/" + member)
        for style in ["color", "background-color", "display", "font-size", "none"]:
            p.get(at + "css/" + style)
    p.get(f"element/{p.find('#box')}/rect")
    p.get("screenshot")
    p.get(f"element/{p.find('#end')}/screenshot")
    p.get(f"element/{p.find('#unseen')}/screenshot", differs=error("unable to capture screen"))
    for paper in [
        {},
        {"orientation": "landscape", "pageRanges": ["1", 2], "scale": 0.5},
        {"scale": 9},
        {"pageRanges": ["x"]},
    ]:
        p.post("print", paper)
    p.go("text.html")
    for case in p.post("elements", {"using": "css selector", "value": ".case,body"}):
        p.get(f"element/{case[ELEMENT]}/text")
        p.get(f"element/{case[ELEMENT]}/displayed")


def seleniums_scripts(p):
    """ChromeDriver runs their text, and Berth answers from its own code."""
    from selenium.webdriver.remote import webelement

    webelement._load_js()
    p.start()
    p.go("text.html")
    for case in p.post("elements", {"using": "css selector", "value": ".case"}):
        p.run(f"/* isDisplayed */return ({webelement.isDisplayed_js}).apply(null, arguments);", case)
    p.go("form.html")
    for name in ["heading", "name", "off", "check", "radio1", "o1", "multi", "area", "link", "label"]:
        element = {ELEMENT: p.find("#" + name)}
        for it in [
            "class",
            "style",
            "value",
            "checked",
            "selected",
            "disabled",
            "readonly",
            "href",
            "for",
            "data-x",
            "word",
            "own",
            "innerHTML",
            "index",
        ]:
            p.run(
                f"/* getAttribute */return ({webelement.getAttribute_js}).apply(null, arguments);",
                element,
                it,
            )


def interaction(p):
    p.start()
    p.go("form.html")
    for name in CLICKABLE:
        p.click("#" + name)
        p.run(STATE)
        p.events()
    for name in FIELDS:
        p.keys("#" + name, "1aB")
        p.run(STATE)
        p.events()
    for text in [
        f"ab{LEFT}{BACKSPACE}c",
        f"{CONTROL}a{NULL}new",
        f"{SHIFT}a1{SHIFT}b{HOME}!",
        "é€ x",
        f"a{TAB}7",
        "\ue01b\ue025",
    ]:
        p.keys("#empty", text)
        p.run(STATE)
    p.keys("#area", f"a\nb{CONTROL}ac{NULL}{TAB}")
    p.keys("#empty", f"{CONTROL}av")
    p.keys("#date", "01022031")
    p.keys("#colour", "#ff8800")
    p.keys("#range", LEFT)
    p.run(STATE)
    p.events(differs=bool)
    for name in [*FIELDS, "date", "file"]:
        p.post(f"element/{p.find('#' + name)}/clear")
        p.run(STATE)
    p.keys("#number", "3")
    p.keys("#email", ".c")
    p.run("return [number.value, email.value]", differs=equal(["73", "a@b.c"]))
    p.keys("#heading", "a")
    p.post(f"element/{p.find('#heading')}/clear")
    gone = p.find("#gone")
    p.post(f"element/{gone}/click")
    p.post(f"element/{gone}/click")
    p.keys("#file", "/no/such/file")
    for name, times in [("file", 1), ("files", 2)]:
        for end in p.ends:
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
                packed.writestr("a note.txt", "Hello")
            path = end.command("POST", "file", {"file": base64.b64encode(archive.getvalue()).decode()})[0]
            assert isinstance(path, str), path
            end.ids["<file>"] = path
        for _ in range(times):
            p.keys("#" + name, "<file>")
        p.run(
            f"return Promise.all([...document.getElementById('{name}').files].map(async (it) => it.name + await it.text()))"
        )


def actions(p):
    p.start()
    p.go("form.html")
    pad, field = p.find("#pad"), p.find("#empty")
    for sources in [
        [pointer(move(pad), *press())],
        [pointer(move(pad, 20, -30), *press(), *press())],
        [pointer(move("pointer", 5, 5), *press(2), *press(1))],
        [pointer(move(pad, 1, 1), press()[0])],
        [pointer(move("pointer", 9, 0), press()[1])],
        [keyboard("+" + SHIFT), pointer(move(pad, 40, 40), *press())],
        [pointer(move(field), *press())],
        [keyboard("+a", "-a", "-" + SHIFT, "+b", "-b", "-c", "+" + LEFT, "-" + LEFT)],
        [pointer(move(pad, -9, 9), *press(), kind="pen")],
        [pointer(move(pad, 60, 60), *press(), {"type": "pause", "duration": 500}, kind="touch")],
        [pointer(move("viewport", 5000, 5))],
        [pointer(move("unknown"))],
        [pointer(move(p.find("#unseen")))],
        [keyboard("+two")],
        [{"type": "none", "id": "idle", "actions": [{"type": "pause", "duration": 10}]}],
        [keyboard("+" + CONTROL, "+x"), pointer(move(pad, 70, 0), press()[0])],
    ]:
        p.act(*sources)
        p.events()
    p.send("DELETE", "actions")
    p.run("return window.events.splice(0).map((it) => it.split(' ').slice(0, 3).join()).sort()")
    p.act(
        pointer(
            move(p.find("#from")),
            press()[0],
            move("pointer", 9, 0),
            move(p.find("#to")),
            move("pointer", 2, 0),
            press()[1],
        )
    )
    p.get(f"element/{p.find('#to')}/text")
    scroll = {
        "type": "scroll",
        "origin": {ELEMENT: p.find("#box")},
        "x": 0,
        "y": 0,
        "deltaX": 0,
        "deltaY": 40,
    }
    p.act({"type": "wheel", "id": "wheel", "actions": [scroll]})
    waiting = "const look = () => box.scrollTop === 40 ? arguments[0](40) : setTimeout(look, 20); look()"
    p.post("execute/async", {"script": waiting, "args": []})
    p.act(pointer(move(p.find("#end")), *press()))
    p.run(STATE)


def scripts(p):
    p.start()
    p.go("frames.html")
    heading = {ELEMENT: p.find("#heading")}
    for script in [
        "",
        "return [1, 1.5, 'a\\n\"', true, null, undefined, NaN, {a: {b: []}}, () => 1, new Map()]",
        "return [arguments.length, arguments[0].id, arguments[1].list[0] === arguments[0], this === window]",
        "return [arguments, document.querySelectorAll('iframe'), {heading}, document.body.children, heading.classList]",
        "return heading.getBoundingClientRect().x",
        "return Promise.resolve(heading)",
        "return await new Promise((resolve) => setTimeout(resolve, 10, 5))",
        "return Promise.reject(new Error('no'))",
        "throw 'text'",
        "return (",
        "return nothing",
        "const loop = {}; loop.loop = loop; return loop",
        "return document.createElement('div')",
        "return {toJSON: () => 'own'}",
        "window.kept = 1; var local = 2; return [window.kept, window.local] // comment",
    ]:
        p.run(script, heading, {"list": [heading]})
    p.run("return new Date(0)", differs=equal("1970-01-01T00:00:00.000Z"))
    p.run("return arguments[0] === window", p.run("return window"))
    p.run("return frames[0]")
    p.run("return 1", {ELEMENT: "unknown"})
    p.post("execute/sync", {"script": "return 1"})
    p.post("timeouts", {"script": 500})
    for script in [
        "arguments[1](arguments[0])",
        "setTimeout(arguments[1], 20, [1])",
        "return 5",
        "throw new Error('no')",
    ]:
        p.post("execute/async", {"script": script, "args": [heading]})
    p.run("return new Promise(() => {})")
    p.run("heading.remove()")
    p.run("return 1", heading)
    p.go("form.html")
    p.run("return arguments[0].firstChild.id", p.run("return document.getElementById('open').shadowRoot"))
    p.run("location = 'result.html'")
    p.get("title")


def frames(p):
    p.start()
    p.go("frames.html")
    outer = p.find("#heading")
    for frame in [0, {ELEMENT: p.find("#far")}]:
        p.post("frame", {"id": frame})
        p.get("title")
        p.get(f"element/{outer}/text")
        p.keys("#name", "x")
        for name in ["#check", "#end", "#o2"]:
            p.click(name)
        p.act(pointer(move(p.find("#radio2")), *press()))
        p.run(STATE)
        p.run("return [location.hostname, document.body]")
        p.click("#link")
        p.get(f"element/{p.find('#heading')}/text")
        p.post("frame/parent")
    for frame in [9, -1, "near", {ELEMENT: outer}, {ELEMENT: "unknown"}, 1, 0]:
        p.post("frame", {"id": frame})
    p.click("#top")
    p.get("url")
    p.post("element", {"using": "tag name", "value": "h1"}, differs=lambda it: ELEMENT in it)
    p.go("frames.html")
    p.post("frame", {"id": 0})
    p.run("setTimeout(() => frameElement.remove())")
    wait_until("the frame has gone", lambda: isinstance(p.ends[0].command("GET", "source", None)[0], dict))
    p.get("source", differs=error("no such window"))
    p.post("frame", {"id": None})
    p.find("#heading")


def windows(p):
    p.start()
    p.go("form.html")
    first, heading = p.get("window"), p.find("#heading")
    p.click("#blank")
    wait_until(
        "both have the popup",
        lambda: all(len(it.command("GET", "window/handles", None)[0]) == 2 for it in p.ends),
    )
    popup = next(it for it in p.get("window/handles") if it != first)
    p.get("title")
    p.post("window", {"handle": popup})
    p.get("title")
    p.get(f"element/{heading}/text")
    p.send("DELETE", "window")
    for path in ["title", "window", "window/handles", "window/rect", "cookie"]:
        p.get(path)
    p.post("window", {"handle": popup})
    p.post("window", {"handle": first})
    made = p.post("window/new", {"type": "tab"})["handle"]
    p.get("window")
    p.post("window", {"handle": made})
    p.get("url")
    p.post("window/rect", {"x": 10, "y": 20, "width": 700, "height": 500})
    p.get("window/rect")
    p.run("return [innerWidth, outerWidth, outerHeight]")
    p.post("window/rect", {"width": -1})
    for how in ["maximize", "fullscreen", "minimize"]:
        p.post(f"window/{how}", differs=equal({"x": 0, "y": 0, "width": 1920, "height": 1080}))
    p.send("DELETE", "window")
    p.post("window", {"handle": first})
    p.send("DELETE", "window")
    p.get("title")


def prompts(p):
    for behavior in ["dismiss and notify", "accept", "ignore"]:
        p.start(unhandledPromptBehavior=behavior)
        p.go("form.html")
        for kind in ["alert", "confirm", "prompt"]:
            p.click("#" + kind)
            p.get("title")
            p.get("alert/text")
            p.post("alert/dismiss")
            p.run("return window.answer")
    for kind, answer in [
        ("alert", "accept"),
        ("confirm", "accept"),
        ("prompt", "accept"),
        ("prompt", "dismiss"),
    ]:
        p.click("#" + kind)
        p.get("window/handles")
        p.post("alert/text", {"text": "Ada"})
        p.post("alert/" + answer)
        p.run("return window.answer")
    p.run("alert('one'); alert('two'); return 1")
    for _ in range(3):
        p.get("alert/text")
        p.post("alert/accept")


def cookies(p):
    p.start()
    p.post("url", {"url": "about:blank"})
    p.post("cookie", {"cookie": {"name": "a", "value": "1"}})
    p.go("result.html")
    for cookie in [
        {"name": "a", "value": "1"},
        {"name": "b", "value": "2", "httpOnly": True, "sameSite": "Strict", "domain": "127.0.0.1"},
        {"name": "c", "value": "3", "path": "/elsewhere"},
        {"name": "d", "value": "4", "domain": "other.example"},
        {"name": "e", "value": "5", "expiry": 1},
        {"name": "f;", "value": "6"},
        {"name": "g", "value": "7", "sameSite": "Maybe"},
        {"name": "h"},
    ]:
        p.post("cookie", {"cookie": cookie})
        p.get("cookie/" + cookie["name"])
    p.run("return document.cookie")
    p.send("DELETE", "cookie/a")
    p.get("cookie")
    p.send("DELETE", "cookie")
    p.get("cookie")


def random_sequences(p):
    first, _, last = os.environ.get("WEBDRIVER_SEEDS", "1-3").partition("-")
    p.start()
    for seed in range(int(first), int(last or first) + 1):
        dice, before, seen = random.Random(seed), len(p.differences), ["unknown"]
        p.send("DELETE", "actions")
        p.go("form.html")
        for _ in range(30):
            take_step(p, dice, seen)
            p.run(STATE)
            if len(p.differences) > before:
                p.differences[before:] = [f"seed {seed}: {p.differences[before]}"]
                break


def take_step(p, dice, seen):
    def some(names):
        seen.append(p.find("#" + dice.choice(names)))
        return seen[-1]

    keys = ["a", "B", "7", "!", " ", BACKSPACE, LEFT, HOME]
    key = dice.choice(keys[:1] + keys[5:])
    steps = [
        lambda: p.post(f"element/{some(CLICKABLE)}/click"),
        lambda: p.post(
            f"element/{some(['name', 'empty', 'fixed', 'area'])}/value",
            {"text": "".join(dice.choices(keys, k=4))},
        ),
        # ChromeDriver takes the focus away even when there is nothing to clear.
        lambda: (p.post(f"element/{some(FIELDS)}/clear"), p.run("document.activeElement.blur()")),
        lambda: p.get(
            f"element/{dice.choice(seen)}/{dice.choice(['text', 'selected', 'displayed', 'property/value'])}"
        ),
        lambda: p.act(keyboard("+" + key, "-" + key)),
        lambda: p.act(pointer(move(some(["check", "radio2", "button", "empty"])), *press())),
        lambda: p.post(
            "elements", {"using": "css selector", "value": dice.choice([":checked", ":focus", ":invalid"])}
        ),
        lambda: p.go(dice.choice(["form.html?1", "form.html?2", "form.html?3", "result.html"])),
    ]
    dice.choices(steps, weights=[6, 6, 2, 3, 3, 3, 2, 1])[0]()


SCENARIOS = [
    sessions,
    navigation,
    finding,
    state,
    seleniums_scripts,
    interaction,
    actions,
    scripts,
    frames,
    windows,
    prompts,
    cookies,
    random_sequences,
]


def main(url, token, *names):
    with chromedriver() as (peer_url, capabilities):
        pair = Pair(
            End(url, {}, {"Authorization": f"Bearer {token}"}), End(peer_url, capabilities, {}), serve_pages()
        )
        try:
            for scenario in SCENARIOS:
                if not names or scenario.__name__ in names:
                    scenario(pair)
        finally:
            pair.stop()
            print(*pair.differences, sep="\n")
    print(
        f"{pair.count} commands, {len(pair.differences)} differences. Errors: {', '.join(sorted(pair.errors))}"
    )
    return 1 if pair.differences else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
