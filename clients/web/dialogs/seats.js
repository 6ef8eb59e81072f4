/** @import { Table } from "../connection/table.js" */
/** @import { Accepted, Seat } from "../connection/wire.js" */
import { isLocalOnly } from "../connection/address.js";
import { Refusal } from "../connection/socket.js";
import { button, copyButton } from "../drawing/controls.js";
import { h, patch, svg } from "../drawing/dom.js";
import { label, seatName } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { commandSchema } from "../forms/schema.js";
import { openCommand, settingOf } from "./command.js";
import { openDialog, openForm, ownerOf } from "./dialog.js";

const PERSONAL = "Whoever has this link can take the seat, so send it to that person alone.";
const READING = "Post this where your readers are. Once they open it, links to entries work too.";

/** Who has a seat, and the GM's ways to change that. @param {Element} from @param {Table} table */
export function openSeats(from, table) {
  const owner = ownerOf(from);
  const list = h("ul.seats");
  const draw = () =>
    patch(
      list,
      Object.values(table.state?.seats ?? {}).map((seat) => seatRow(owner, table, seat)),
      table.isGm &&
        Object.values(table.state?.revoked ?? {}).map((seat) => seatRow(owner, table, seat)),
    );
  const invite = button("Invite someone", () => openInvite(owner, table), {
    look: "primary",
    icon: "plus",
  });
  const publish = button("Reading link", () => openReadingLink(owner, table));
  const dialog = openDialog(owner, { title: "Seats", lead: "Each seat has a link of its own." }, [
    h("div.dialog-body", {}, list),
    looksAfterSeats(table) && h("footer", {}, publish, invite),
  ]);
  table.addEventListener("change", draw);
  dialog.addEventListener("close", () => table.removeEventListener("change", draw));
  draw();
}

/** @param {Element} from @param {Table} table @param {string[]} characters to tick at first */
export function openInvite(from, table, characters = []) {
  const [owner, setting] = [ownerOf(from), settingOf(table)];
  const asks = [
    { field: "seat" },
    { field: "role", choices: { player: "Player", spectator: "Spectator", gm: "GM" } },
    { field: "characters", choices: playable(table) },
  ];
  const fields = fieldsOf(setting, commandSchema(setting.game, "invite"), { characters }, asks);
  const lead = "Name the seat after whoever will sit in it, and choose what they play.";
  openForm(owner, { title: "Invite someone", lead, verb: "Make a link" }, fields.node, async () => {
    const values = await fields.read();
    await showNewLink(owner, table, values.seat, await table.send({ type: "invite", ...values }));
  });
}

/** A spectator's seat, for a whole forum to share. @param {Element} owner @param {Table} table */
function openReadingLink(owner, table) {
  const lead =
    "Anyone who has this link can read all that the whole table sees, follow links to entries, " +
    "and check rolls. They cannot act, and see no secrets. You can revoke it under Seats.";
  /** The name of a revoked seat is never used again. @param {number} number */
  async function publish(number) {
    const seat = number === 1 ? "readers" : `readers ${number}`;
    try {
      const accepted = await table.send({ type: "invite", seat, role: "spectator" });
      await showNewLink(owner, table, seat, accepted, READING);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "seat_taken")) throw error;
      await publish(number + 1);
    }
  }
  const heading = { title: "Publish a reading link", lead, verb: "Make a link" };
  openForm(owner, heading, null, () => publish(1));
}

/**
 * A seat's link, to copy or to scan.
 * @param {Element} from @param {{seat: string, url: string, qr_code: string[]}} link
 */
export function openLink(from, { seat, url, qr_code }, lead = PERSONAL) {
  const field = h("input", { readonly: true, value: url, "aria-label": "Link" });
  const local =
    "This link works only on the computer that runs the server. To let phones and laptops in, " +
    "the host chooses Open to this network in the lobby.";
  const body = [
    isLocalOnly(url) ? h("p.hint", {}, local) : null,
    qrCode(qr_code),
    field,
    copyButton(field, "Copy link"),
  ];
  openDialog(from, { title: `Link for ${seat}`, lead }, h("div.dialog-body", {}, body));
}

/** @param {Element} owner @param {Table} table @param {string} seat @param {Accepted} accepted */
async function showNewLink(owner, table, seat, { result: { url } }, lead = PERSONAL) {
  // An invitation that was sent again after a lost connection is accepted with no token.
  const link = url ?? (await table.send({ type: "reissue", seat })).result.url ?? "";
  const { rows } = await table.query({ type: "qr_code", text: link });
  setTimeout(() => openLink(owner, { seat, url: link, qr_code: rows }, lead));
}

/** Even at an archived table, which can still be read. @param {Table} table */
function looksAfterSeats(table) {
  return table.isGm && !table.replay;
}

/** @param {Table} table */
function playable(table) {
  const characters = Object.entries(table.state?.characters ?? {});
  const open = characters.filter(([, each]) => !each.npc && !each.retired);
  return Object.fromEntries(open.map(([id, { name }]) => [id, name]));
}

/** @param {Element} owner @param {Table} table @param {Seat} seat */
function seatRow(owner, table, { name, role, characters }) {
  const online = table.online.includes(name);
  const revoked = !Object.hasOwn(table.state?.seats ?? {}, name);
  const held = characters.map((id) => {
    const gone = table.state?.characters[id]?.retired ?? true;
    return [id, gone ? `${table.nameOf(id)} (retired)` : table.nameOf(id)];
  });
  const plays = held.map(([, text]) => text).join(", ");
  function assign() {
    const choices = { ...playable(table), ...Object.fromEntries(held) };
    const asks = [{ field: "characters", choices }];
    const command = { type: "assign", seat: name, characters };
    openCommand(owner, table, command, { title: `Characters for ${name}`, asks });
  }
  function reissue() {
    const lead = revoked
      ? "The seat comes back as it was. Its old link stays dead."
      : "The old link stops working, and whoever is using it is signed out.";
    openForm(owner, { title: `New link for ${name}`, lead, verb: "Make a link" }, null, async () =>
      showNewLink(owner, table, name, await table.send({ type: "reissue", seat: name })),
    );
  }
  const revoke = () =>
    openCommand(owner, table, { type: "revoke", seat: name }, { title: `Revoke ${name}` });
  return h(
    "li",
    { "data-key": name },
    h("span.dot", { "data-on": online, role: "img", "aria-label": online ? "Here" : "Away" }),
    h(
      "div.grow",
      {},
      h("b", {}, seatName(name)),
      h("p.note", {}, revoked && "Revoked · ", label(role), plays && ` · ${plays}`),
    ),
    looksAfterSeats(table) &&
      name !== table.seat &&
      h(
        "div.row",
        {},
        role === "player" &&
          !revoked &&
          button("Characters", assign, { look: "quiet", name: `Characters for ${name}` }),
        button("New link", reissue, { look: "quiet", name: `New link for ${name}` }),
        !revoked && button("Revoke", revoke, { look: "quiet.danger", name: `Revoke ${name}` }),
      ),
  );
}

/** @param {string[]} rows of 0 and 1, with the margin */
function qrCode(rows) {
  const squares = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const props = { class: "qr", viewBox: `0 0 ${rows.length} ${rows.length}`, role: "img" };
  return svg("svg", { ...props, "aria-label": "QR code" }, svg("path", { d: squares.join("") }));
}
