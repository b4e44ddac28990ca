"""The server's pages, as the holder of a link or a cookie from 0.1.0 reads them."""

import re

from bs4 import BeautifulSoup
from released.archive import expected, link_parts


class Visitor:
    def __init__(self, app, release, who):
        self.client, self.release, self.who = app.test_client(), release, who
        self.root, self.token = link_parts(release, who)

    def enter(self):
        headers = {"Sec-Fetch-Site": "same-origin"}
        return self.client.post(f"{self.root}/enter", data={"link": self.token}, headers=headers).status_code

    def with_link(self):
        assert self.enter() == 303
        return self

    def with_cookie(self):
        self.client.set_cookie(*expected(self.release, "access")["cookies"][self.who].split("="))
        return self

    def get(self, path):
        return self.client.get(self.root + path, follow_redirects=True)

    def html(self, path):
        response = self.get(path)
        assert response.status_code == 200, (self.who, path, response.text[-2000:])
        return response.text

    def page(self, path):
        return BeautifulSoup(self.html(path), "html.parser")


def shows_mark(text, mark):
    """Pages round a mark to two decimals, and may write it with a comma."""
    numbers = re.findall(r"\d+(?:[.,]\d+)?", text)
    return any(abs(float(each.replace(",", ".")) - float(mark)) < 0.0051 for each in numbers)


def shown_total(html):
    """The first "mark / maximum" on a page."""
    return re.search(r"([\d.,]+) / [\d.,]+", re.sub(r"<[^>]*>", "", html.partition("<main")[2]))[1]
