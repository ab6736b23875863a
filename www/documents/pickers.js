/** @import { AddQueue } from "./add-queue.js" */
import { byId } from "../dom.js";
import { fromFile, isHidden } from "./files.js";

/**
 * The buttons that add files, a folder, pasted text or a URL.
 * @param {AddQueue} queue
 */
export function watchPickers(queue) {
  onPick("pick-files", "files", (files) => queue.push(files.map(fromFile)));

  onPick("pick-folder", "folder", (files) => {
    const shown = files.filter((it) => !it.webkitRelativePath.split("/").slice(1).some(isHidden));
    queue.push(shown.map(fromFile));
  });

  onConfirm("open-paste", "paste", () => {
    const text = byId("paste-text", HTMLTextAreaElement).value;
    // The time keeps one unnamed text from replacing another.
    const name =
      byId("paste-name", HTMLInputElement).value.trim() ||
      `Pasted ${new Date().toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" })}`;
    queue.push([{ name, read: () => ({ name, text }) }]);
  });

  onConfirm("open-url", "url", () => {
    const address = byId("url-address", HTMLInputElement).value;
    queue.push([{ name: address, read: () => address }]);
  });
}

/**
 * @param {string} buttonId
 * @param {string} inputId
 * @param {(files: File[]) => void} take
 */
function onPick(buttonId, inputId, take) {
  const input = byId(inputId, HTMLInputElement);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    take(Array.from(input.files ?? []));
    // Or else picking the same file again would be no change.
    input.value = "";
  });
}

/**
 * @param {string} buttonId
 * @param {string} dialogId
 * @param {() => void} take
 */
function onConfirm(buttonId, dialogId, take) {
  const dialog = byId(dialogId, HTMLDialogElement);
  byId(buttonId).addEventListener("click", () => dialog.showModal());
  dialog.addEventListener("close", () => {
    if (dialog.returnValue !== "add") return;
    take();
    dialog.returnValue = "";
    dialog.querySelector("form")?.reset();
  });
}
