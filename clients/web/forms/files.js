// Files as people save them. A browser cannot tell Windows-1252 from UTF-8, so the server reads them.

/** @import { Fields, Json } from "../connection/wire.js" */
/** @typedef {{query(query: Fields): Promise<Json>}} Server a table, or the host's lobby */
import { Refusal } from "../connection/socket.js";

/** As base64, this much fits in a message. Only an actor with pictures inside it is larger. */
export const SENT_BYTES = 750 * 1024;

/** @param {Server} server @param {Blob} file @returns {Promise<string>} */
export async function readText(server, file) {
  if (file.size > SENT_BYTES) return readLarge(file);
  const data = await readBase64(file);
  return data && (await server.query({ type: "text", data })).text;
}

/** @param {Blob} file */
export async function readBase64(file) {
  return (await read(file, "readAsDataURL")).split(";base64,")[1] ?? "";
}

/** The browser puts U+FFFD for what it cannot read. @param {Blob} file */
async function readLarge(file) {
  const text = await read(file, "readAsText");
  if (!text.includes("\uFFFD")) return text;
  throw new Refusal("bad_file", "A file of over 750 KiB must be UTF-8. Save it again as that.");
}

/** @param {Blob} file @param {"readAsText" | "readAsDataURL"} how @returns {Promise<string>} */
function read(file, how) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    // A browser will not read a file that has been saved again since it was picked.
    const why = "That file has changed or moved since you chose it. Choose it again.";
    reader.onerror = () => reject(new Refusal("file_changed", why));
    reader[how](file);
  });
}
