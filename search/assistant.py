"""`kith mcp`: lets an assistant search through a Kith server's API, as one member."""

import argparse
import os
from typing import Any

import aiohttp
from django.core.management import CommandError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from kith import options
from kith.installation import Installation

TIMEOUT = aiohttp.ClientTimeout(total=30)

Rows = list[dict[str, Any]]


def main(arguments: list[str]) -> None:
    argparse.ArgumentParser(
        prog="kith mcp",
        description="Serve MCP on standard input and output. Reads KITH_TOKEN and KITH_BASE_URL.",
    ).parse_args(arguments)
    token = os.environ.get("KITH_TOKEN", "").strip()
    if not token:
        raise CommandError("Set KITH_TOKEN to an API token. You can make one under Settings.")
    served_here = options.origin_of(*Installation.locate().served_address())
    _server(options.option("KITH_BASE_URL", served_here, options.origin), token).run()


def _server(base_url: str, token: str) -> MCPServer:
    server = MCPServer("Kith", log_level="CRITICAL")  # Lower levels quote queries.
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True))

    async def search(part: str, query: str, community: str = "") -> Rows:
        # Always private: what an assistant looks at says nothing of what people find useful.
        parameters = {
            "q": query,
            "private": "true",
            "web": str(part == "web"),
            "community": community,
        }
        reply = await _get(f"{base_url}/api/v1/search", parameters, token)
        if part == "web" and not any(engine["ok"] for engine in reply["engines"]):
            raise ToolError("No search engine answered.")
        return [{name: row[name] for name in row if name != "token"} for row in reply[part]]

    @tool
    async def search_web(query: str) -> Rows:
        """Search the web. The query may use site:, -word and "quoted phrases"."""
        return await search("web", query)

    @tool
    async def search_community(query: str, community: str = "") -> Rows:
        """Find the links that the member's colleagues opened for a need, with who and why."""
        return await search("community", query, community)

    @tool
    async def search_history(query: str) -> Rows:
        """Search the full text of the pages that the member has read or saved."""
        return await search("mine", query)

    @tool
    async def who_to_ask(query: str, community: str = "") -> Rows:
        """Find the colleagues who know about a subject."""
        return await search("people", query, community)

    return server


async def _get(url: str, parameters: dict[str, str], token: str) -> Any:
    headers = {"Authorization": f"Bearer {token}"}
    try:
        async with aiohttp.request(
            "GET", url, params=parameters, headers=headers, timeout=TIMEOUT
        ) as response:
            reply = await response.json()
    except (aiohttp.ClientError, TimeoutError):
        raise ToolError(f"Kith did not answer at {url}.") from None
    if not response.ok:
        raise ToolError(f"Kith refused: {reply['detail']}")
    return reply
