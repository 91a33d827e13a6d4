// The secret that lets this browser in. The server keeps it in a cookie.

import { button, find, part } from "./dom.js";
import { tell } from "./messages.js";

/** @type {Record<string, string>} */
const DUTIES = {
  viewer: "a viewer, who watches",
  teacher: "a teacher, who teaches, renames and forgets",
  owner: "the owner, who also manages the head and the brain",
};

const PATH = "wwn-pairing/secret";
const PATIENCE_MS = 8000;

/**
 * Has the server keep a secret, unless it keeps one that allows more. Returns the one that it keeps, or null if it refuses.
 * @param {string} secret
 */
async function offer(secret) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(PATH, { method: "POST", body: JSON.stringify({ secret }), signal });
  return response.ok ? response.text() : null;
}

export class Pairing {
  /** The secret of the link that opened the page, or "". */
  #offered = location.hash.slice(1);
  #isPaired = false;

  constructor() {
    history.replaceState(null, "", location.pathname + location.search);
    addEventListener("hashchange", () => location.reload());
    button("role").onclick = () => {
      part("pairing").hidden = !part("pairing").hidden;
      scrollTo(0, 0);
    };
    part("pairing").onsubmit = (event) => {
      event.preventDefault();
      this.#paste(find("secret", HTMLInputElement).value);
    };
    button("unpair").onclick = () => fetch(PATH, { method: "DELETE" }).then(() => location.reload(), tellUnreachable);
  }

  /** Returns the secret to connect with, or null if there is none. It rejects if the server cannot be reached. */
  async secret() {
    const stored = localStorage.getItem("secret"); // An earlier release kept it there.
    if (stored !== null) {
      await offer(stored);
      localStorage.removeItem("secret");
    }
    return offer(this.#offered);
  }

  /** @param {string | null} role null if the browser is not let in */
  show(role) {
    if (!role || !this.#isPaired) {
      part("pairing").hidden = Boolean(role);
    }
    this.#isPaired = Boolean(role);
    button("role").hidden = button("unpair").hidden = !role;
    button("role").textContent = role ? `as ${role}` : "";
    part("paired").textContent = role
      ? `This browser is paired as ${DUTIES[role]}. For a lesser role, unpair it first.`
      : "";
  }

  /** @param {string} text a link, or only its secret */
  async #paste(text) {
    try {
      const kept = await offer(text.slice(text.indexOf("#") + 1).trim());
      kept === null ? tell("That secret is mistyped or has been renewed.", true) : location.reload();
    } catch {
      tellUnreachable();
    }
  }
}

const tellUnreachable = () => tell("The robot cannot be reached.", true);
