"""Sends each command to Berth and to ChromeDriver, and notes where their answers differ."""

import base64
import http.client
import json
from urllib.parse import quote, urlsplit

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
SHADOW = "shadow-6066-11e4-a52e-4f735466cecf"
REFERENCES = [ELEMENT, SHADOW, "window-fcc6-11e5-b4f8-330a88ab9d7f", "frame-075b-4da1-b6ba-e579c2d3230a"]


class End:
    """One of the two servers. What it calls by an id of its own has the same name at both, such as `<3>`."""

    def __init__(self, url, capabilities, headers):
        self.url, self.capabilities, self.headers = urlsplit(url), capabilities, headers
        self.session, self.ids, self.last_name = None, {}, 0

    def request(self, method, path, body=None):
        connection = http.client.HTTPConnection(self.url.netloc, timeout=120)
        text = body if isinstance(body, str) or body is None else json.dumps(body)
        connection.request(method, self.url.path + path, text, self.headers)
        response = connection.getresponse()
        return response.status, json.load(response)["value"]

    def name(self, own_id):
        known = next((name for name, it in self.ids.items() if it == own_id), None)
        if not known:
            self.last_name += 1
            self.ids[known := f"<{self.last_name}>"] = own_id
        return known

    def with_ids(self, value):
        if isinstance(value, dict):
            return {key: self.with_ids(it) for key, it in value.items()}
        if isinstance(value, list):
            return [self.with_ids(it) for it in value]
        return self.ids.get(value, value) if isinstance(value, str) else value

    def with_names(self, value, are_handles=False):
        if isinstance(value, dict):
            return {k: self.with_names(value[k], k in REFERENCES or k == "handle") for k in sorted(value)}
        if isinstance(value, list):
            return [self.with_names(it, are_handles) for it in value]
        return self.name(value) if are_handles and isinstance(value, str) else value

    def command(self, method, path, body):
        parts = [quote(self.with_ids(part), safe="") for part in path.split("/")]
        status, value = self.request(
            method, f"/session/{self.session}/" + "/".join(parts), self.with_ids(body)
        )
        if status != 200:
            return {"error": value["error"], "status": status}, value["message"]
        if path.endswith(("screenshot", "print")):
            return base64.b64decode(value)[:4].decode("latin-1"), ""
        value = self.with_names(value, path in ("window", "window/handles"))
        return sorted(value) if path == "window/handles" or (method, path) == (
            "DELETE",
            "window",
        ) else value, ""


class Pair:
    def __init__(self, berth, peer, site):
        self.ends, self.site = [berth, peer], site
        self.differences, self.count, self.errors, self.commands = [], 0, set(), set()

    def start(self, **capabilities):
        self.stop()
        answers = []
        for end in self.ends:
            wanted = {"alwaysMatch": end.capabilities | capabilities}
            status, value = end.request("POST", "/session", {"capabilities": wanted})
            end.session, end.ids, end.last_name = value.get("sessionId"), {}, 0
            shared = [
                "browserName",
                "browserVersion",
                "pageLoadStrategy",
                "timeouts",
                "unhandledPromptBehavior",
            ]
            given = value.get("capabilities")
            answers.append(
                ({key: given[key] for key in shared}, "")
                if given
                else ({"error": value["error"], "status": status}, value["message"])
            )
        self.compare(f"new session {capabilities}", answers, None)

    def stop(self):
        for end in self.ends:
            if end.session:
                end.request("DELETE", f"/session/{end.session}")

    def compare(self, what, answers, allowed):
        (ours, our_message), (theirs, their_message) = answers
        self.count += 1
        if isinstance(ours, dict) and "error" in ours:
            self.errors.add(ours["error"])
        if allowed is None and ours != theirs:
            if isinstance(ours, list) and isinstance(theirs, list):
                at = next(
                    (at for at, it in enumerate(zip(ours, theirs)) if it[0] != it[1]),
                    min(len(ours), len(theirs)),
                )
                ours, theirs = (f"from {at}: {it[at : at + 4]}" for it in (ours, theirs))
            lines = [
                what[:400],
                f"Berth:        {ours!r} {our_message}",
                f"ChromeDriver: {theirs!r} {their_message}",
            ]
            self.differences.append("\n  ".join(line.split("\n")[0][:500] for line in lines))
        elif allowed and not allowed(ours):
            self.differences.append(
                f"{what[:400]}\n  Berth does not differ as listed: {ours!r} {our_message}"
            )

    def send(self, method, path, body=None, differs=None):
        """Gives Berth's answer. Where that `differs` on purpose, the function says whether it is as intended."""
        answers = [end.command(method, path, body) for end in self.ends]
        # A difference must not shift the names of all that follows.
        last_name = max(end.last_name for end in self.ends)
        for end in self.ends:
            end.last_name = last_name
        self.commands.add((method, path))
        self.compare(f"{method} {path} {json.dumps(body) if body else ''}", answers, differs)
        return answers[0][0]

    def get(self, path, **options):
        return self.send("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.send("POST", path, {} if body is None else body, **options)

    def go(self, page):
        return self.post("url", {"url": f"{self.site}/{page}"})

    def find(self, selector, within=""):
        found = self.post(within + "element", {"using": "css selector", "value": selector})
        return found.get(ELEMENT, "none")

    def run(self, script, *arguments, **options):
        return self.post("execute/sync", {"script": script, "args": list(arguments)}, **options)

    def click(self, selector, **options):
        return self.post(f"element/{self.find(selector)}/click", **options)

    def keys(self, selector, text, **options):
        return self.post(f"element/{self.find(selector)}/value", {"text": text}, **options)

    def events(self, **options):
        return self.run("return window.events?.splice(0)", **options)

    def act(self, *sources, **options):
        return self.post("actions", {"actions": list(sources)}, **options)
