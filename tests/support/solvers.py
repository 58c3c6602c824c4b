"""Solves the built-in browser tasks as an agent must: from the goal's sentence and `axtree_txt` alone."""

import datetime
import json
import re

from support.openapp import nodes
from support.programs import ROOT

_LANGUAGES = ROOT / "envs" / "openapp" / "apps" / "assets" / "languages"
_DATE = r"\d{4}-\d\d-\d\d"


class Agent:
    """Has the tree and the actions of a session, and nothing else of it. It knows the apps' words."""

    def __init__(self, session, language="en"):
        self._session = session
        self._phrases = json.loads((_LANGUAGES / f"{language}.json").read_text(encoding="utf-8"))

    def word(self, phrase, of=""):
        return re.sub(r"{{\w+}}", lambda _: of, self._phrases[phrase])

    def seen(self, role):
        return [node for node in nodes(self._session.axtree_txt) if node.role == role]

    def click(self, role, name):
        self._session.do("click", bid=self._session.bid(role, name))

    def fill(self, name, text):
        self._session.do("fill", bid=self._session.bid("textbox", name), text=text)

    def open(self, app):
        self.click("link", self.word(app))

    def add_todo(self, title):
        self.open("todo")
        self.fill(self.word("newTodo"), title)
        self.click("button", self.word("add"))

    def complete_todo(self, title):
        self.open("todo")
        self.click("checkbox", title)

    def rename_todo(self, title, new):
        self.open("todo")
        self.click("link", self.word("editItem", title))
        self.fill(self.word("newTitleOf", title), new)
        self._session.do("send_keys", text="\n")

    def delete_todo(self, title):
        self.open("todo")
        self.click("button", self.word("deleteItem", title))

    def add_event(self, title, day):
        self.open("calendar")
        self.click("link", self.word("newEvent"))
        self.fill(self.word("fieldTitle"), title)
        self.fill(self.word("dateWithFormat"), day)
        self.click("button", self.word("save"))

    def events(self):
        return [link for link in self.seen("link") if re.search(_DATE, link.name)]

    def open_event(self, title):
        """Returns its date."""
        self.open("calendar")
        for _ in range(3):
            for link in self.events():
                if link.name.startswith(title):
                    self._session.do("click", bid=link.bid)
                    return re.search(_DATE, link.name)[0]
            self.click("link", self.word("nextMonth"))
        raise AssertionError(f"{title} is not in the next three months")

    def move_event(self, title, day):
        self.open_event(title)
        self.click("link", self.word("editItem", title))
        self.fill(self.word("dateWithFormat"), day)
        self.click("button", self.word("save"))

    def delete_event(self, title):
        self.open_event(title)
        self.click("button", self.word("deleteItem", title))

    def send_message(self, contact, text):
        self.open("messages")
        self.click("link", contact)
        self.fill(self.word("messageTo", contact), text)
        self.click("button", self.word("send"))

    def search(self, text):
        self.open("maps")
        self.fill(self.word("searchPlaces"), text)
        self.click("button", self.word("search"))

    def save_place(self, place):
        self.search(place)
        self.click("button", self.word("savePlace", place))

    def remove_place(self, place):
        self.open("maps")
        self.click("button", self.word("removePlace", place))

    def place_of(self, title):
        self.open_event(title)
        texts = [node.name for node in self.seen("StaticText")]
        return texts[texts.index(self.word("fieldLocation")) + 1]

    def save_event_place(self, title):
        self.save_place(self.place_of(title))

    def tell_event_date(self, contact, title):
        self.send_message(contact, self.open_event(title))

    def schedule_todo(self, title, day):
        self.add_event(title, day)
        self.complete_todo(title)


TASKS = [
    "add_todo",
    "complete_todo",
    "rename_todo",
    "delete_todo",
    "add_event",
    "move_event",
    "delete_event",
    "send_message",
    "save_place",
    "remove_place",
    "save_event_place",
    "tell_event_date",
    "schedule_todo",
]


def named_in(goal):
    """The contact, the quoted texts and the date, in the sentence's order."""
    return ["".join(groups) for groups in re.findall(rf'^Send (\w+)|"([^"]*)"|({_DATE})', goal)]


def day_after(day):
    return str(datetime.date.fromisoformat(day) + datetime.timedelta(days=1))


def solve(session, task, seed, **look):
    """Returns the last step's result."""
    session.reset(task_name=task, seed=seed, apps_config=look)
    getattr(Agent(session, look.get("language", "en")), task)(*named_in(session.task_info["goal"]))
    return session.result
