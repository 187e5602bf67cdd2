//! The checker as an MCP server.
