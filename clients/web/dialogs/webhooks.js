// The host's webhooks of one table. An address is sent once, and never comes back.

/** @import { Host } from "../connection/host.js" */
/** @import { Item } from "./dialog.js" */
import { attempt, button } from "../drawing/controls.js";
import { h, patch } from "../drawing/dom.js";
import { select, textInput } from "../forms/inputs.js";
import { openForm } from "./dialog.js";

/**
 * @typedef {{scene: string | null, summary: string}} Webhook
 * @typedef {{webhooks: Webhook[], scenes: Record<string, string>}} Webhooks
 */

const TITLE = "Post to Discord";
const NOTE = "Send what the whole table may see to a channel, as it happens.";
const WHERE =
  "In the channel's settings: Integrations, Webhooks, Copy Webhook URL. It is never shown again.";
const WHOLE_TABLE = "The whole table";

/** @param {Host} host @param {{table: string, name: string}} listing @returns {Item} */
export function webhooksItem(host, { table, name }) {
  /** @param {Element} from */
  function open(from) {
    const [list, scenePlace] = [h("div", { "data-refusals": true }), h("div")];
    const shape = { description: WHERE, type: "string" };
    const address = textInput({ title: "Webhook URL", shape, value: "", required: true });
    let scene = sceneField({});

    /** @param {Webhooks} found */
    function show({ webhooks, scenes }) {
      /** @param {Webhook} webhook */
      function row({ scene, summary }) {
        const source = scene === null ? WHOLE_TABLE : (scenes[scene] ?? "A closed scene");
        const stop = async () => show(await host.setWebhook(table, scene, null));
        return h(
          "div.heading",
          {},
          h("p.grow", {}, h("b", {}, `${source}: `), summary),
          button("Remove", stop, { name: `Remove the webhook of ${source}` }),
        );
      }
      patch(list, webhooks.map(row));
      scene = sceneField(scenes);
      scenePlace.replaceChildren(...(Object.keys(scenes).length > 1 ? [scene.node] : []));
    }

    const heading = { over: name, title: TITLE, lead: NOTE, verb: "Start posting" };
    openForm(from, heading, [list, address.node, scenePlace], () =>
      host.setWebhook(table, scene.read() || null, address.read() ?? ""),
    );
    const loading = list.appendChild(h("p.note", {}, "Looking for its webhooks…"));
    attempt(loading, async () => show(await host.listWebhooks(table)));
  }
  return { group: "This table", label: TITLE, note: NOTE, open };
}

/** @param {Record<string, string>} scenes */
function sceneField(scenes) {
  const slot = { title: "What to post", shape: {}, value: false, required: true };
  return select(slot, [[false, WHOLE_TABLE], ...Object.entries(scenes)]);
}
