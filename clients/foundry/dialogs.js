// The module's own dialogs, made of the browser table's parts.

import { openForm } from "../web/dialogs/dialog.js";
import { openImport } from "../web/dialogs/import.js";
import { StyledElement } from "../web/elements/element.js";
import { select, textInput } from "../web/forms/inputs.js";
import { Refusal, readInvite } from "../web/holotable.js";
import { characterOf, exported, link } from "./links.js";
import { seat } from "./seat.js";
import { setToken, setVenue, venue } from "./settings.js";
import { clearEffects } from "./sheets.js";

class StageElement extends StyledElement {
  constructor() {
    super("prompts");
  }
}

customElements.define("holotable-stage", StageElement);

/** Where a dialog opens, whether or not the table's window does. */
export function stage() {
  return document.querySelector("holotable-stage") ?? document.body.appendChild(new StageElement());
}

export function openSeatForm() {
  const known = venue();
  const invite = field("Invite link", "It stays in this browser.", "", !seat.table);
  const help = "As every player's browser reaches it. By default, the one in the link.";
  const address = game.user.isGM ? field("Server address", help, known?.server ?? "", false) : null;
  const heading = { title: "Take your seat", verb: "Connect" };
  openForm(stage(), heading, [invite.node, address?.node], async () => {
    const invited = invite.read() ? readInvite(invite.read()) : seat.table?.address;
    if (!invited) throw new Refusal("bad_link", "An invite link ends in #table=…&token=….");
    if (address) {
      await setVenue({ server: serverIn(address.read() ?? invited.server), table: invited.table });
    } else if (venue()?.table !== invited.table) {
      const why = venue() ? "This world plays at another table." : "The GM must connect first.";
      throw new Refusal("other_table", why);
    }
    await setToken(invited.token);
    seat.take();
  });
}

/** @param {Actor.Implementation} actor */
export function importActor(actor) {
  const table = seat.require();
  return openImport(stage(), table, exported(actor), {
    // Tokens of one actor share its name, so a namesake is no sign of being the same.
    into: characterOf(table, actor) ?? (actor.token ? null : undefined),
    hidden: actor.token?.hidden ?? false,
    imported: (character) => link(table, actor, character),
  });
}

/** @param {Actor.Implementation} actor */
export function openLinkForm(actor) {
  const table = seat.require();
  const cast = Object.entries(table.state?.characters ?? {}).filter(([, each]) => !each.retired);
  const value = characterOf(table, actor) ?? 0;
  const chosen = select({ title: "Character", shape: {}, value, required: true }, [
    [0, "Nobody"],
    ...cast.map(([id, { name }]) => /** @type {[string, string]} */ ([id, name])),
  ]);
  const lead = "The character's wounds, health and points will be written over the actor's.";
  const heading = { title: `Link ${actor.token?.name ?? actor.name}`, lead, verb: "Link" };
  openForm(stage(), heading, chosen.node, async () => {
    await link(table, actor, chosen.read() || null);
    if (!chosen.read()) await clearEffects(actor);
  });
}

/**
 * Only the origin and the path are kept, so a whole link typed here puts no token in the world.
 * @param {string} typed
 */
function serverIn(typed) {
  const address = typed.replace(/^ws(?=s?:\/\/)/i, "http");
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new Refusal("bad_address", "An address starts with http:// or https://.");
  }
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

/** @param {string} title @param {string} description @param {string} value @param {boolean} required */
function field(title, description, value, required) {
  return textInput({ title, shape: { description }, value, required });
}
