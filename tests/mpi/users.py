"""Two ways to use the HTML report: by touch on a phone, and on a desktop by the keyboard alone."""

from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from browser import DESKTOP, PHONE


class Finger:
    screen = PHONE

    def __init__(self, page):
        self.page = page

    def touch(self, element, *places):
        """Goes down at the first place and up at the last; each is a share of width and height."""
        left, top, width, height = self.page.script(
            "arguments[0].scrollIntoView({block: 'center', inline: 'nearest'});"
            "const box = arguments[0].getClientRects()[0];"
            "return [box.left, box.top, box.width, box.height]", element)
        finger = PointerInput("touch", "finger")
        actions = ActionBuilder(self.page.driver, mouse=finger)
        for index, (x, y) in enumerate(places):
            finger.create_pointer_move(50 * bool(index), round(left + x * width),
                                       round(top + y * height), origin="viewport")
            if index == 0:
                finger.create_pointer_down(button=0)
        finger.create_pointer_up(button=0)
        actions.perform()
        self.page.settle()

    def press(self, selector, label):
        self.touch(self.page.labelled(selector, label), (0.5, 0.5))

    def read_cell(self, section, column, columns, row=0, rows=1):
        self.touch(self.page.find(f"{section} .area"),
                   ((column + 0.5) / columns, (row + 0.5) / rows))
        return self.page.find(f"{section} .readout").text

    def zoom_to_last_quarter(self):
        self.touch(self.page.find("#timeline .area"), (0.75, 0.5), (0.9, 0.5), (0.999, 0.5))


class Keyboard:
    screen = DESKTOP

    def __init__(self, page):
        self.page = page

    def press(self, selector, label):
        self.page.labelled(selector, label).send_keys(Keys.ENTER)
        self.page.settle()

    def read_cell(self, section, column, columns, row=0, rows=1):
        self.page.find(f"{section} svg").send_keys(
            Keys.ARROW_LEFT * columns, Keys.ARROW_UP * rows, Keys.ARROW_RIGHT * column,
            Keys.ARROW_DOWN * row)
        return self.page.find(f"{section} .readout").text

    def zoom_to_last_quarter(self):
        self.page.find("#timeline svg").send_keys("++" + "]" * 12)
