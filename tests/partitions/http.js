// One HTTP request on a connection of its own, so that a failure to connect proves that nothing was sent.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";

const CONNECT_MS = 1500;

/** Gives `{status, headers, body}`, or `{failure, mayHaveArrived, isTimeout}` if no whole answer came. */
export async function exchange({ host, port, signal, body, timeoutMs, ...options }) {
  const socket = connect({ host, port });
  const hangUp = () => socket.destroy(new Error("The client gave up."));
  let patience = setTimeout(hangUp, CONNECT_MS);
  signal.addEventListener("abort", hangUp);
  let [mayHaveArrived, isTimeout] = [false, false];
  try {
    await once(socket, "connect");
    clearTimeout(patience);
    mayHaveArrived = true;
    if (timeoutMs) {
      patience = setTimeout(() => {
        isTimeout = true;
        hangUp();
      }, timeoutMs);
    }
    const sent = request({ ...options, host, port, createConnection: () => socket });
    const [response] = await once(sent.on("error", hangUp).end(body), "response");
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  } catch (error) {
    return { failure: error.message, mayHaveArrived, isTimeout };
  } finally {
    clearTimeout(patience);
    signal.removeEventListener("abort", hangUp);
    socket.destroy();
  }
}
