// Back closes the dialog on top, and leaves the page only when none is open.

/** @type {HTMLDialogElement[]} */
let dialogs = [];
/** The address under the extra step of history that Back uses up, while the page is on that step. */
let guarded = history.state?.dialog ? location.href : "";

function guard() {
  if (!history.state?.dialog) history.pushState({ dialog: true }, "");
  guarded = location.href;
}

function stillOpen() {
  dialogs = dialogs.filter((dialog) => dialog.open && dialog.isConnected);
  return dialogs;
}

export function closeDialogsOnBack() {
  addEventListener("holotable-dialog", (event) => {
    stillOpen().push(/** @type {CustomEvent<HTMLDialogElement>} */ (event).detail);
    guard();
  });
  addEventListener("popstate", () => {
    const steppedOff = guarded === location.href && !history.state?.dialog;
    guarded = history.state?.dialog ? location.href : "";
    if (!steppedOff) return;
    const top = stillOpen().at(-1);
    // The step outlasts a dialog that was closed in another way.
    if (!top) return history.back();
    if (top.dispatchEvent(new Event("cancel", { cancelable: true }))) top.close();
    if (stillOpen().length) guard();
  });
}
