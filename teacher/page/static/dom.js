// Small helpers for the document. Whatever a person typed goes in as text, never as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) {
    throw new Error(`the page has no #${id}`);
  }
  return element;
}

export const part = (/** @type {string} */ id) => find(id, HTMLElement);
export const button = (/** @type {string} */ id) => find(id, HTMLButtonElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Calls back with the value of whichever button in a group is tapped.
 * @param {string} id
 * @param {(value: string) => void} chosen
 */
export function onChoice(id, chosen) {
  for (const choice of part(id).querySelectorAll("button")) {
    choice.onclick = () => chosen(choice.value);
  }
}

/**
 * @param {string} id of a group of buttons
 * @param {string} value of the one to show as pressed
 */
export function press(id, value) {
  for (const choice of part(id).querySelectorAll("button")) {
    choice.ariaPressed = String(choice.value === value);
  }
}

/** Returns an image of a JPEG in base64. @param {string} image */
export const thumbnail = (image) => make("img", { src: `data:image/jpeg;base64,${image}`, alt: "", draggable: false });

/** Returns the first few of some names, and how many more there are. @param {string[]} names @param {number} most */
export function few(names, most) {
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return names.slice(0, most).join(", ") + more;
}
