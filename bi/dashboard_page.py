"""Use the dashboard in a browser, as a person would."""

from dataclasses import dataclass, field

from playwright.sync_api import Locator, Page, Response, expect


@dataclass
class DashboardPage:
    page: Page
    _answers: list[Response] = field(default_factory=list)

    def open(self, url: str, user: str, password: str) -> None:
        self.page.on("response", self._keep_answer)
        self.page.goto(url)
        self.page.fill("#username", user)
        self.page.fill("#password", password)
        self.page.keyboard.press("Enter")

    def show(self, tab: str) -> None:
        self.page.get_by_role("tab", name=tab).click()

    def pick(self, filter_name: str, value: str) -> None:
        box = self.page.get_by_test_id("filter-bar").get_by_role("combobox", name=filter_name)
        box.focus()
        box.press_sequentially(value)
        self.page.locator(".ant-select-item-option").get_by_text(value, exact=True).click()
        self.page.get_by_test_id("filter-bar__apply-button").click()

    def expect_numbers(self, numbers: dict[str, int]) -> None:
        for title, number in numbers.items():
            expect(self._chart(title).locator(".header-line")).to_have_text(str(number))

    def rows(self, title: str, *headings: str) -> list[tuple[str, ...]]:
        chart = self._chart(title)
        expect(chart.locator("tbody tr").first).to_be_visible()
        shown = [text.strip() for text in chart.locator("thead").first.locator("th").all_inner_texts()]
        rows = [row.locator("td").all_inner_texts() for row in chart.locator("tbody tr").all()]
        return [tuple(row[shown.index(heading)].strip() for heading in headings) for row in rows]

    def text(self) -> str:
        """Of the tab that is shown, once each of its charts is drawn."""
        panel = self.page.get_by_test_id("grid-container")
        for chart in panel.locator("[data-test-chart-name]:visible").all():
            chart.scroll_into_view_if_needed()
            expect(chart.locator("tbody tr, .header-line, canvas").first).to_be_visible()
        return panel.inner_text()

    def tree(self, title: str) -> dict[str, str | None]:
        """Each node's parent. A canvas has no text, so this reads the last answer that the chart was sent."""
        chart = self._chart(title)
        expect(chart.locator("canvas")).to_be_visible()
        chart_id = int(chart.get_attribute("data-test-chart-id") or 0)
        answer = next(answer for answer in reversed(self._answers) if _chart_id(answer) == chart_id)
        rows = answer.json()["result"][0]["data"]
        names = {row["node_id"]: row["name"] for row in rows}
        return {row["name"]: names.get(row["previous_node_id"]) for row in rows}

    def _chart(self, title: str) -> Locator:
        chart = self.page.locator(f'[data-test-chart-name="{title}"]')
        chart.scroll_into_view_if_needed()
        expect(chart.get_by_test_id("loading-indicator")).to_have_count(0)
        return chart

    def _keep_answer(self, response: Response) -> None:
        if "/api/v1/chart/data" in response.url:
            self._answers.append(response)


def _chart_id(answer: Response) -> object:
    return (answer.request.post_data_json or {}).get("form_data", {}).get("slice_id")
