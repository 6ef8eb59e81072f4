// Everything that a page needs in order to hold a table. Importing it defines the elements.

import { ActionsElement } from "./elements/actions.js";
import { ComposerElement } from "./elements/composer.js";
import { LobbyElement } from "./elements/lobby.js";
import { LogElement } from "./elements/log.js";
import { MapElement } from "./elements/map.js";
import { PartyElement } from "./elements/party.js";
import { PromptsElement } from "./elements/prompts.js";
import { RestElement } from "./elements/rest.js";
import { SheetElement } from "./elements/sheet.js";
import { WholeTableElement } from "./elements/table.js";
import { ThreadsElement } from "./elements/threads.js";
import { TimelineElement } from "./elements/timeline.js";

export { readInvite } from "./connection/address.js";
export { Host } from "./connection/host.js";
export { Refusal } from "./connection/socket.js";
export { Table } from "./connection/table.js";
export { openNewCharacter } from "./dialogs/character.js";
export { openAction, openCommand } from "./dialogs/command.js";
export { openContest } from "./dialogs/contest.js";
export { openUndo } from "./dialogs/undo.js";
export { rollsIn } from "./drawing/roll.js";
export { LobbyElement, WholeTableElement };

const ELEMENTS = {
  "holotable-actions": ActionsElement,
  "holotable-composer": ComposerElement,
  "holotable-lobby": LobbyElement,
  "holotable-log": LogElement,
  "holotable-map": MapElement,
  "holotable-party": PartyElement,
  "holotable-prompts": PromptsElement,
  "holotable-rest": RestElement,
  "holotable-sheet": SheetElement,
  "holotable-table": WholeTableElement,
  "holotable-threads": ThreadsElement,
  "holotable-timeline": TimelineElement,
};

for (const [tag, element] of Object.entries(ELEMENTS)) customElements.define(tag, element);
