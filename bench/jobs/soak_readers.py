"""Those who read the soak's store while it grows. Each answer is checked against the ledger."""

import json
import random
from bisect import bisect_left
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from bench import BenchError, engine
from bench.jobs.soak_events import ATTRIBUTES, RARE, TICK, Context, Ledger, hour_from, time_of
from bench.process import set_up


@dataclass
class Reader:
    binary: Path
    store: Path
    address: str
    """The explorer's."""
    ledger: Ledger
    events: Ledger
    """The ledger of the rows model, whose objects are the events."""
    draw: random.Random = field(default_factory=lambda: random.Random(1))
    checked: Counter[str] = field(default_factory=Counter)
    stored: int = 0
    """The most events that any answer has reported. No later answer may have fewer."""
    pins: dict[str, Any] = field(default_factory=dict)

    def expect(self, what: str, answer: object, truth: object) -> None:
        if answer != truth:
            raise BenchError(f"{self.store.name}: {what} gave {answer}, and should give {truth}")

    def _within(self, what: str, answer: int, least: int, most: int) -> None:
        self.expect(f"{what}, from {least} to {most},", answer, min(max(answer, least), most))

    def _reported(self, what: str, events: int) -> None:
        self.expect(f"the events of {what}", events, max(events, self.stored))
        self.stored = events

    def _run(self, verb: str, *options: str) -> Any:
        self.checked[verb] += 1
        return json.loads(set_up([self.binary, verb, self.store, "--json", *options]))

    def _call(self, call: str, request: dict[str, Any] | None = None) -> Any:
        self.checked["explorer"] += 1
        method, body = ("GET", None) if request is None else ("POST", json.dumps(request))
        with closing(HTTPConnection(self.address, timeout=engine.TIMEOUT)) as connection:
            connection.request(method, f"/api/{call}", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = json.loads(response.read())
        self.expect(f"{call} {body}", (response.status, answer), (200, answer))
        return answer

    def _range(self, end: int) -> tuple[int, int]:
        """A range before `end`, as likely to be ten long as a million."""
        length = round(end ** self.draw.random())
        start = self.draw.randint(0, end - length)
        return start, start + length

    def _query(self, names: list[str], options: list[str], truth: Context) -> Any:
        options = [*options, *(f"--has={name}" for name in names)]
        answer = self._run("query", *options)
        self.expect(
            f"query {' '.join(options)}",
            (answer["objects"], answer["support"], answer["intent"] and sorted(answer["intent"])),
            (truth.support(), truth.support(names), truth.intent(names)),
        )
        return answer

    def commands(self) -> None:
        """`snapshots`, and `query` and `build` on ranges that no event can still join."""
        listing = self._run("snapshots")
        self._reported("snapshots", listing["events"])
        starts, ends = ([it[end] for it in listing["snapshots"]] for end in ("from", "to"))
        self.expect("snapshots", ([*starts, self.stored], listing["bad"]), ([0, *ends], 0))

        start, end = self._range(self.stored)
        self._query(
            self.draw.sample(ATTRIBUTES, 2),
            [f"--events={start}..{end}"],
            self.ledger.at(start, end),
        )

        # An hour is complete once the tick of its number is stored.
        closed = self.stored // TICK
        start, end = self._range(closed) if self.draw.random() < 0.8 else (0, closed)
        during, truth = f"--during={time_of(start)}..{time_of(end)}", self.ledger.during(start, end)
        answer = self._query(list(RARE), [during], truth)
        times = [self._time_of_match(start, end, n) for n in (1, truth.support(RARE))]
        self.expect(f"the rare event {during}", [answer["first"], answer["last"]], times)

        # Two ranges with a gap of a tick between them share no key.
        first = self._range(self.stored // 2 - TICK)
        second = [self.stored // 2 + it for it in self._range(self.stored // 2)]
        ranges = [f"--events={start}..{end}" for start, end in (first, second)]
        truth = self.ledger.at(*first) + self.ledger.at(*second)
        self.expect_sizes(f"build {' '.join(ranges)}", self._run("build", *ranges), truth)

    def _time_of_match(self, start: int, end: int, number: int) -> str | None:
        hours = range(start, end)
        at = bisect_left(
            hours, max(number, 1), key=lambda it: self.ledger.during(start, it + 1).support(RARE)
        )
        return time_of(hours[at]) if at < len(hours) else None

    def expect_sizes(self, what: str, answer: dict[str, Any], truth: Context) -> None:
        sizes = truth.sizes()
        self.expect(what, {key: answer[key] for key in sizes}, sizes)

    def _view(self, request: dict[str, Any]) -> tuple[list[Any], Context]:
        view = self._call("view", request)
        # A store's version starts with its number of events.
        events = int(view["version"].partition(".")[0])
        (applied,) = view["events"] or [".."]
        start, end = applied.split("..")
        truth = self.ledger.at(int(start or 0), int(end or events))
        what = f"the view of {applied} at {events}"
        self.expect(f"the objects in {what}", view["objects"], truth.support())
        for node in view["nodes"]:
            self._brief(what, node["attributes"], node["support"], truth)
        places = zip(view["nodes"], view["scene"]["nodes"], strict=True)
        self.pins = {node["key"]: {"x": at["x"], "y": at["y"]} for node, at in places}
        return [node for node in view["nodes"] if node["support"]], truth

    def _brief(self, what: str, names: list[str], support: int, truth: Context) -> None:
        answer = support, sorted(names) if support else None
        self.expect(f"{names} in {what}", answer, (truth.support(names), truth.intent(names)))

    def _timeline(self, node: Any = None) -> None:
        """A count that can still grow lies between that of its complete hours and the final."""
        request = {"key": node["key"], "bins": 60} if node else {"bins": 100}
        closed, periods = self.stored // TICK, self._call("timeline", request)["bins"]
        self._within("the end of the timeline", hour_from(periods[-1]["to"]), closed, 1 << 30)
        for period in periods:
            start, end = hour_from(period["from"]), hour_from(period["to"])
            if node:
                bounds = [self.ledger.during(start, it) for it in (min(end, closed), end)]
                self._within(f"{period}", period["count"], *(it.support() for it in bounds))
                supports = (it.support(node["attributes"]) for it in bounds)
                self._within(f"{node['attributes']} in {period}", period["support"], *supports)
            else:
                counts = (self.events.during(start, it).support() for it in (min(end, closed), end))
                self._within(f"{period}", period["count"], *counts)

    def page(self) -> None:
        """What the open page asks as the store grows, and at times what a click on it does."""
        self._reported("the explorer", self._call("info")["span"]["events"])
        self._view({"pins": self.pins})
        self._timeline()
        if self.draw.random() < 0.25:
            start, end = self._range(min(self.stored, 250_000))
            shift = self.draw.randint(0, self.stored - end)
            scope = {"events": [f"{start + shift}..{end + shift}"]}
            nodes, truth = self._view(scope)
            node = self.draw.choice(nodes)
            concept = self._call("concept", {**scope, "key": node["key"]})
            self._brief(
                f"the panel of {scope}", concept["attributes"]["items"], concept["support"], truth
            )
            self._timeline(node)
