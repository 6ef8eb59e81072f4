// A proof as one HTML file, which carries the code that checks it and asks for nothing else.

/** @import { Proof } from "./proof.js" */
import { offline } from "../connection/socket.js";
import { slug } from "../drawing/words.js";

/** They become one module, so each comes after those that it imports, and no two share a name. */
const MODULES = ["../drawing/dom", "hashes", "rolls", "dice", "answer", "view", "opened"];

/** @param {Proof} proof */
export async function proofFile(proof) {
  const paths = ["../styles/proof.css", ...MODULES.map((name) => `${name}.js`)];
  const [style, ...modules] = await Promise.all(paths.map(sourceOf));
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>A Holotable proof</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 40em; margin: auto; padding: 12px; overflow-wrap: anywhere; }
${style}</style>
<main><p>This proof has not been checked. Either it is damaged, or this viewer cannot run it:
open the saved file in a browser.</p></main>
<script type="application/json" id="proof">${JSON.stringify(proof).replaceAll("<", "\\u003c")}</script>
<script type="module">
${modules.join("\n").replace(/^import [^;]*;\r?\n/gm, "")}</script>
</html>
`;
  const name = `${slug(`${proof.table} entry ${proof.entry}`)}-proof.html`;
  return new File([html], name, { type: "text/html" });
}

/** @param {string} path */
async function sourceOf(path) {
  const response = await fetch(new URL(path, import.meta.url)).catch(() => null);
  if (!response?.ok) throw offline();
  return response.text();
}
