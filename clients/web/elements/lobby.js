/** @import { Host } from "../connection/host.js" */
/** @import { Lobby } from "../connection/wire.js" */
import { readInvite } from "../connection/address.js";
import { Refusal } from "../connection/socket.js";
import { backupBar } from "../dialogs/backups.js";
import { openForm, openMenu } from "../dialogs/dialog.js";
import { openNewTable } from "../dialogs/new-table.js";
import { openLink } from "../dialogs/seats.js";
import { tableSettings } from "../dialogs/table-settings.js";
import { webhooksItem } from "../dialogs/webhooks.js";
import { attempt, button, emptyState } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { count, grouped, seatName } from "../drawing/words.js";
import { StyledElement } from "./element.js";

const CAST_SHOWN = 8;

/** @typedef {Lobby["tables"][0]} Listing */
/** @typedef {{table: string, token: string, seat: string, name: string, gm: boolean}} KeptSeat */

/**
 * The way in: the seats that this browser has kept, and for the host, every table.
 * It fires `holotable-enter` with `{table, token}`, and a `server` if a link was pasted,
 * and `holotable-forget` with the token of a kept seat.
 */
export class LobbyElement extends StyledElement {
  #content = h("div.content");
  #joining = this.#joinForm();
  /** @type {Host | null} */
  #host = null;
  #notice = "";
  /** @type {KeptSeat[]} */
  #kept = [];

  constructor() {
    super("lobby");
    const brand = h("h1", {}, icon("logo"), "Holotable");
    const motto = h(
      "p.motto",
      {},
      "The referee and the record of your game. Any roll can be contested, and any roll undone.",
    );
    const top = h("header", {}, h("div.grow", {}, brand, motto), h("slot", { name: "end" }));
    this.body.append(h("div.page", {}, top, this.#content, this.#joining));
  }

  /** @param {Host | null} host @param {KeptSeat[]} kept @param {string} notice */
  show(host, kept, notice = "") {
    [this.#host, this.#kept, this.#notice] = [host, kept, notice];
    host?.addEventListener("change", () => this.#draw());
    this.#draw();
  }

  #draw() {
    const host = this.#host;
    const lobby = host?.condition === "closed" ? null : host?.lobby;
    this.#joining.hidden = Boolean(lobby) || host?.condition === "connecting";
    patch(
      this.#content,
      this.#notice && h("p.hint", { role: "status" }, this.#notice),
      host?.condition === "lost" &&
        h("p.hint", { role: "status" }, "The server cannot be reached. Trying again."),
      host?.condition === "closed" && h("p.hint", { role: "alert" }, host.refusal?.message),
      host && lobby ? this.#hosting(host, lobby) : this.#visiting(),
    );
  }

  /** @param {Host} host @param {Lobby} lobby */
  #hosting(host, lobby) {
    const create = () => openNewTable(this, host, lobby.games, (seat) => this.#enter(seat));
    const demo =
      "This is the demo: nothing is kept when it stops. For a real campaign, run holotable serve.";
    const played = (/** @type {Listing} */ each) => each.last_played ?? "";
    const tables = lobby.tables.toSorted((a, b) => played(b).localeCompare(played(a)));
    const cards = (/** @type {boolean} */ archived) =>
      tables.filter((e) => e.archived === archived).map((e) => this.#table(host, lobby, e));
    const [inPlay, putAway] = [cards(false), cards(true)];
    return [
      h(
        "div.heading",
        {},
        h("h2.eyebrow", {}, "Tables"),
        button("New table", create, { look: "primary", icon: "plus" }),
      ),
      inPlay.length
        ? h("div.tables", {}, inPlay)
        : emptyState(
            "logo",
            putAway.length ? "No tables in play" : "No tables yet",
            h("p", {}, "Choose New table, pick a game, and you are its GM."),
          ),
      putAway.length > 0 &&
        h(
          "details.archive",
          {},
          h("summary", {}, count(putAway.length, "archived table")),
          h("div.tables", {}, putAway),
        ),
      h(
        "div.reach",
        { "data-refusals": true },
        h("span.dot", { "data-on": !lobby.local_only }),
        lobby.local_only
          ? [
              h(
                "p.grow",
                {},
                h("b", {}, "Only this computer can join. "),
                "Let phones and laptops on your network in too?",
              ),
              button("Open to this network", () => host.openToNetwork()),
            ]
          : [
              h("p.grow", {}, "Invite links point to ", h("b", {}, lobby.url), "."),
              this.#addressButton(host, lobby),
            ],
      ),
      backupBar(this, host, tables.length > 0),
      lobby.temporary && h("p.note", {}, demo),
    ];
  }

  /** Nothing, unless the links name one of several addresses that the server's computer has.
   * @param {Host} host @param {Lobby} lobby */
  #addressButton(host, { url, addresses }) {
    const current = new URL(url).hostname;
    const ours = addresses.some(({ address }) => address === current);
    if (!ours || addresses.length < 2) return null;
    const lead =
      "If phones cannot open their links, pick the network that they are on, then invite them again.";
    return button("Change address", () => {
      const choice = h(
        "select",
        { "aria-label": "Network" },
        addresses.map(({ address, adapter }) =>
          h("option", { value: address, selected: address === current }, `${address} (${adapter})`),
        ),
      );
      openForm(this, { title: "Change address", lead, verb: "Use it" }, choice, () =>
        host.openToNetwork(choice.value),
      );
    });
  }

  /** @param {Host} host @param {Lobby} lobby @param {Listing} listing */
  #table(host, lobby, listing) {
    const { table, name, ruleset, archived, last_played, cast, links } = listing;
    const game = lobby.games.find(({ id }) => id === ruleset);
    const kept = this.#kept.find((each) => each.table === table && each.gm);
    const open = async () => this.#enter(await host.openTable(table, kept?.token));
    const bringBack = () => host.changeTable(table, { archived: false });
    const settings = tableSettings(listing, {
      rename: (name) => host.changeTable(table, { name }),
      archive: () => host.changeTable(table, { archived: true }),
    });
    const seats = links.map((link) =>
      h(
        "li",
        {},
        h(
          "a",
          { href: `#table=${table}&token=${link.token}`, target: "_blank" },
          seatName(link.seat),
          icon("send"),
        ),
        button("", () => openLink(this, link), {
          look: "quiet",
          icon: "qr",
          name: `Share the link for ${link.seat}`,
        }),
      ),
    );
    return h(
      "article.table",
      { "data-key": table, "data-refusals": true, "aria-label": name },
      h(
        "div.row",
        {},
        icon("dice"),
        h("p.eyebrow", {}, game?.title ?? `${ruleset} (not installed)`),
        button(
          "",
          () => openMenu(this, name, grouped([...settings, webhooksItem(host, listing)])),
          {
            look: "quiet",
            icon: "more",
            name: `More for ${name}`,
          },
        ),
      ),
      h("h3", {}, name),
      h("p.note", {}, seats.length ? game?.summary.split("\n\n")[0] : castOf(cast)),
      seats.length
        ? [h("p.eyebrow", {}, "Take a seat"), h("ul.links", {}, seats)]
        : h(
            "div.heading",
            {},
            h("span.note", {}, lastPlayed(last_played)),
            button("Open as GM", open),
          ),
      archived && button("Bring back", bringBack, { name: `Bring back ${name}` }),
    );
  }

  #visiting() {
    const seats = this.#kept
      .filter((kept) => kept.seat)
      .map((kept) =>
        h(
          "div.seat",
          {},
          h(
            "button.tile",
            { onclick: () => this.#enter(kept) },
            h("strong.brief", {}, kept.name),
            h("span.note.brief", {}, ` as ${seatName(kept.seat)}`),
          ),
          button("", () => this.#forget(kept), {
            look: "quiet",
            icon: "close",
            name: `Forget ${kept.name} as ${seatName(kept.seat)}`,
          }),
        ),
      );
    return seats.length > 0 && [h("h2.eyebrow", {}, "Your seats"), h("div.tiles", {}, seats)];
  }

  /** @param {KeptSeat} seat */
  #forget(seat) {
    const lead = "This browser will need the seat's link again. Nothing changes at the table.";
    openForm(this, { title: `Forget ${seat.name}?`, lead, verb: "Forget" }, null, async () => {
      this.#kept = this.#kept.filter((each) => each !== seat);
      this.fire("holotable-forget", seat.token);
      this.#draw();
    });
  }

  #joinForm() {
    const link = h("input", {
      required: true,
      "aria-label": "Invite link",
      placeholder: "Paste an invite link",
    });
    const go = h("button.primary", { type: "submit" }, "Join");
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      attempt(go, () => {
        const address = readInvite(link.value);
        if (!address)
          throw new Refusal(
            "bad_link",
            "That is not a whole invite link. It has table= and token= in it.",
          );
        this.fire("holotable-enter", address);
      });
    };
    return h(
      "form.join",
      { onsubmit, "data-refusals": true },
      h("h2.eyebrow", {}, "Join a table"),
      h(
        "p.note",
        {},
        "Open the link that your GM sent, or paste it here. To host, open the link that the server printed when it started.",
      ),
      h("div.row", {}, link, go),
    );
  }

  /** @param {{table: string, token: string}} seat */
  #enter({ table, token }) {
    this.fire("holotable-enter", { table, token });
  }
}

/** @param {string[]} names */
function castOf(names) {
  const more = names.length > CAST_SHOWN ? [`${names.length - CAST_SHOWN} more`] : [];
  const listed = new Intl.ListFormat("en").format([...names.slice(0, CAST_SHOWN), ...more]);
  return listed || "No player characters yet";
}

/** @param {string | null} stamp */
function lastPlayed(stamp) {
  if (!stamp) return "Not played yet";
  return `Last played ${new Date(stamp).toLocaleDateString([], { dateStyle: "medium" })}`;
}
