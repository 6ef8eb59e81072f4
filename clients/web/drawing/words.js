/** An id as a label: force_points is "Force points". @param {string} id */
export function label(id) {
  const words = id.replace(/[_-]+/g, " ").replace(/\b(npc|gm|rp)\b/g, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A name as an id, made as the server makes those of powers. @param {string} name */
export function slug(name) {
  const words = name.toLowerCase().replace(/['`‘’ʼ]/g, "");
  return words.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "";
}

/** The server marks the names of fields with backticks. A long one is quoted as its label.
 * An id in brackets, as in "Kira (`kira`)", is for programs and is left out.
 * @param {string} text */
export function prose(text) {
  return text
    .replace(/ \(`[^`]*`\)/g, "")
    .replace(/`([\w.]+)`/g, (_, name) =>
      /[_.]/.test(name) ? `“${label(name.replaceAll(".", " "))}”` : name,
    );
}

/** @param {number} number @param {string} one */
export function count(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** Such as "1 day 3 hours". @param {number} minutes */
export function duration(minutes) {
  const parts = { day: minutes / 1440, hour: (minutes / 60) % 24, minute: minutes % 60 };
  const said = Object.entries(parts).flatMap(([unit, n]) =>
    n >= 1 ? count(Math.floor(n), unit) : [],
  );
  return said.join(" ");
}

/** @param {number} number */
export function signed(number) {
  return number > 0 ? `+${number}` : String(number).replace("-", "−");
}

/** Only what is certain reads as 0% or 100%. @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  if (chance < 1 && chance >= 0.995) return ">99%";
  return `${Math.round(chance * 100)}%`;
}

/** The time of day, with the date unless it is today's. @param {string} stamp */
export function when(stamp) {
  const date = new Date(stamp);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? {} : /** @type {const} */ ({ day: "numeric", month: "short" });
  return date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
}

/**
 * Items under their groups, in the order in which each group first appears.
 * @template {{group: string}} T
 * @param {T[]} items
 * @returns {[string, T[]][]}
 */
export function grouped(items) {
  const names = new Set(items.map((item) => item.group));
  return [...names].map((name) => [name, items.filter((item) => item.group === name)]);
}

/** A table's first seat is called gm. @param {string} seat */
export function seatName(seat) {
  return seat === "gm" ? "GM" : seat;
}
