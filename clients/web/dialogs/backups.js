// The host's backup of every table: saving one, and restoring from one.

/** @import { Host } from "../connection/host.js" */
import { button } from "../drawing/controls.js";
import { h } from "../drawing/dom.js";
import { count, percent } from "../drawing/words.js";
import { readBase64, SENT_BYTES } from "../forms/files.js";
import { openDialog, openForm } from "./dialog.js";
import { save } from "./record.js";

/** @param {Element} owner @param {Host} host @param {boolean} anyTables */
export function backupBar(owner, host, anyTables) {
  const about = anyTables
    ? "One file holds every table, with its secrets and links. Keep it somewhere private."
    : "Moving from another computer? Bring your tables with you.";
  return h(
    "div.backup",
    { "data-refusals": true },
    h("p.grow", {}, h("b", {}, "Backup. "), about),
    anyTables && button("Download backup", () => download(owner, host), { icon: "download" }),
    button("Restore", () => openRestore(owner, host)),
  );
}

/** @param {Element} owner @param {Host} host */
async function download(owner, host) {
  const { file, damage } = await host.downloadBackup();
  save(file);
  const lead = "Keep your older backups too. They may hold what is damaged now.";
  if (damage.length) report(owner, { title: "This backup is not whole", lead }, damage);
}

/** @param {Element} owner @param {Host} host */
function openRestore(owner, host) {
  const input = h("input", { type: "file", required: true });
  const status = h("p.note", { role: "status" });
  const heading = {
    title: "Restore a backup",
    lead: "It adds the tables that this server lacks, and changes none that it has.",
    verb: "Restore",
  };
  const content = [h("label.field", {}, "A backup, or a GM's export", input), status];
  openForm(owner, heading, content, async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    try {
      await upload(host, file, (share) => (status.textContent = `Sent ${percent(share)}…`));
      status.textContent = "Checking every entry…";
      const { restored, skipped } = await host.restoreBackup();
      const lines = [
        ...restored.map((name) => `${name} is restored.`),
        ...skipped.map((name) => `${name} is here already, and was left as it is.`),
      ];
      const title = `${count(restored.length, "table")} restored`;
      setTimeout(() => report(owner, { title }, lines.length ? lines : ["It holds no tables."]));
    } finally {
      status.textContent = "";
    }
  });
}

/** @param {Host} host @param {File} file @param {(share: number) => unknown} progress */
async function upload(host, file, progress) {
  for (let offset = 0; offset === 0 || offset < file.size; offset += SENT_BYTES) {
    progress(offset && offset / file.size);
    const data = await readBase64(file.slice(offset, offset + SENT_BYTES));
    await host.uploadBackup({ size: file.size, offset, data });
  }
}

/** @param {Element} owner @param {{title: string, lead?: string}} heading @param {string[]} lines */
function report(owner, heading, lines) {
  const paragraphs = lines.map((line) => h("p", {}, line));
  openDialog(owner, heading, h("div.dialog-body", {}, paragraphs));
}
