"""A radio game played through real pages."""

from playwright.sync_api import expect

from benchmarks.rig.games import Game
from tests.support.browser import sign_in

ALL_CELLS = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]


class Organizer:
    def __init__(self, page):
        self.page = page

    @classmethod
    def of_new_session(cls, devices, server, **fields):
        page = sign_in(devices.laptop(server))
        page.get_by_role("link", name="New session").click()
        page.get_by_label("Title").fill("Friday net")
        page.get_by_text("(optional)").click()
        for name, value in fields.items():
            page.fill(f"[name={name}]", value)
        page.get_by_role("button", name="Create the session").click()
        expect(page.get_by_role("heading", name="Game code")).to_be_visible()
        return cls(page)

    @property
    def code(self):
        return self.page.url.split("/")[4]

    @property
    def move(self):
        return int(self.page.get_attribute("#position", "data-move"))

    @property
    def called(self):
        return self.page.get_attribute("#position", "data-called").split()

    def lock(self):
        self.page.get_by_role("link", name="Lock and start").click()
        self.page.get_by_role("button", name="Lock and start").click()
        self.wait_for_move(0)
        self.wait_for_advice()

    def wait_for_advice(self):
        self.page.wait_for_selector(f'.advice[data-move="{self.move}"]')

    def take_advice(self):
        move = self.move
        self.wait_for_advice()
        self.page.keyboard.press("+")
        self.wait_for_move(move + 1)

    def wait_for_move(self, move):
        expect(self.page.locator("#position")).to_have_attribute("data-move", str(move))

    def confirm(self):
        """Press Enter on the preview that is about to appear."""
        move = self.move
        self.page.wait_for_selector("#ready button:focus")
        self.page.keyboard.press("Enter")
        self.wait_for_move(move + 1)

    def call(self, text):
        self.page.fill("#coordinate", text)
        self.page.keyboard.press("Enter")
        self.confirm()

    def call_all(self, cells):
        for cell in cells:
            if cell not in self.called:
                self.call(cell)

    def undo(self):
        self.page.focus("#coordinate")
        self.page.keyboard.press("<")
        self.confirm()

    def follow(self, link):
        header = self.page.locator("header")
        header.get_by_text("More").click()
        header.get_by_role("link", name=link, exact=True).click()

    def act(self, link, button, **fields):
        """Follow a link of the dashboard's header, fill in its form and send it."""
        self.follow(link)
        for name, value in fields.items():
            self.page.fill(f"[name={name}]", value)
        self.page.get_by_role("button", name=button).click()


class Phone:
    def __init__(self, page):
        self.page = page

    @classmethod
    def joining(cls, devices, server, code, name, **options):
        """From the QR code's address to the board: one field and one tap."""
        page = devices.phone(server, **options)
        page.goto(f"/g/{code}/")
        page.get_by_label("Radio name or nickname").fill(name)
        page.get_by_role("button", name="Join the game").tap()
        expect(page.get_by_role("heading", name=name)).to_be_visible()
        page.wait_for_load_state()
        return cls(page)

    @classmethod
    def of_player(cls, devices, server, game, name, **options):
        """The board of somebody who joined a `benchmarks.rig.games.Game` without a browser."""
        page = devices.phone(server, user=game.players[name], **options)
        page.goto(f"/g/{game.code}/board/")
        return cls(page)

    @property
    def seed(self):
        return self.page.text_content("[data-seed]")

    @property
    def rejoin_code(self):
        return self.page.text_content("[data-rejoin-code]")

    @property
    def fleet(self):
        return self.cells("[data-ship]")

    @property
    def water(self):
        return self.cells("[data-cell]:not([data-ship])")

    def cells(self, selector):
        return self.page.eval_on_selector_all(selector, "all => all.map(e => e.dataset.cell)")

    def cell(self, name):
        return self.page.locator(f'[data-cell="{name}"]')

    def sees(self, text):
        expect(self.page.locator("main").get_by_text(text).first).to_be_visible()

    def has_call(self, number):
        expect(self.page.locator("[data-show=count]")).to_have_text(str(number))


def night(devices, server, names=("K1ABC", "Zoë"), *, locked=True, **fields):
    """A dashboard, and for each name a board that has been open since the lobby."""
    game = Game.announce(server, server.admin(), "radio", names, title="Friday net", **fields)
    phones = [Phone.of_player(devices, server, game, name) for name in names]
    if locked:
        game.act("lock")
    organizer = Organizer(devices.laptop(server, user=game.host))
    organizer.page.goto(f"/organize/{game.code}/")
    if locked:
        organizer.wait_for_advice()
        for phone in phones:
            phone.sees("Listen for the first call")
    return organizer, *phones
