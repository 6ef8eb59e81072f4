// A chat card, drawn as the table's own log draws it.

/** @import { Posted } from "./foundry.js" */
import { cardView } from "../web/drawing/card.js";
import { button } from "../web/drawing/controls.js";
import { StyledElement } from "../web/elements/element.js";
import { openContest, openUndo, Refusal } from "../web/holotable.js";
import { postedIn } from "./chat.js";
import { stage } from "./dialogs.js";
import { seat } from "./seat.js";

class CardElement extends StyledElement {
  constructor() {
    super("log");
  }

  /** @param {Posted} posted */
  show({ card, names, table: id }) {
    /** @param {typeof openContest} open */
    const on = (open) => () => {
      const table = seat.require();
      if (table.address.table === id) return open(stage(), table, card.seq);
      throw new Refusal("other_table", "This card is from another table.");
    };
    const undo = card.status === "void" ? "Restore" : "Undo";
    const tools = [
      button("Contest", on(openContest), { look: "quiet", icon: "flag" }),
      game.user.isGM && button(undo, on(openUndo), { look: "quiet", icon: "undo" }),
    ];
    this.body.append(cardView(card, (character) => names[character] ?? character, { tools }));
    return this;
  }
}

customElements.define("holotable-card", CardElement);

/** @param {ChatMessage.Implementation} message @param {HTMLElement} html */
export function drawCard(message, html) {
  const posted = postedIn(message);
  if (posted)
    html.querySelector(".message-content")?.replaceChildren(new CardElement().show(posted));
}
