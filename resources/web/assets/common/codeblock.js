// Text to take away, with a button that copies it.

import { make } from "./dom.js";

/**
 * @param {string} name What the text is, for a screen reader.
 * @returns {{element: HTMLElement, show: (text: string) => void}}
 */
export function codeBlock(name) {
  const text = make("pre", { class: "block scrolls", tabindex: 0, role: "group", "aria-label": name });
  const button = make("button", { type: "button", "aria-live": "polite", click: copy, blur: rest }, "Copy");

  async function copy() {
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      // A frame or plain HTTP may withhold the clipboard, while the older way still works.
      getSelection()?.selectAllChildren(text);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
  }

  function rest() {
    button.textContent = "Copy";
  }

  return {
    element: make("div", { class: "copyable" }, text, button),
    show(content) {
      if (text.textContent === content) return;
      text.textContent = content;
      rest();
    },
  };
}
