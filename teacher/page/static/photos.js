// Teaching from photographs: they are picked, and shown one by one for a box and a name.

import { button, find, make, part } from "./dom.js";
import { attempt, reason, tell } from "./messages.js";
import { Stage } from "./stage.js";

/** @import {Robot} from "./robot.js" */
/** @import {Box} from "./types.js" */

/** A photograph is first shrunk to this many pixels along its longer side. */
const WORKING_SIDE = 2048;
/** The part that is sent is CONTEXT times its box, and has SENT_SIDE pixels along its longer side at most. */
const CONTEXT = 2.5;
const SENT_SIDE = 240;
const SENT_QUALITY = 0.75;

export class Photos {
  /** @type {File[]} Those that are still to be shown. */
  #waiting = [];
  #total = 0;
  #taught = 0;
  /** @type {string[]} What the teacher should know of the photographs so far. */
  #notes = [];
  /** @type {{name: string, picture: ImageBitmap, box?: Box} | undefined} */
  #shown;
  #robot;
  #dialog = find("photos", HTMLDialogElement);
  #label = find("photo-label", HTMLInputElement);
  #stage = new Stage(find("photo", HTMLCanvasElement), {
    held: () => {},
    drawn: (box) => this.#mark(box),
    tapped: () => this.#mark(this.#shown?.box),
    abandoned: () => this.#mark(this.#shown?.box),
  });

  /** @param {Robot} robot */
  constructor(robot) {
    this.#robot = robot;
    this.#stage.live = true;
    const files = find("photo-files", HTMLInputElement);
    button("from-photos").onclick = () => files.click();
    files.onchange = () => {
      this.#begin(Array.from(files.files ?? []));
      files.value = ""; // So the same ones can be picked again.
    };
    part("photo-form").onsubmit = (event) => {
      event.preventDefault();
      this.#teach();
    };
    button("photo-skip").onclick = () => this.#next();
    button("photo-done").onclick = () => this.#dialog.close();
    this.#dialog.onclose = () => {
      this.#waiting = [];
      tell(this.#summary());
    };
  }

  /** @param {File[]} files */
  #begin(files) {
    this.#waiting = files;
    this.#total = files.length;
    this.#taught = 0;
    this.#notes = [];
    this.#label.value = "";
    if (files.length > 0) {
      this.#dialog.showModal();
      this.#next();
    }
  }

  #summary() {
    return `Learned ${this.#taught} of ${this.#total} ${this.#total === 1 ? "photograph" : "photographs"}.`;
  }

  /** Shows the next photograph that can be read. After the last, the dialog stays only if it has notes. */
  async #next() {
    const waiting = this.#waiting;
    this.#shown = undefined;
    this.#refresh("Reading…", true);
    for (let file = waiting.shift(); file; file = waiting.shift()) {
      const picture = await read(file).catch(() => undefined);
      if (waiting !== this.#waiting) {
        return; // The dialog has been closed meanwhile.
      }
      if (picture) {
        this.#shown = { name: file.name, picture };
        this.#stage.release();
        this.#stage.show({ picture, caption: { frame: 0, boot: "", label: null } });
        this.#refresh(`${this.#total - waiting.length} of ${this.#total}: drag a box round the thing, and name it.`);
        return;
      }
      this.#notes.push(`${file.name} was not learned: ${whyUnreadable(file)}.`);
    }
    this.#refresh(this.#summary());
    if (this.#notes.length === 0) {
      this.#dialog.close();
    }
  }

  /** @param {Box | undefined} box */
  #mark(box) {
    this.#shown &&= { ...this.#shown, box };
    box ? this.#stage.mark(box) : this.#stage.release();
  }

  async #teach() {
    const [shown, label] = [this.#shown, this.#label.value.trim()];
    if (!shown?.box) {
      this.#refresh("Drag a box round the thing first.");
      return;
    }
    this.#refresh("Teaching…", true);
    const batch = this.#waiting;
    const asked = this.#robot.ask("photo", { label, ...cut(shown.picture, shown.box) }, `teaching “${label}”`);
    const failure = await asked.then(() => "", reason);
    if (batch !== this.#waiting) {
      await attempt(asked, `Learned ${shown.name}.`); // The dialog has been closed meanwhile.
    } else if (failure) {
      this.#refresh(`That did not work: ${failure}.`);
    } else {
      const { advice } = await asked;
      this.#taught++;
      if (advice) {
        this.#notes.push(`${shown.name} was learned. ${advice}`);
      }
      await this.#next();
    }
  }

  /** @param {string} words */
  #refresh(words, isBusy = false) {
    part("photo-hint").textContent = words;
    part("photo-notes").replaceChildren(...this.#notes.map((note) => make("li", {}, note)));
    for (const id of ["photo-stage", "photo-label", "photo-teach", "photo-skip"]) {
      part(id).hidden = !this.#shown && !isBusy;
    }
    button("photo-teach").disabled = button("photo-skip").disabled = isBusy;
    this.#stage.touchable = !isBusy;
  }
}

/** Returns a photograph, upright and shrunk. @param {File} file */
async function read(file) {
  const whole = await createImageBitmap(file); // The browser turns it as its EXIF says.
  const small = shrunk(whole, [0, 0, whole.width, whole.height], WORKING_SIDE);
  whole.close();
  return createImageBitmap(small);
}

/** @param {File} file */
function whyUnreadable({ name, size }) {
  if (/\.hei[cf]$/i.test(name)) {
    return "it is HEIC, which this browser cannot read, so export it as JPEG";
  }
  if (size === 0) {
    return "it is empty";
  }
  return /\.(jpe?g|png)$/i.test(name)
    ? "it is damaged, or too large for this browser"
    : "it is neither a JPEG nor a PNG";
}

/**
 * Returns a canvas of a part of a picture. Whatever was transparent is grey.
 * @param {ImageBitmap} picture
 * @param {Box} area in its pixels
 * @param {number} side the most pixels along the canvas's longer side
 */
function shrunk(picture, area, side) {
  const zoom = Math.min(side / Math.max(area[2], area[3]), 1);
  const [width, height] = [Math.ceil(zoom * area[2]), Math.ceil(zoom * area[3])];
  const canvas = make("canvas", { width, height });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.fillStyle = "grey";
    pen.fillRect(0, 0, width, height);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(picture, ...area, 0, 0, width, height);
  }
  return canvas;
}

/**
 * Returns the part of a picture round a box as a JPEG in base64, and where the box is in that.
 * @param {ImageBitmap} picture
 * @param {Box} box
 */
function cut(picture, [x, y, w, h]) {
  const margin = (CONTEXT - 1) / 2;
  const [left, top] = [Math.max(x - margin * w, 0), Math.max(y - margin * h, 0)];
  const [across, down] = [Math.min(x + w + margin * w, 1) - left, Math.min(y + h + margin * h, 1) - top];
  const { width, height } = picture;
  const canvas = shrunk(picture, [left * width, top * height, across * width, down * height], SENT_SIDE);
  return {
    picture: canvas.toDataURL("image/jpeg", SENT_QUALITY).split(",")[1],
    box: [(x - left) / across, (y - top) / down, w / across, h / down],
  };
}
