"""The explorer as a reader uses it, and what its page shows."""

from itertools import combinations
from urllib.parse import quote

DESKTOP, PHONE = {"width": 1440, "height": 860}, {"width": 390, "height": 844}
_BOXES = "all => all.map(each => ({...each.getBoundingClientRect().toJSON(), text: each.textContent}))"
# The wires' points that lie within a card.
_BEHIND_CARDS = """() => {
    const boxes = [...document.querySelectorAll(".card")].map(card => {
        const {e: x, f: y} = card.transform.baseVal[0].matrix, {width, height} = card.firstChild.getBBox();
        return {x, y, width, height};
    });
    return [...document.querySelectorAll(".canvas .wire")].flatMap(wire => {
        const points = Array.from({length: 25}, (_, step) => wire.getPointAtLength(wire.getTotalLength() * step / 24));
        const within = ({x, y}) =>
            boxes.some(box => x > box.x + 1 && x < box.x + box.width - 1 && y > box.y && y < box.y + box.height);
        return points.some(within) ? wire.dataset.from : [];
    });
}"""


def view_of(node_id, **more):
    return "&".join(f"{key}={quote(value, safe='')}" for key, value in {"node": node_id, **more}.items())


class ExplorerPage:
    def __init__(self, context, address, view):
        self.page, self.faults = context.new_page(), []
        own = (address.rpartition("/")[0] + "/", "data:", "blob:")
        self.page.set_default_timeout(60_000)
        self.page.on("request", lambda request: request.url.startswith(own) or self.faults.append(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        self.page.goto(f"{address}#{view}" if view else address)
        self.settle()

    def settle(self):
        self.page.wait_for_function("() => document.querySelector('main').dataset.shown === location.hash")
        return self

    def go(self, view):
        self.page.evaluate("view => { location.hash = view }", view)
        return self.settle()

    def follow(self, name, within="main"):
        link = self.page.locator(within).get_by_role("link", name=name, exact=True).first
        link.press("Enter") if within == ".canvas" else link.click()  # it may have to be brought into view
        return self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def search(self, text):
        """Each hit's name and kind."""
        self.page.get_by_role("combobox").fill(text)
        return [tuple(each.split("\n")) for each in self.page.get_by_role("option").all_inner_texts()]

    def text(self, title=None):
        part = self.page.get_by_role("region", name=title, exact=True) if title else self.page.locator("main")
        return " ".join(part.inner_text().split())

    def show_all(self):
        self.page.evaluate("() => { for (let more; (more = document.querySelector('.more button')); ) more.click() }")
        self.page.locator(".warning details").evaluate_all("all => all.forEach(each => { each.open = true })")

    def cards(self):
        """Each card's mark, by its node's id."""
        read = "all => all.map(card => [card.dataset.card, card.querySelector('.pill + .mark')?.textContent])"
        return dict(self.page.locator(".card").evaluate_all(read))

    def wires(self, style=""):
        read = "all => all.map(wire => [wire.dataset.from, wire.dataset.to])"
        return set(map(tuple, self.page.locator(f".canvas .wire{style}").evaluate_all(read)))

    def verdicts(self):
        """In the panel's words."""
        read = "all => all.map(each => [each.dataset.impact, each.querySelector('.chip').textContent])"
        return dict(self.page.locator("[data-impact]").evaluate_all(read))

    def people(self):
        read = "all => all.map(each => [each.dataset.person, each.querySelector('.facts').textContent])"
        return dict(self.page.locator("[data-person]").evaluate_all(read))

    def box(self, selector):
        return self.page.locator(selector).first.evaluate("each => each.getBoundingClientRect().toJSON()")

    def shows(self, node_id):
        """Whether its whole card is within the picture, and on the screen."""
        card, size = self.box(f'[data-card="{node_id}"] .box'), self.page.viewport_size
        screen = {"left": 0, "top": 0, "right": size["width"], "bottom": size["height"]}
        return _holds(self.box(".canvas"), card) and _holds(screen, card)

    def assert_is_clear(self):
        """No card or label overlaps another, each label is within a card or a handle, and no wire is behind a card."""
        frames, labels = (
            self.page.locator(each).evaluate_all(_BOXES) for each in (".box, .handle rect", ".canvas text")
        )
        controls = self.page.locator("#bar > *, .toolbar :is(.button, button, li, .label, .count)").evaluate_all(_BOXES)
        assert frames
        for boxes in (frames, labels, controls):
            assert [(one["text"], other["text"]) for one, other in combinations(boxes, 2) if _meet(one, other)] == []
        assert [each["text"] for each in labels if not any(_holds(frame, each) for frame in frames)] == []
        assert self.page.evaluate(_BEHIND_CARDS) == []
        assert self.page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


def _meet(one, other, slack=0.6):
    wide = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return wide > slack and min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) > slack


def _holds(outer, inner, slack=0.6):
    starts = all(outer[side] - slack <= inner[side] for side in ("left", "top"))
    return starts and all(inner[side] <= outer[side] + slack for side in ("right", "bottom"))
