// The line to the robot, by way of the page's server.

/**
 * @typedef {[number, number, number, number]} Box x, y, width and height, in fractions of the frame
 * @typedef {{label: string, box: Box}} Thing
 * @typedef {{frame: number, label: string | null, box?: Box, confidence?: number, others?: Thing[]}} Sight
 * @typedef {Sight & {boot: string}} Caption
 * @typedef {{picture: ImageBitmap, caption: Caption}} Preview
 * @typedef {{title: string, image: string}} Picture
 * @typedef {{error?: string, sight?: Sight, revision?: number, pictures?: Picture[], report?: string}} Answer
 *
 * @typedef {object} State
 * @property {string} boot
 * @property {string} kind
 * @property {string[]} labels
 * @property {number[]} views
 * @property {string | null} goal
 * @property {boolean} follow
 * @property {string} head
 * @property {number} alpha
 * @property {string} learning
 * @property {boolean} paused
 * @property {number | null} saved
 * @property {{teacher: string, what: string} | null} undo
 * @property {boolean} previous
 * @property {boolean} pictures
 * @property {boolean} owner_commands
 * @property {string[]} problems
 *
 * @typedef {object} News
 * @property {string} id
 * @property {string} role
 * @property {Record<string, boolean> | null} robots
 * @property {boolean | null} connected
 * @property {boolean} available
 * @property {State | null} state
 * @property {Sight | null} sight
 *
 * @typedef {object} Attention
 * @property {Box} covers
 * @property {number} cols
 * @property {number} rows
 * @property {string} bottom_up
 * @property {string} top_down
 * @property {string} combined
 * @property {Record<string, number>} tm
 * @property {number[] | null} lm
 * @property {number[] | null} sm
 * @property {number} neurons
 * @property {number} capacity
 * @property {number} tick_ms
 *
 * @typedef {object} Listener
 * @property {(news: News) => void} news
 * @property {(why: "unpaired" | "full" | "gone") => void} lost
 * @property {(preview: Preview) => void} preview
 * @property {(attention: Attention) => void} attention
 * @property {(file: Blob) => void} file
 */

const RECONNECT_MS = 1000;
/** The server speaks every second, so this much silence is a dead network. */
const SILENCE_MS = 5000;
const UNPAIRED = 4001;
const FULL = 1013;

/** The secret of the link that opened the page. The browser keeps it once the server has accepted it. */
const offered = location.hash.slice(1);
history.replaceState(null, "", location.pathname + location.search);

export class Robot {
  /** Keeps this tab's undo and keep-learning apart from any other's. */
  teacher = sessionStorage.getItem("teacher") ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** The newest revision of the brain that this tab has caused. */
  revision = 0;

  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, (answer: Answer) => void>} */
  #waiting = new Map();
  #asked = 0;
  #heard = 0;
  #transfers = 0;
  #kept = false;
  #decoding = false;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    sessionStorage.setItem("teacher", this.teacher);
    this.#listener = listener;
    this.#connect();
    addEventListener("hashchange", () => location.reload());
    setInterval(() => {
      if (this.#socket && this.#transfers === 0 && performance.now() - this.#heard > SILENCE_MS) {
        this.#drop(0);
      }
    }, RECONNECT_MS);
  }

  /**
   * Sends a lesson or request. It rejects with the robot's reason if that is refused.
   * @param {string} verb
   * @param {object} body
   * @param {Blob} [file] for an upload
   * @returns {Promise<Answer>}
   */
  ask(verb, body = {}, file = undefined) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) {
        throw new Error("the robot cannot be reached");
      }
      const number = ++this.#asked;
      const transfer = Number(verb === "download" || file !== undefined);
      this.#transfers += transfer;
      this.#waiting.set(number, (answer) => {
        this.#waiting.delete(number);
        this.#transfers -= transfer;
        this.revision = answer.revision ?? this.revision;
        answer.error ? reject(new Error(answer.error)) : resolve(answer);
      });
      this.#socket.send(JSON.stringify({ number, verb, body: { ...body, teacher: this.teacher } }));
      if (file) {
        this.#socket.send(file);
      }
    });
  }

  #connect() {
    const hello = {
      secret: offered || localStorage.getItem("secret"),
      robot: new URLSearchParams(location.search).get("robot") ?? "",
    };
    const socket = new WebSocket(new URL("live", location.href.replace(/^http/, "ws")));
    this.#socket = socket;
    this.#heard = performance.now();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onclose = ({ code }) => this.#drop(code);
    socket.onmessage = ({ data }) => {
      this.#heard = performance.now();
      if (offered && !this.#kept) {
        localStorage.setItem("secret", offered);
      }
      this.#kept = true;
      if (typeof data === "string") {
        this.#hear(JSON.parse(data));
      } else if (new DataView(data).getUint16(0) === 0xffd8) {
        socket.send("{}"); // the server sends only so many before it hears that they have arrived
        this.#see(data);
      } else {
        this.#listener.file(new Blob([data]));
      }
    };
  }

  /** @param {number} code */
  #drop(code) {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = undefined;
    }
    for (const settle of this.#waiting.values()) {
      settle({ error: "the robot cannot be reached" });
    }
    this.#listener.lost(code === UNPAIRED ? "unpaired" : code === FULL ? "full" : "gone");
    setTimeout(() => this.#connect(), code === UNPAIRED ? 5 * RECONNECT_MS : RECONNECT_MS);
  }

  /** @param {News | Attention | (Answer & {number: number})} message */
  #hear(message) {
    if ("number" in message) {
      this.#waiting.get(message.number)?.(message);
    } else if ("combined" in message) {
      this.#listener.attention(message);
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
