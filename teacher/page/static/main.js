// Joins the robot, the picture and the panel beside it.

import { Robot } from "./robot.js";
import { Stage } from "./stage.js";

/** @import {Box, News, Sight, State} from "./robot.js" */

/** Well inside the robot's leases on previews and on a pinned frame. */
const RENEW_MS = 1000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) {
    throw new Error(`the page has no #${id}`);
  }
  return element;
}
const part = (/** @type {string} */ id) => find(id, HTMLElement);
const label = find("label", HTMLInputElement);

/** @type {{frame: number, boot: string, box?: Box} | undefined} The lesson being made. */
let lesson;
let canWatch = false;
let goalsShown = "";

const stage = new Stage(find("picture", HTMLCanvasElement), {
  held({ frame, boot }) {
    lesson = { frame, boot };
    tell("");
    renew();
  },
  drawn(box) {
    lesson &&= { ...lesson, box };
    showNaming(true);
    label.focus();
  },
  dropped: endLesson,
});

const robot = new Robot({
  news: showNews,
  preview(preview) {
    showSight(preview.caption);
    stage.show(preview);
  },
});

/** A lease that is not renewed shows soon enough: the picture stops, or the lesson is refused. */
function renew() {
  if (canWatch && !document.hidden) {
    robot.ask("watch").catch(() => {});
  }
  if (lesson) {
    robot.ask("pin", { frame: lesson.frame, boot: lesson.boot }).catch(() => {});
  }
}
setInterval(renew, RENEW_MS);

part("naming").onsubmit = async (event) => {
  event.preventDefault();
  const name = label.value.trim();
  const button = find("teach", HTMLButtonElement);
  if (!name || button.disabled) {
    return;
  }
  button.disabled = true;
  if (await teach({ ...lesson, label: name })) {
    tell(`Learned “${name}”.`);
    label.value = "";
  }
  button.disabled = false;
  endLesson();
};
part("cancel").onclick = endLesson;
document.addEventListener("keydown", (event) => event.key === "Escape" && endLesson());

/**
 * Gives a lesson, and shows the reason if it is refused.
 * @param {object} body
 */
async function teach(body) {
  try {
    await robot.ask("lesson", body);
    return true;
  } catch (error) {
    tell(`That did not work: ${error instanceof Error ? error.message : error}.`, true);
    return false;
  }
}

function endLesson() {
  lesson = undefined;
  showNaming(false);
  stage.release();
}

/** @param {boolean} shown */
function showNaming(shown) {
  part("naming").hidden = !shown;
  part("hint").hidden = shown;
}

/** @param {string} words */
function tell(words, wrong = false) {
  part("outcome").textContent = words;
  part("outcome").classList.toggle("wrong", wrong);
}

/** @param {Sight} sight */
function showSight({ label, confidence = 0 }) {
  part("seeing").textContent = label
    ? `Following ${label} · ${Math.round(100 * confidence)}%`
    : "Nothing known in view";
}

/** @param {News | null} news */
function trouble(news) {
  if (!news) {
    return "The robot cannot be reached. Trying again…";
  }
  if (news.connected === null) {
    return "";
  }
  if (!news.connected) {
    return "The MQTT broker cannot be reached. Trying again…";
  }
  if (!news.available || !news.state) {
    return "The robot is offline.";
  }
  const blind = "Pictures are not sent to this broker. To allow it, start wwn with --share-pictures.";
  return [...news.state.problems, ...(news.state.pictures ? [] : [blind])].join("\n");
}

/** @param {News | null} news */
function showNews(news) {
  part("trouble").textContent = trouble(news);
  part("trouble").hidden = !trouble(news);
  const state = news?.connected && news.available ? news.state : null;
  const couldWatch = canWatch;
  canWatch = state?.pictures ?? false;
  if (canWatch && !couldWatch) {
    renew();
  }
  if (!news || !state) {
    part("seeing").textContent = "";
    return;
  }
  part("robot").textContent = news.id;
  showGoals(state);
  if (news.sight) {
    showSight(news.sight);
  }
}

/** @param {State} state */
function showGoals({ labels, goal }) {
  const wanted = JSON.stringify([labels, goal]);
  if (wanted === goalsShown) {
    return; // a button that is replaced under a finger misses its tap
  }
  goalsShown = wanted;
  const buttons = [null, ...labels].map((name) => {
    const button = document.createElement("button");
    button.textContent = name ?? "Anything";
    button.ariaPressed = String(name === goal);
    button.onclick = () => teach({ say: "look-for", label: name });
    return button;
  });
  part("goals").replaceChildren(...buttons);
  part("known").replaceChildren(...labels.map((name) => new Option(name, name)));
  part("looking").hidden = labels.length === 0;
}
