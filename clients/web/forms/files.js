// Files as people save them. A browser cannot tell Windows-1252 from UTF-8, so the server reads them.

/** @import { Fields, Json } from "../connection/wire.js" */
/** @typedef {{query(query: Fields): Promise<Json>}} Server a table, or the host's lobby */

/** As base64, this much fits in a message. Only an actor with pictures inside it is larger. */
const SENT_BYTES = 750 * 1024;

/** @param {Server} server @param {Blob} file @returns {Promise<string>} */
export async function readText(server, file) {
  if (file.size > SENT_BYTES) return read(file, "readAsText");
  if (!file.size) return "";
  const data = (await read(file, "readAsDataURL")).split(",").at(-1);
  return (await server.query({ type: "text", data })).text;
}

/** @param {Blob} file @param {"readAsText" | "readAsDataURL"} how @returns {Promise<string>} */
function read(file, how) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader[how](file);
  });
}
