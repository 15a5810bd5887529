"""`kith mcp`, driven by the official client against a real server."""

import os
import sys

from asgiref.sync import async_to_sync
from mcp import Client, StdioServerParameters


@async_to_sync
async def converse(environment, calls):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "kith", "mcp"], env=os.environ | environment
    )
    async with Client(command) as client:
        return [await client.call_tool(tool, {"query": query}) for tool, query in calls]


def test_an_assistant_searches_everything_and_teaches_nothing(server, engine, site):
    engine.load(None, [(f"{site.url}/bees", "Keeping bees"), (f"{site.url}/hives", "Bee hives")])
    server.env["KITH_ENGINES"] = engine.setting
    server.enrol(ada="named", ben="named")
    server.start()
    ada, ben = server.api("ada"), server.api("ben")
    ada.post("/opens", json={"token": ada.get("/search?q=bees").json()["web"][0]["token"]})
    ben.post("/visits", json=[{"url": f"{site.url}/mine", "title": "My bees"}])
    token = ben.headers["Authorization"].removeprefix("Bearer ")
    tools = ["search_web", "search_community", "search_history", "who_to_ask"]

    *answers, refusal = converse(
        server.env | {"KITH_TOKEN": token},
        [*((tool, "bees") for tool in tools), ("search_web", "")],
    )

    web, community, history, people = (answer.structured_content["result"] for answer in answers)
    assert [hit["title"] for hit in web] == ["Keeping bees", "Bee hives"]
    assert [(hit["title"], hit["by"]) for hit in community] == [("Keeping bees", ["ada"])]
    assert [hit["title"] for hit in history] == ["My bees"]
    assert [person["name"] for person in people] == ["ada"]
    assert refusal.is_error
    assert "Say what to search for" in refusal.content[0].text
    assert ben.get("/searches").json() == []


def test_without_a_token_the_command_says_where_to_get_one(server):
    assert "KITH_TOKEN" in server.run("mcp", check=False).stderr
