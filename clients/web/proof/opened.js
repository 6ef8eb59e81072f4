// What a saved proof does when it is opened.

import { h } from "../drawing/dom.js";
import { answerFrom } from "./answer.js";
import { canHash } from "./hashes.js";
import { answerView } from "./view.js";

const WHOSE =
  "This browser has just worked out the dice and the hashes from what this file holds. Anyone can " +
  "write a file, so compare the hashes below with those in a post or in the table's own page. " +
  "The names, and what is said of the rules, are the server's word.";

async function checkThisFile() {
  /** @type {import("./proof.js").Proof} */
  const proof = JSON.parse(document.querySelector("#proof")?.textContent ?? "");
  const { answer, hashes } = await answerFrom(proof);
  document.title = `${proof.table}, entry ${proof.entry}`;
  const shown = new Set([proof.entry, Math.max(...hashes.keys())]);
  document
    .querySelector("main")
    ?.replaceChildren(
      h("h1", {}, document.title),
      answerView(answer, WHOSE),
      ...[...shown].map((seq) => h("p.note", {}, `Entry ${seq}: `, h("code", {}, hashes.get(seq)))),
    );
}

if (canHash()) await checkThisFile();
