import { test } from "node:test";
import { tryFromACache } from "./cached.mjs";

test("uvx berth-mcp", (test) => {
  let index;
  return tryFromACache(test, {
    offer: (folder) => (index = folder),
    command: (name) => ["uvx", "--quiet", "--no-index", "--find-links", index, ...(name === "berth-mcp" ? [] : ["--from", "berth-mcp"]), name],
    cache: ".cache/uv",
    env: { UV_PYTHON_DOWNLOADS: "never" },
  });
});
