// Getting a Foundry actor ready to send. What it means is for the server to say.

/** @import { Json } from "../connection/wire.js" */
/** @import { Server } from "./files.js" */
import { Refusal } from "../connection/socket.js";
import { readText } from "./files.js";

const FILE_BYTES = 20 * 1024 * 1024;
const LONGEST_TEXT = 400; // twice the longest name
const DEEPEST = 12;
/** Prose, pictures and bookkeeping, wherever they are. */
const UNREAD = /^(img|icon|description|longDesc|shortDesc|desc|short_label|ownership|permission)$/;
/** What tells one kind of document from another. Only the key matters. */
const TELLTALE = /^(prototypeToken|token|walls|pages|results|sounds|tiles|tokens|lights)$/;
/** On the actor these name its game system. On each item they only add bulk. */
const PROVENANCE = /^(_stats|flags)$/;

/** @param {Server} server @param {File} file @returns {Promise<Json>} */
export async function readActorFile(server, file) {
  if (file.size > FILE_BYTES) {
    throw new Refusal("too_large", `${file.name} is larger than the limit of 20 MiB.`);
  }
  const text = await readText(server, file);
  try {
    return JSON.parse(text);
  } catch {
    const cause = text.trim() ? "it is not one JSON document" : "it is empty";
    throw new Refusal("not_an_actor", `${file.name} is not an actor: ${cause}.`);
  }
}

/**
 * The actor without its prose and images, so that it fits in a message.
 * @param {Json} value
 * @returns {Json}
 */
export function stripped(value, depth = 0) {
  if (typeof value === "string") return value.slice(0, LONGEST_TEXT);
  if (typeof value !== "object" || value === null) return value;
  if (depth === DEEPEST) return null;
  if (Array.isArray(value)) return value.map((each) => (depth ? stripped(each, depth + 1) : null));
  const kept = Object.entries(value)
    .filter(([key]) => !UNREAD.test(key) && !(depth && PROVENANCE.test(key)))
    .map(([key, each]) => [key, TELLTALE.test(key) ? {} : stripped(each, depth + 1)]);
  return Object.fromEntries(kept);
}
