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

let fading = 0;

/** Shows words over the picture for a while. @param {string} words */
export function tell(words, wrong = false) {
  part("outcome").textContent = words;
  part("outcome").classList.toggle("wrong", wrong);
  clearTimeout(fading);
  fading = setTimeout(() => part("outcome").replaceChildren(), wrong ? 10_000 : 4000);
}

/**
 * Waits for the robot's answer, and shows the reason if that is a refusal.
 * @template T
 * @param {Promise<T>} asked
 * @param {string} [done] what to show otherwise
 */
export async function attempt(asked, done) {
  try {
    const answer = await asked;
    if (done) {
      tell(done);
    }
    return answer;
  } catch (error) {
    tell(`That did not work: ${error instanceof Error ? error.message : error}.`, true);
    return undefined;
  }
}

/** For a lease: one that is not renewed shows soon enough. */
export const ignore = () => {};
