// The lessons that a finger gives: a box, a tap, and the buttons under the picture.

import { attempt, button, find, ignore, part, tell } from "./dom.js";
import { Stage } from "./stage.js";

/** @import {Box, Robot, State} from "./robot.js" */

/** Well inside the robot's lease on keep-learning, even on a slow network. */
const KEEP_MS = 200;

export class Teaching {
  /** @type {{frame: number, boot: string, box?: Box} | undefined} The lesson being made. */
  #lesson;
  /** @type {State | null} */
  #state = null;
  #keeping = 0;
  #allowed = false;
  #label = find("label", HTMLInputElement);
  #robot;
  #changed;

  /**
   * @param {Robot} robot
   * @param {() => void} changed called when naming begins or ends
   */
  constructor(robot, changed) {
    this.#robot = robot;
    this.#changed = changed;
    this.stage = new Stage(find("picture", HTMLCanvasElement), {
      held: ({ frame, boot }) => {
        this.#lesson = { ...this.#lesson, frame, boot };
        this.renew();
      },
      drawn: (box) => this.#begin(box),
      tapped: (point) => this.#tap(point),
    });
    part("naming").onsubmit = (event) => {
      event.preventDefault();
      this.name(this.#label.value.trim() || this.#label.placeholder);
    };
    button("cancel").onclick = () => this.#end();
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.#end());
    button("undo").onclick = () => attempt(robot.ask("undo"), `Undid ${this.#state?.undo?.what}.`);

    // These act on the frame that was showing when the finger came down.
    let meant = this.stage.caption;
    const remember = () => {
      meant = this.stage.caption;
    };
    button("not-that").onpointerdown = button("not-that").onkeydown = remember;
    button("not-that").onclick = () => {
      const lesson = { say: "not-that", frame: meant?.frame, boot: meant?.boot };
      attempt(robot.ask("lesson", lesson), "It will not take that for anything.");
    };
    const keep = button("keep");
    keep.onpointerdown = (event) => {
      keep.setPointerCapture(event.pointerId);
      this.#startKeeping();
    };
    keep.addEventListener("keydown", (event) => event.key === " " && !event.repeat && this.#startKeeping());
    keep.onpointerup = keep.onpointercancel = keep.onkeyup = keep.onblur = () => this.#stopKeeping();
    keep.oncontextmenu = (event) => event.preventDefault();
  }

  /** Whether a box is waiting for its name. */
  get naming() {
    return this.#lesson?.box !== undefined;
  }

  /**
   * @param {State | null} state
   * @param {boolean} allowed to teach
   */
  show(state, allowed) {
    this.#state = state;
    this.#allowed = this.stage.touchable = allowed;
    button("undo").disabled = state?.undo?.teacher !== this.#robot.teacher;
    button("keep").disabled = button("not-that").disabled = !state?.labels.length;
    part("actions").hidden = !allowed || this.naming;
    part("naming").hidden = !this.naming;
    part("gesture").hidden = !(allowed && state?.pictures && state.labels.length === 0) || this.naming;
  }

  /** Keeps the frame of the lesson being made. */
  renew() {
    if (this.#lesson) {
      this.#robot.ask("pin", { frame: this.#lesson.frame, boot: this.#lesson.boot }).catch(ignore);
    }
  }

  /** Teaches the box that is waiting. @param {string} label */
  async name(label) {
    const lesson = this.#lesson;
    if (!this.naming || button("teach").disabled) {
      return;
    }
    button("teach").disabled = true;
    const learned = await attempt(this.#robot.ask("lesson", { ...lesson, label }));
    button("teach").disabled = false;
    if (learned) {
      const fixed = this.#state?.kind === "fixed";
      tell(fixed ? `Shown “${label}” once. This kind of brain needs it at every place.` : `Learned “${label}”.`);
      this.#label.value = "";
      if (this.#state?.goal && this.#state.goal !== label) {
        attempt(this.#robot.ask("lesson", { say: "look-for", label }));
      }
    }
    // After a refusal the box stays, to be tried again, redrawn or cancelled.
    if (learned && this.#lesson === lesson) {
      this.#end();
    }
  }

  /** @param {Box} box */
  #begin(box) {
    this.#lesson &&= { ...this.#lesson, box };
    let number = 1;
    while (this.#state?.labels.includes(`thing ${number}`)) {
      number++;
    }
    this.#label.placeholder = `thing ${number}`;
    this.#refresh();
    this.#label.focus();
  }

  #end() {
    this.#lesson = undefined;
    this.#label.blur();
    this.stage.release();
    this.#refresh();
  }

  #refresh() {
    this.show(this.#state, this.#allowed);
    this.#changed();
  }

  /** @param {number[] | undefined} point undefined if the touch was cancelled */
  async #tap(point) {
    const { frame, boot, box } = this.#lesson ?? {};
    if (box) {
      this.stage.mark(box); // a stray touch does not lose the box
      return;
    }
    this.#end();
    const answer = point && (await attempt(this.#robot.ask("lesson", { say: "what-is-there", point, frame, boot })));
    if (answer) {
      tell(
        answer.sight?.label ? `That is “${answer.sight.label}”.` : "It knows nothing there. Drag a box to teach it.",
      );
    }
  }

  #startKeeping() {
    const { label, frame, boot } = this.stage.caption ?? {};
    this.#stopKeeping();
    if (!label) {
      tell("It is not following anything just now.", true);
      return;
    }
    /** @param {object} seen */
    const send = async (seen) => {
      if (!(await attempt(this.#robot.ask("lesson", { say: "keep-learning", label, ...seen })))) {
        this.#stopKeeping();
      }
    };
    tell(`Learning “${label}”: turn it slowly.`);
    send({ frame, boot });
    this.#keeping = setInterval(() => send({ boot }), KEEP_MS);
    button("keep").ariaPressed = "true";
  }

  #stopKeeping() {
    clearInterval(this.#keeping);
    button("keep").ariaPressed = "false";
  }
}
