//! Translates MCP to gRPC.
