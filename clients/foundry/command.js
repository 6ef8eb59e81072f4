// The chat command: /holo, /holo use Force Push points=2, /holo drop Shield.

import { Refusal } from "../web/holotable.js";
import { api } from "./api.js";
import { attempt, tell } from "./notices.js";

/** From v14, a message arrives as HTML. */
const COMMAND = /^(?:<p>)?\s*\/holo(?:table)?(?![\w-])([\s\S]*)$/i;
const FIELD = /(\w+)=("[^"]*"|“[^”]*”|\S+)/g;
const SECRET_LINK = /#(?=\S*table=)\S*token=|#host=\S{16}/;
const USAGE = "Type /holo to open the table, /holo use POWER FIELD=VALUE…, or /holo drop POWER.";

export function registerCommand() {
  const registry = Reflect.get(foundry.applications.sidebar.tabs.ChatLog, "CHAT_COMMANDS");
  if (registry) {
    const fn = (/** @type {string} */ _name, /** @type {string[]} */ [, rest = ""]) =>
      run(asText(rest));
    registry.holotable = { rgx: COMMAND, fn };
  }
  Hooks.on("chatMessage", (_log, message) => {
    const rest = COMMAND.exec(message)?.[1];
    return rest === undefined ? undefined : run(message.startsWith("<") ? asText(rest) : rest);
  });
  Hooks.on("preCreateChatMessage", (message) => {
    if (!SECRET_LINK.test(message.content)) return true;
    tell("That holds a link with a token. Every client can read the chat, so it was not posted.");
    return false;
  });
}

/** @param {string} text @returns {false} so that Foundry posts nothing */
function run(text) {
  const fields = Object.fromEntries(
    [...text.matchAll(FIELD)].map(([, key = "", value = ""]) => [key, fieldValue(key, value)]),
  );
  const [verb = "", ...words] = text.replace(FIELD, "").trim().split(/\s+/);
  const [doing, power] = [verb.toLowerCase(), words.join(" ")];
  attempt(() => {
    if (!doing) return api.open();
    if (power && (doing === "use" || doing === "drop")) return api[doing](power, fields);
    throw new Refusal("bad_command", USAGE);
  });
  return false;
}

/** @param {string} key @param {string} written */
function fieldValue(key, written) {
  if (/^["“]/.test(written)) return written.slice(1, -1);
  if (key === "targets") return written.split(",");
  if (/^[+-]?\d+(\.\d+)?$/.test(written)) return Number(written);
  return written === "true" || written === "false" ? written === "true" : written;
}

/** @param {string} html */
function asText(html) {
  return new DOMParser().parseFromString(html, "text/html").body.textContent ?? "";
}
