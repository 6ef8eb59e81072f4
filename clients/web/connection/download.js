/** @import { Address } from "./address.js" */
/** @import { Fields } from "./wire.js" */
import { offline, Socket } from "./socket.js";

/**
 * Fetch a seat's export or audit report. It has a socket of its own, so play goes on meanwhile.
 * @param {Address} address
 * @param {Fields} file such as `{type: "export"}`
 * @param {(characters: number) => void} progress told how much has come so far
 */
export async function download({ server, table, token }, file, progress) {
  /** @type {string[]} */
  const chunks = [];
  let received = 0;
  const socket = new Socket(server, {
    hello: () => ({ type: "hello", table, token }),
    receive(message) {
      if (message.type !== "chunk") return;
      chunks.push(message.text);
      received += message.text.length;
      progress(received);
    },
    changed: () => socket.condition === "lost" && socket.close(socket.refusal ?? offline()),
  });
  try {
    const { result } = await socket.request({ type: "download", file });
    return new File(chunks, result.name, { type: result.media_type });
  } finally {
    socket.close();
  }
}
