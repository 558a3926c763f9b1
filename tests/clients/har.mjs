// Fails unless a file is HAR 1.2 by someone else's schema: node har.mjs FILE
import { readFileSync } from "node:fs";
import validate from "har-validator";

await validate.har(JSON.parse(readFileSync(process.argv[2], "utf8")));
