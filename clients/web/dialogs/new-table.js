/** @import { Host } from "../connection/host.js" */
/** @import { Description } from "../connection/wire.js" */
import { h } from "../drawing/dom.js";
import { fieldsOf } from "../forms/fields.js";
import { checkbox, packFiles, textInput } from "../forms/inputs.js";
import { openForm } from "./dialog.js";

/**
 * @param {Element} from @param {Host} host @param {Description[]} games
 * @param {(seat: {table: string, token: string}) => void} created told of the GM's seat
 */
export function openNewTable(from, host, games, created) {
  const shape = { maxLength: 200 };
  const name = textInput({ title: "Name", shape, value: "", required: true });
  const description = "TOML files of further powers. The game's own are always there.";
  const slot = { title: "Packs", shape: { ...shape, description }, value: null, required: false };
  const packs = packFiles(host, slot, true);
  const forms = games.map((game) => ({
    game,
    options: fieldsOf({ game, server: host }, game.options),
    extras: game.optional_packs.map(({ id, name, summary }) => {
      const shape = { description: summary };
      return { id, ...checkbox({ title: name, shape, value: false, required: false }) };
    }),
  }));
  let [chosen] = forms;
  const options = h("div", {}, chosen?.options.node);
  const offered = () => chosen?.extras.map((each) => each.node) ?? [];
  const extras = h("div", {}, offered());
  let preset = 0;
  const ways = h("div.tiles");
  /** A preset fills in the options, which can still be changed. @param {number} index */
  function applyPreset(index) {
    if (!chosen) return;
    preset = index;
    const { game } = chosen;
    chosen.options = fieldsOf({ game, server: host }, game.options, game.presets[index]?.options);
    options.replaceChildren(chosen.options.node);
  }
  ways.append(
    ...(chosen?.game.presets ?? []).map(({ name, summary }, index) =>
      h(
        "label.tile",
        {},
        h("input", {
          type: "radio",
          name: "preset",
          checked: !index,
          onchange: () => applyPreset(index),
        }),
        h("strong", {}, name),
        h("span.note", {}, summary),
      ),
    ),
  );
  const choices = forms.map((form) => {
    function onchange() {
      chosen = form;
      applyPreset(preset);
      extras.replaceChildren(...offered());
    }
    return h(
      "label.tile",
      {},
      h("input", { type: "radio", name: "game", checked: form === chosen, onchange }),
      h("strong", {}, form.game.title),
      h("span.note", {}, form.game.summary.split("\n\n")[0]),
    );
  });
  const content = [
    name.node,
    h("fieldset", {}, h("legend", {}, "Game"), h("div.tiles", {}, choices)),
    h("fieldset", {}, h("legend", {}, "How you play"), ways),
    extras,
    h("details", {}, h("summary", {}, "Options and packs"), options, packs.node),
  ];
  const lead = "You will be its GM. Options can be changed, and packs added, at any time.";
  openForm(
    from,
    { title: "New table", lead, verb: "Create table", wide: true },
    content,
    async () => {
      const ticked = chosen?.extras.filter((each) => each.read()).map((each) => each.id) ?? [];
      const seat = await host.createTable({
        name: name.read() ?? "",
        ruleset: chosen?.game.id ?? "",
        options: await chosen?.options.read(),
        packs: [...ticked, ...(await packs.read())],
      });
      created(seat);
    },
  );
}
