"""Tools of MCP servers. Only `link` imports the `mcp` package, when a server is first reached."""
