// Which of Foundry's hooks, and which news from the table, lead to what.

import { api } from "./api.js";
import { drawCard } from "./card.js";
import { noteRevisions, placeIn, postCards } from "./chat.js";
import { registerCommand } from "./command.js";
import { addActorEntries, addTools } from "./controls.js";
import { attempt } from "./notices.js";
import { silenceWoundRolls } from "./od6s.js";
import { isBackward, offerUndo } from "./rewind.js";
import { runsTheGame, schedule } from "./scribe.js";
import { seat } from "./seat.js";
import { registerSettings } from "./settings.js";
import { isWriteBack, mirrorActors, noteEdit } from "./sheets.js";
import { followTokens } from "./tokens.js";
import { abandon, followTrackers, forgetEnded } from "./tracker.js";
import { TableWindow } from "./window.js";

Hooks.once("init", () => {
  registerSettings({
    venue: () => seat.take(),
    links: () => schedule(mirrorActors, followTrackers, followTokens),
  });
  game.settings.registerMenu("holotable", "table", {
    name: "Server and seat",
    label: "Open Holotable",
    hint: "The GM sets the server's address here, and each user pastes an invite link.",
    icon: "fa-solid fa-dice",
    type: TableWindow,
    restricted: false,
  });
  Object.assign(game.modules.get("holotable") ?? {}, { api });
  registerCommand();
});
Hooks.once("ready", () => seat.take());

Hooks.on("getSceneControlButtons", addTools);
Hooks.on("getActorContextOptions", addActorEntries);
Hooks.on("renderChatMessageHTML", drawCard);

seat.addEventListener("seated", () => TableWindow.current?.render());
seat.addEventListener("connected", () => {
  placeIn(seat.require());
  schedule(postCards, mirrorActors, followTrackers, followTokens);
});
seat.addEventListener("news", (event) => {
  if (!seat.table) return;
  noteRevisions(seat.table, /** @type {CustomEvent} */ (event).detail);
  forgetEnded(seat.table);
  schedule(postCards, mirrorActors, followTokens);
});

silenceWoundRolls(isWriteBack);
Hooks.on("updateActor", (actor, changed, options, user) => {
  if (isWriteBack(options)) return;
  noteEdit(actor, changed, user);
  schedule(mirrorActors);
});

for (const hook of /** @type {const} */ ([
  "createToken",
  "updateToken",
  "deleteToken",
  "pauseToken",
  "stopToken",
  "createScene",
  "updateScene",
  "deleteScene",
  "updateCombat",
])) {
  Hooks.on(hook, () => void schedule(followTokens));
}

/** Trackers that this very tab is moving. Only here is there someone to offer an undo to. */
const moving = new WeakSet();

Hooks.on("preUpdateCombat", (combat, changed) => {
  if ("turn" in changed || "round" in changed) moving.add(combat);
});
Hooks.on("combatTurnChange", (combat, prior, current) => {
  const [here, table] = [moving.delete(combat), seat.live];
  if (!isBackward(prior, current)) schedule(followTrackers);
  else if (here && table && runsTheGame(table)) attempt(() => offerUndo(table, combat));
});
Hooks.on("createCombatant", () => void schedule(followTrackers));
Hooks.on("updateCombatant", () => void schedule(followTrackers));
Hooks.on("deleteCombatant", () => void schedule(followTrackers));
Hooks.on("deleteCombat", (combat) => {
  if (seat.table) abandon(seat.table, combat);
  schedule(followTrackers);
});
