// Taking the record away: a card for a forum, the audit report, the export.

/** @import { Table } from "../connection/table.js" */
/** @import { Card, Fields } from "../connection/wire.js" */
import { entryLink, pageUrl } from "../connection/address.js";
import { download } from "../connection/download.js";
import { unlessRefusal } from "../connection/table.js";
import { button, copyButton, segments } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { slug } from "../drawing/words.js";
import { checkbox, select } from "../forms/inputs.js";
import { latest, openDialog } from "./dialog.js";

/** @param {Element} from @param {Table} table @param {Card} card */
export async function openCopy(from, table, card) {
  const field = h("textarea.code", { readonly: true, rows: 8, "aria-label": "Post" });
  const shape = { description: "Otherwise it is what the whole table sees." };
  const secrets = checkbox({ title: "Include secrets", shape, value: false, required: false });
  const page = pageUrl(table.address.server);
  const value = entryLink(table.address, card.seq);
  const link = h("input", { readonly: true, value, "aria-label": "Link to this entry" });
  let format = "bbcode";
  const fetch = latest(
    () => table.query({ type: "post", entry: card.seq, format, page, secrets: secrets.read() }),
    ({ text }) => {
      field.value = text;
    },
  );
  const show = () => fetch().catch(unlessRefusal);
  secrets.node.addEventListener("input", show);
  const body = [
    segments("Format", { bbcode: "BBCode", markdown: "Markdown", discord: "Discord" }, (chosen) => {
      format = chosen;
      show();
    }),
    field,
    table.role !== "spectator" && secrets.node,
    copyButton(field, "Copy"),
    h("p.note", {}, "The link opens for anyone who has a seat here, or the GM's reading link."),
    link,
    copyButton(link, "Copy only the link", "plain"),
  ];
  await fetch();
  openDialog(from, { title: `Copy entry ${card.seq}` }, h("div.dialog-body", {}, body));
}

/** @param {Element} from @param {Table} table */
export function openDownloads(from, table) {
  const format = select({ title: "Format", shape: {}, value: "html", required: true }, [
    ["html", "Web page, with charts"],
    ["markdown", "Markdown"],
    ["bbcode", "BBCode"],
    ["text", "Plain text"],
    ["csv", "Spreadsheet (CSV)"],
  ]);
  const numbers = Array.from({ length: table.state?.session ?? 0 }, (_, index) => index + 1);
  const session = select({ title: "Session", shape: {}, value: 0, required: true }, [
    [0, "All sessions"],
    ...numbers.reverse().map((n) => /** @type {[number, string]} */ ([n, `Session ${n}`])),
  ]);
  const audit = () => ({ type: "audit", format: format.read(), session: session.read() || null });
  const head = h("input.code", { readonly: true, value: table.head, "aria-label": "Head hash" });
  const body = [
    h("h3.eyebrow", {}, "Audit report"),
    h(
      "p.note",
      {},
      "Every roll with its terms, the ledgers, contests and amendments, and the dice.",
    ),
    h("div.fields", {}, format.node, session.node),
    downloader(table, "Download report", audit),
    h("h3.eyebrow", {}, "Export"),
    h("p.note", {}, "The log itself. Anyone can check it offline with holotable verify."),
    downloader(table, "Download export", () => ({ type: "export" })),
    table.role === "player" && commandIds(table),
    h("h3.eyebrow", {}, `Head at entry ${table.seq}`),
    h("p.note", {}, "Keep this hash, and you can tell later if anything up to here was rewritten."),
    head,
  ];
  const lead = table.isGm
    ? "These hold everything, secrets included."
    : "These hold all that your seat may see.";
  openDialog(from, { title: "The record", lead }, h("div.dialog-body", {}, body));
}

/** @param {Table} table */
function commandIds(table) {
  const name = `${slug(`${table.state?.name} ${table.seat}`)}-ids.txt`;
  const lines = () => table.sentIds.map((id) => `${id}\n`);
  const fetch = () => save(new File(lines(), name, { type: "text/plain" }));
  const why =
    "With these, holotable verify --ids shows that the host did not choose your rolls. " +
    "They are what this browser sent: if you have played in others too, join the files.";
  return [
    h("h3.eyebrow", {}, "Command ids"),
    h("p.note", {}, why),
    h("div.row", {}, button("Download ids", fetch, { icon: "download" })),
  ];
}

/** @param {File} file */
export function save(file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Table} table @param {string} text @param {() => Fields} wanted */
export function downloader(table, text, wanted) {
  const status = h("span.note", { role: "status" });
  async function fetch() {
    status.textContent = "Preparing…";
    try {
      const file = await download(table.address, wanted(), (size) => {
        status.textContent = `${Math.ceil(size / 1024).toLocaleString("en")} KiB so far…`;
      });
      save(file);
    } finally {
      status.textContent = "";
    }
  }
  return h("div.row", { "data-refusals": true }, button(text, fetch, { icon: "download" }), status);
}
