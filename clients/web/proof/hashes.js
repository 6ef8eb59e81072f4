// The chain's hashes and the dice, as docs/architecture.md defines them.

/** Browsers keep WebCrypto from pages that came over plain http. */
export function canHash() {
  return Boolean(globalThis.crypto?.subtle);
}

/** @param {string[]} fields */
export function digest(fields) {
  return sha256(delimited(fields));
}

/** @param {string} seed in hex */
export function seedHash(seed) {
  return sha256(fromHex(seed));
}

/**
 * @param {string} seed in hex @param {{seat: string, key: string}} stamp
 * @param {(string | number)[]} address its last field is the number of sides
 */
export async function seededFace(seed, { seat, key }, address) {
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const secret = await crypto.subtle.importKey("raw", fromHex(seed), hmac, false, ["sign"]);
  const message = delimited([seat, key, ...address.map(String)]);
  const sides = BigInt(address.at(-1) ?? 0);
  const unbiased = 2n ** 64n - (2n ** 64n % sides);
  for (let counter = 0; ; counter++) {
    const counted = Uint8Array.from([...message, ...fourBytes(counter)]);
    const draw = new DataView(await crypto.subtle.sign(hmac, secret, counted)).getBigUint64(0);
    if (draw < unbiased) return Number(draw % sides) + 1;
  }
}

/** @param {string[]} fields */
function delimited(fields) {
  const encoder = new TextEncoder();
  const pieces = fields.flatMap((field) => {
    const bytes = encoder.encode(field);
    return [fourBytes(bytes.length), bytes];
  });
  const joined = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

/** @param {number} number */
function fourBytes(number) {
  return Uint8Array.of(number >>> 24, number >>> 16, number >>> 8, number);
}

/** @param {BufferSource} bytes */
async function sha256(bytes) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} text */
function fromHex(text) {
  return Uint8Array.from(text.match(/..?/g) ?? [], (pair) => Number.parseInt(pair, 16));
}
