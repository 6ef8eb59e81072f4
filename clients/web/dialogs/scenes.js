// Finding a scene, opening one, and what else can be done with it.

/** @import { Table } from "../connection/table.js" */
/** @import { Thread } from "../connection/wire.js" */
/** @import { Item } from "./dialog.js" */
import { h } from "../drawing/dom.js";
import { count, grouped, slug } from "../drawing/words.js";
import { fieldsOf } from "../forms/fields.js";
import { checkbox, select } from "../forms/inputs.js";
import { commandSchema } from "../forms/schema.js";
import { openCommand, settingOf } from "./command.js";
import { openDialog, openForm, openMenu } from "./dialog.js";
import { downloader } from "./record.js";

/** @param {Table} table */
export function runsScenes(table) {
  return table.canAct && (table.isGm || (table.threads.byPost && table.own.length > 0));
}

/** The ids of those in play in a scene, or anywhere. @param {Table} table @param {string} [scene] */
export function castOf(table, scene) {
  return Object.entries(table.state?.characters ?? {})
    .filter(([, each]) => !each.retired && (!scene || each.scene === scene))
    .map(([id]) => id);
}

/** @param {Table} table @param {string[]} ids */
export function named(table, ids) {
  return Object.fromEntries(ids.map((id) => [id, table.nameOf(id)]));
}

/** @param {Element} from @param {Table} table */
export function openSceneList(from, table) {
  /** @param {Thread} thread @returns {Item} */
  function item({ scene, name, closed, unread, private: secluded }) {
    const cast = Object.values(named(table, castOf(table, scene))).join(", ");
    const notes = [
      unread > 0 && count(unread, "unread entry", "unread entries"),
      secluded && "Private",
      cast,
    ];
    const note = notes.filter(Boolean).join(" · ");
    return {
      group: closed ? "Closed" : "Open",
      label: name,
      note,
      open: () => table.threads.choose(scene),
    };
  }
  /** @type {Item} */
  const another = {
    group: "New",
    label: "Open a scene",
    note: "A thread with a log and a fight of its own.",
    open: (owner) => openNewScene(owner, table),
  };
  openMenu(
    from,
    "Scenes",
    grouped([...(runsScenes(table) ? [another] : []), ...table.threads.all.map(item)]),
  );
}

/** @param {Element} from @param {Table} table */
export function openNewScene(from, table) {
  const setting = settingOf(table);
  const schema = commandSchema(setting.game, "open_scene");
  const own = castOf(table).filter((id) => table.controls(id));
  const asks = [
    { field: "name", required: true },
    { field: "characters", choices: named(table, own) },
    { field: "private" },
  ];
  const fields = fieldsOf(setting, schema, { characters: table.isGm ? [] : own.slice(0, 1) }, asks);
  const guests = fieldsOf(setting, schema, {}, [
    { field: "guests", choices: possibleGuests(table) },
  ]);
  const known = "Everyone still sees its name, who is in it, and whose turn it is.";
  const ifPrivate = h("div.stack", { hidden: true }, guests.node, h("p.note", {}, known));
  fields.node.addEventListener("change", async () => {
    ifPrivate.hidden = !(await fields.read()).private;
  });
  const heading = {
    title: "Open scene",
    lead: "It has a log and a fight of its own.",
    verb: "Open scene",
  };
  openForm(from, heading, [fields.node, ifPrivate], async () => {
    const values = { ...(await fields.read()), ...(ifPrivate.hidden ? {} : await guests.read()) };
    // A closed scene's id would open that scene again.
    const stem = [...slug(values.name)].slice(0, 60).join("") || "scene";
    const taken = table.threads.all.some(({ scene }) => scene === stem);
    await table.send({
      type: "open_scene",
      scene: taken ? `${stem}-${table.seq + 1}` : stem,
      ...values,
    });
  });
}

/** @param {Element} from @param {Table} table @param {Thread} thread */
export function openSceneMenu(from, table, thread) {
  const { scene, name } = thread;
  const own = castOf(table, scene).filter((id) => table.own.includes(id));
  const runs = runsScenes(table) && !thread.closed && (table.isGm || own.length > 0);
  const last = own.length === castOf(table, scene).length;
  const fighting = own.filter((id) => table.state?.scenes[scene]?.combat?.order.includes(id));
  const invite = { type: "invite_to_scene", scene };
  const asks = [{ field: "guests", required: true, choices: possibleGuests(table, scene) }];
  /** @type {[wanted: unknown, label: string, note: string, open: (from: Element) => unknown][]} */
  const items = [
    [
      runs && thread.private,
      "Invite",
      "A guest reads it from when they join.",
      (owner) =>
        openCommand(owner, table, invite, { title: `Invite to ${name}`, verb: "Invite", asks }),
    ],
    [
      runs && fighting.length,
      "Leave the fight",
      "Stay in the scene, with no more turns.",
      (owner) =>
        withSome(owner, table, "Leave the fight", fighting, ([character, ...others]) => ({
          type: "leave_combat",
          character,
          others,
        })),
    ],
    [
      runs && own.length && scene !== "main",
      "Leave the scene",
      last
        ? "Go back to the main scene. This one stays open, with nobody in it."
        : "Go back to the main scene, and out of any fight.",
      (owner) =>
        withSome(owner, table, "Leave the scene", own, (characters) => ({
          type: "move_characters",
          scene: "main",
          characters,
        })),
    ],
    [
      runs && scene !== "main" && (table.isGm || last),
      "Close the scene",
      "It stays readable, but takes no more posts.",
      (owner) =>
        openCommand(owner, table, { type: "close_scene", scene }, { title: `Close ${name}?` }),
    ],
    [
      true,
      "Transcript",
      "The whole scene as a file, to keep or to post.",
      (owner) => openTranscript(owner, table, thread),
    ],
  ];
  const offered = items.filter(([wanted]) => wanted);
  openMenu(
    from,
    name,
    grouped(offered.map(([, label, note, open]) => ({ group: "This scene", label, note, open }))),
  );
}

/**
 * Confirm a command for this seat's character, or for those that are picked from several.
 * @param {Element} from @param {Table} table @param {string} title @param {string[]} own
 * @param {(characters: string[]) => import("../connection/wire.js").Command} command
 * @param {string} [lead]
 */
export function withSome(from, table, title, own, command, lead) {
  const setting = settingOf(table);
  const asks = [{ field: "characters", required: true, choices: named(table, own) }];
  const schema = commandSchema(setting.game, "move_characters");
  const fields = fieldsOf(setting, schema, { characters: own.slice(0, 1) }, asks);
  openForm(from, { title, lead, verb: title }, fields.node, async () =>
    table.send(command((await fields.read()).characters ?? [])),
  );
}

/** @param {Table} table @param {string} [scene] */
function possibleGuests(table, scene = "") {
  const { characters = {}, scenes = {} } = table.state ?? {};
  const isWelcome = (/** @type {string} */ id) =>
    table.own.includes(id) || characters[id]?.scene === scene || scenes[scene]?.guests.includes(id);
  return named(
    table,
    castOf(table).filter((id) => !characters[id]?.npc && !isWelcome(id)),
  );
}

/** @param {Element} from @param {Table} table @param {Thread} thread */
function openTranscript(from, table, { scene, name, private: secluded }) {
  const format = select({ title: "Format", shape: {}, value: "html", required: true }, [
    ["html", "Web page"],
    ["markdown", "Markdown"],
    ["bbcode", "BBCode"],
  ]);
  const shape = { description: "Otherwise it is what the whole table sees." };
  const secrets = checkbox({ title: "Include secrets", shape, value: secluded, required: false });
  const file = () => ({
    type: "transcript",
    scene,
    format: format.read(),
    public: !secrets.read(),
  });
  const body = [
    format.node,
    table.role !== "spectator" && secrets.node,
    downloader(table, "Download transcript", file),
  ];
  openDialog(from, { over: name, title: "Transcript" }, h("div.dialog-body", {}, body));
}
