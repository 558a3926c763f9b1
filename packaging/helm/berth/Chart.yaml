apiVersion: v2
name: berth
description: A browser for AI agents, whose sessions stay signed in when a pod dies
type: application
# Both follow the version in Cargo.toml, which scripts/lint checks.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.28.0-0"
