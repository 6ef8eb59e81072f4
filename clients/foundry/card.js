// A chat card, drawn as the table's own log draws it.

/** @import { Posted } from "./foundry.js" */
import { cardView } from "../web/drawing/card.js";
import { button } from "../web/drawing/controls.js";
import { StyledElement } from "../web/elements/element.js";
import { openContest, openUndo, Refusal } from "../web/holotable.js";
import { postedIn } from "./chat.js";
import { stage } from "./dialogs.js";
import { seat } from "./seat.js";

const NEAR_THE_END = 24; // pixels

class CardElement extends StyledElement {
  constructor() {
    super("log");
  }

  /**
   * The chat scrolled to this card while it had no height. If it is still at its end, keep it there.
   * @override
   */
  reveal() {
    const chat = scrollerOf(this);
    const atEnd = chat && chat.scrollHeight - chat.scrollTop - chat.clientHeight < NEAR_THE_END;
    super.reveal();
    if (atEnd) chat.scrollTo({ top: chat.scrollHeight, behavior: "instant" });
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

/** @param {Element} element @returns {Element | null} */
function scrollerOf({ parentElement: parent }) {
  if (!parent || /auto|scroll/.test(getComputedStyle(parent).overflowY)) return parent;
  return scrollerOf(parent);
}

/** @param {ChatMessage.Implementation} message @param {HTMLElement} html */
export function drawCard(message, html) {
  const posted = postedIn(message);
  if (posted)
    html.querySelector(".message-content")?.replaceChildren(new CardElement().show(posted));
}
