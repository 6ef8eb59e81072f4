/** @import { Table } from "../connection/table.js" */
/** @import { Thread, Waiting } from "../connection/wire.js" */
import {
  castOf,
  openNewScene,
  openSceneList,
  openSceneMenu,
  runsScenes,
} from "../dialogs/scenes.js";
import { button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { TableElement } from "./element.js";
import { fightLine, sceneControls } from "./scene-controls.js";

/** The scenes as tabs of the log, with what waits in any of them and the controls of one. */
export class ThreadsElement extends TableElement {
  /** The chosen tab and its place, as they were when it was last brought into view. */
  #scrolledTo = "";

  constructor() {
    super("threads");
  }

  /** @param {Table} table */
  draw(table) {
    const { threads, state } = table;
    if (!state || !table.game || table.replay) return patch(this.body);
    const waiting = (threads.waiting ?? []).filter((each) => isOutOfSight(table, each));
    // The whole table's log has the controls of a fight only where there are no threads to go to.
    const fights =
      threads.byPost && threads.several ? [] : threads.all.filter((e) => hasTimedFight(table, e));
    const shown = threads.chosen ? threads.all.filter((e) => e.scene === threads.chosen) : fights;
    patch(
      this.body,
      waiting.length > 0 &&
        h(
          "section.waits",
          { "aria-label": "Waiting for you", "data-refusals": true },
          h("h2.eyebrow", {}, "Waiting for you"),
          h(
            "ul",
            {},
            waiting.map((each) => waitingItem(table, each)),
          ),
        ),
      (threads.several || threads.byPost) && this.#tabs(table),
      shown.map((each) => this.#heading(table, each)),
    );
    const tab = this.body.querySelector('[aria-pressed="true"]');
    if (!tab?.clientWidth) return;
    const place = `${threads.chosen} ${[...(tab.parentElement?.children ?? [])].indexOf(tab)}`;
    if (this.#scrolledTo === place) return;
    this.#scrolledTo = place;
    tab.scrollIntoView({ block: "nearest", inline: "center" });
  }

  /** @param {Table} table */
  #tabs(table) {
    const { all, chosen } = table.threads;
    const isOwn = (/** @type {Thread} */ each) =>
      table.own.some((id) => table.state?.characters[id]?.scene === each.scene);
    const listed = all.filter((each) => !each.closed || each.unread || each.scene === chosen);
    listed.sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
    /** @type {(scene: string | null, ...content: import("../drawing/dom.js").Child[]) => Node} */
    const tab = (scene, ...content) =>
      h(
        "button.thread",
        {
          "aria-pressed": scene === chosen,
          "data-key": scene,
          onclick: () => table.threads.choose(scene),
        },
        content,
      );
    return h(
      "nav.threads",
      { "aria-label": "Scenes" },
      h(
        "div.strip",
        {},
        tab(null, "All"),
        listed.map((each) =>
          tab(
            each.scene,
            each.private && icon("lock"),
            h("span.name", {}, each.name),
            unreadTag(each.unread),
          ),
        ),
      ),
      runsScenes(table) &&
        button("", () => openNewScene(this, table), {
          look: "quiet",
          icon: "plus",
          name: "Open a scene",
        }),
      button("", () => openSceneList(this, table), {
        look: "quiet",
        icon: "log",
        name: "List the scenes",
      }),
    );
  }

  /** @param {Table} table @param {Thread} thread */
  #heading(table, thread) {
    const scene = table.state?.scenes[thread.scene];
    const cast = castOf(table, thread.scene)
      .map((id) => table.nameOf(id))
      .join(", ");
    const about = [
      thread.closed && "Closed",
      thread.private && "Private",
      scene && (cast || "Nobody is here"),
    ];
    const more = () => openSceneMenu(this, table, thread);
    return h(
      "section.heading",
      { "aria-label": thread.name, "data-key": thread.scene, "data-refusals": true },
      h(
        "div.about",
        {},
        h(
          "div.grow",
          {},
          h("p.note.brief", {}, about.filter(Boolean).join(" · ")),
          scene && fightLine(table, thread.scene, scene),
        ),
        button("", more, { look: "quiet", icon: "more", name: `More for ${thread.name}` }),
      ),
      h("div.row", {}, scene && sceneControls(table, thread.scene, scene)),
    );
  }
}

/** @param {number} unread */
export function unreadTag(unread) {
  const said = h("span.unseen-label", {}, " unread");
  return unread > 0 && h("span.tag.cool", {}, unread > 99 ? "99+" : unread, said);
}

/** @param {Table} table @param {Thread} thread */
function hasTimedFight(table, { scene }) {
  const { combat, skip_from } = table.state?.scenes[scene] ?? {};
  return (skip_from || table.threads.byPost) && combat?.order.some((id) => table.own.includes(id));
}

/**
 * Contests, proposals and requests have notices of their own, as has all else at a live table.
 * @param {Table} table @param {Waiting} waiting
 */
function isOutOfSight({ threads }, { kind, scene }) {
  if (["contest", "proposal", "request"].includes(kind)) return false;
  if (kind === "answer") return true;
  if (!threads.byPost)
    return Boolean(threads.chosen) && kind === "skip" && scene !== threads.chosen;
  return kind === "reaction" || (threads.several && scene !== threads.chosen);
}

/** @param {Table} table @param {Waiting} waiting */
function waitingItem(table, { kind, key, text, scene, entry }) {
  const onAnEntry = entry && (kind === "answer" || !scene);
  const go = () => (onAnEntry ? table.showEntry(entry) : table.threads.choose(scene ?? null));
  return h(
    "li",
    { "data-key": key },
    button(text, go, { look: "item", icon: "forward" }),
    (kind === "answer" || kind === "invitation") &&
      button("", () => table.threads.putAway(key), {
        look: "quiet",
        icon: "close",
        name: "Put away",
      }),
  );
}
