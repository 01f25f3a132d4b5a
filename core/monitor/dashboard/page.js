// Puts content into the page. Preact changes only what differs, and all text enters as text, never as markup.
import { render } from "./vendor/preact/preact.js";

/** @import {ComponentChildren} from "preact" */

/**
 * Returns an element of index.html.
 * @template {Element} [Kind=HTMLElement]
 * @param {string} selector
 * @returns {Kind}
 */
export function find(selector) {
  const found = document.querySelector(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return /** @type {Kind} */ (found);
}

/** @type {(selector: string, content: ComponentChildren) => void} */
export const show = (selector, content) => render(content, find(selector));

/**
 * Leaves the panel as it is while some of its text is selected, since a change would spoil what is being copied.
 * @type {(selector: string, content: ComponentChildren) => void}
 */
export function showUnlessSelected(selector, content) {
  const panel = find(selector);
  const selection = getSelection();
  const isSelected = selection?.type === "Range" && selection.containsNode(panel, true);
  panel.classList.toggle("held", isSelected);
  if (!isSelected) show(selector, content);
}
