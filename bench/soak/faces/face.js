// What every face of Berth looks like to an agent of the soak.

/** @typedef {{text: string, isError?: boolean, structuredContent?: Record<string, unknown>}} Reply */

/**
 * @typedef {object} Face
 * @property {string} name
 * @property {string} principal
 * @property {string} [project] The folder of its project, which only a local face has.
 * @property {(tool: string, args: Record<string, unknown>, ms: number) => Promise<Reply>} attempt
 *   Makes one call, and throws if that has no result within `ms`.
 * @property {() => void} [drop] Breaks the connection of the call that is under way.
 * @property {() => Promise<unknown>} rest Ends what it holds at the HTTP port, and reports a program that has crashed.
 */

/** A call has no result because the soak itself broke its connection or killed its program. */
export class CutOff extends Error {}

/**
 * Writes an error as MCP shows it.
 * @param {string} code
 * @param {string} message
 * @returns {Reply}
 */
export const refusal = (code, message) => ({ text: `error[${code}]: ${message}`, isError: true });

/**
 * Reads the JSON that `/v1` and `berth-do --json` answer with.
 * @param {{text?: string, page?: string, data?: Record<string, unknown>, notes: string[], error?: {code: string, message: string}}} answer
 * @returns {Reply}
 */
export function replyOf({ text, page, data, notes, error }) {
  const said = [error?.message, text, page, ...notes].filter(Boolean).join("\n");
  return error ? refusal(error.code, said) : { text: said, structuredContent: data };
}
