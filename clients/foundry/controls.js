// The module's buttons and menu entries within Foundry's own interface.

import { Refusal } from "../web/holotable.js";
import { importActor, openLinkForm } from "./dialogs.js";
import { attempt } from "./notices.js";
import { TableWindow } from "./window.js";

const FOR_AN_ACTOR = [
  {
    name: "import",
    title: "Holotable: import",
    icon: "fa-solid fa-file-import",
    open: importActor,
  },
  { name: "link", title: "Holotable: link", icon: "fa-solid fa-link", open: openLinkForm },
];

/** @param {Record<string, foundry.applications.ui.SceneControls.Control>} controls */
export function addTools({ tokens }) {
  const table = { name: "open", title: "Holotable", icon: "fa-solid fa-dice" };
  const tools = [
    { ...table, work: () => TableWindow.open() },
    ...(game.user.isGM ? FOR_AN_ACTOR : []).map(({ open, title, ...tool }) => ({
      ...tool,
      title: `${title} the selected token`,
      work: () => open(selectedActor()),
    })),
  ];
  for (const { name: key, title, icon, work } of tools) {
    if (!tokens) return;
    const [name, order] = [`holotable-${key}`, Object.keys(tokens.tools).length];
    tokens.tools[name] = { name, title, icon, order, button: true, onChange: () => attempt(work) };
  }
}

/** @param {unknown} _directory @param {object[]} entries */
export function addActorEntries(_directory, entries) {
  for (const { title, icon, open } of game.user.isGM ? FOR_AN_ACTOR : []) {
    /** @param {HTMLElement} row */
    const callback = (row) => {
      const actor = game.actors.get(row.dataset.entryId ?? "");
      if (actor) attempt(() => open(actor));
    };
    const onClick = (/** @type {Event} */ _, /** @type {HTMLElement} */ row) => callback(row);
    const named =
      game.release.generation >= 14 ? { label: title, onClick } : { name: title, callback };
    entries.push({ ...named, icon: `<i class="${icon}"></i>` });
  }
}

function selectedActor() {
  const actor = canvas.tokens?.controlled[0]?.actor;
  if (actor) return actor;
  throw new Refusal("no_token", "Select a token that has an actor.");
}
