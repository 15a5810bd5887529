from bs4 import BeautifulSoup


def soup(response):
    body = b"".join(response) if response.streaming else response.content
    return BeautifulSoup(body, "lxml")


def text(response):
    return " ".join(soup(response).get_text(" ").split())


def titles(page, within=""):
    return [link.get_text() for link in page.select(f"{within} .result h3 a")]
