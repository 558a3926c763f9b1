//! A self-hosted browser for AI agents.
