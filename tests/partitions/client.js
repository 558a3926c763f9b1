// A careful client of the HTTP port, which sends each attempt to a node of the seed's choice.
import { randomUUID } from "node:crypto";
import { until } from "./record.js";

/** A client with a short timeout sends a request again while the first is still on its way, or lies in a paused node. */
const SHORT_TIMEOUT_MS = 3000;

function parse(body) {
  try {
    return JSON.parse(body);
  } catch {
    return {};
  }
}

export class Client {
  /** `among` gives the nodes to choose from. */
  constructor({ cluster, errors, record }, random, among = () => cluster.nodes) {
    this.errors = errors;
    this.record = record;
    this.random = random;
    this.among = among;
  }

  /** Sends a request once. An answer that is an error gets `error`, and is judged unless `isExpected` takes it. */
  async attempt(what, request, isExpected = () => false) {
    const node = this.random.pick(this.among().filter(({ isListed }) => isListed));
    const [sent, started] = [`${what} through ${node.name}`, Date.now()];
    const reply = await node.request(request);
    const json = parse(reply.body);
    const error =
      reply.status >= 400
        ? json.error?.code
          ? json.error
          : { code: `HTTP ${reply.status}`, message: String(reply.body) }
        : undefined;
    this.record.note(
      `${sent}, ${Date.now() - started} ms: ${reply.failure ?? reply.status} ${error ? `${error.code}: ${error.message}` : (json.text ?? "")}`,
    );
    if (reply.failure) this.errors.unanswered(sent, node, reply);
    else if (error && !isExpected(error, reply)) this.errors.answered(sent, error);
    return { ...reply, ...json, error, isOk: !reply.failure && !error };
  }

  /** Sends a request that is safe to repeat until it succeeds, or gets an error that `isFinal` takes. */
  insist(what, request, isFinal = () => false) {
    return until(what, async () => {
      const reply = await this.attempt(what, request, isFinal);
      return (reply.isOk || (reply.error && isFinal(reply.error, reply))) && reply;
    });
  }

  /** Calls a tool that is safe to repeat. */
  call(tool, args, isFinal) {
    return this.insist(describe(tool, args), toolRequest(tool, args), isFinal);
  }

  /**
   * Calls a tool that must not act twice, and returns the answer: a result, `page_reloaded`, or an error after which it may have acted.
   * The key stays the same for as long as an attempt may have acted, and changes only once Berth has said that none did.
   */
  async act(tool, args) {
    const what = describe(tool, args);
    let [key, mayHaveActed] = [randomUUID(), false];
    const send = (isRepeat) => {
      const isExpected = ({ code }) => code === "page_reloaded" || (isRepeat && code === "result_uncertain");
      const timeoutMs = !isRepeat && this.errors.causes.length && this.random.chance(50) ? SHORT_TIMEOUT_MS : undefined;
      const request = { ...toolRequest(tool, args, { "idempotency-key": key }), timeoutMs };
      return this.attempt(`${what} with key ${key.slice(0, 8)}`, request, isExpected);
    };
    const answer = await until(what, async () => {
      const reply = await send(mayHaveActed);
      if (reply.isOk || reply.status === 424 || ["result_uncertain", "page_reloaded"].includes(reply.error?.code)) return reply;
      if (reply.failure && reply.mayHaveArrived) mayHaveActed = true;
      else if (!mayHaveActed || reply.headers?.["idempotent-replayed"]) [key, mayHaveActed] = [randomUUID(), false];
    });
    // A proxy on the way may lose an answer, and send the request again to any node.
    if (answer.error?.code === "result_uncertain" || (answer.isOk && this.random.chance(25))) {
      this.record.count("Answered requests sent again");
      const again = await send(true);
      if (again.isOk && !answer.isOk) return again;
    }
    return answer;
  }
}

const describe = (tool, args) => `${tool} ${JSON.stringify(args)}`;

function toolRequest(tool, args, headers) {
  return {
    method: "POST",
    path: `/v1/tools/${tool}`,
    body: JSON.stringify(args),
    headers: { "content-type": "application/json", ...headers },
  };
}
