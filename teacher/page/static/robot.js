// The line to the robot, by way of the page's server.

/**
 * @typedef {[number, number, number, number]} Box x, y, width and height, in fractions of the frame
 * @typedef {{frame: number, label: string | null, box?: Box, confidence?: number}} Sight
 * @typedef {{picture: ImageBitmap, caption: Sight & {boot: string}}} Preview
 * @typedef {{labels: string[], goal: string | null, pictures: boolean, problems: string[]}} State
 * @typedef {{id: string, connected: boolean | null, available: boolean, state: State | null, sight: Sight | null}} News
 */

const RECONNECT_MS = 1000;

export class Robot {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, (error?: string) => void>} */
  #waiting = new Map();
  #asked = 0;
  #decoding = false;
  #listener;

  /** @param {{news(news: News | null): void, preview(preview: Preview): void}} listener null news means no server */
  constructor(listener) {
    this.#listener = listener;
    this.#connect();
  }

  /**
   * Sends a lesson or request. It rejects with the robot's reason if that is refused.
   * @param {string} verb
   * @param {object} body
   * @returns {Promise<void>}
   */
  ask(verb, body = {}) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) {
        throw new Error("the robot cannot be reached");
      }
      const number = ++this.#asked;
      this.#waiting.set(number, (error) => {
        this.#waiting.delete(number);
        error ? reject(new Error(error)) : resolve();
      });
      this.#socket.send(JSON.stringify({ number, verb, body }));
    });
  }

  #connect() {
    const socket = new WebSocket(new URL("live", location.href.replace(/^http/, "ws")));
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => (typeof data === "string" ? this.#hear(JSON.parse(data)) : this.#see(data));
    socket.onclose = () => {
      for (const settle of this.#waiting.values()) {
        settle("the robot cannot be reached");
      }
      this.#listener.news(null);
      setTimeout(() => this.#connect(), RECONNECT_MS);
    };
  }

  /** @param {News | {number: number, error?: string}} message */
  #hear(message) {
    if ("number" in message) {
      this.#waiting.get(message.number)?.(message.error);
    } else {
      this.#listener.news(message);
    }
  }

  /** @param {ArrayBuffer} jpeg whose first segment is a comment that holds the caption */
  async #see(jpeg) {
    if (this.#decoding) {
      return;
    }
    this.#decoding = true;
    try {
      const end = 4 + new DataView(jpeg).getUint16(4);
      const caption = JSON.parse(new TextDecoder().decode(jpeg.slice(6, end)));
      this.#listener.preview({ caption, picture: await createImageBitmap(new Blob([jpeg])) });
    } finally {
      this.#decoding = false;
    }
  }
}
