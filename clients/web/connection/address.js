/**
 * Where a seat is, and the proof of it.
 * @typedef {{server: string, table: string, token: string}} Address
 */

/**
 * Read an invite link. Its server is all that comes before the fragment.
 * @param {string} link
 * @returns {Address | null}
 */
export function readInvite(link) {
  const [server = "", fragment] = link.trim().split("#");
  const fields = new URLSearchParams(fragment);
  const [table, token] = [fields.get("table"), fields.get("token")];
  return /^https?:\/\/./i.test(server) && table && token ? { server, table, token } : null;
}

/**
 * The websocket of a server, which a proxy may have put under a path.
 * @param {string} server such as http://192.168.1.20:8765
 */
export function socketUrl(server) {
  const url = new URL(server);
  const path = url.pathname.replace(/\/(index\.html|ws)?$/, "");
  return `${url.protocol.replace("http", "ws")}//${url.host}${path}/ws`;
}

/** Where a server's browser table is, with nothing after the path. @param {string} server */
export function pageUrl(server) {
  const { origin, pathname } = new URL(server);
  return `${origin}${pathname.replace(/\/(index\.html|ws)?$/, "")}/`;
}

/** It holds no token, so it opens only for those who have a seat.
 * @param {Address} address @param {number} entry */
export function entryLink({ server, table }, entry) {
  return `${pageUrl(server)}#table=${table}&entry=${entry}`;
}

/** @param {string} link */
export function isLocalOnly(link) {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);
}
