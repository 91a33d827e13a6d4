// Makes a double tap do one thing. Its first half often changes the page, so that the second would land on another control.

/** A tap this soon after one on a button, and this many CSS pixels from it at most, is part of the same gesture. */
const SAME_MS = 500;
const SAME_PIXELS = 30;

/** Ignores the rest of a run of taps on any button, except one inside an element with data-repeats. */
export function guardAgainstDoubleTaps() {
  /** @type {MouseEvent | undefined} The last click on a button, or the last one that was ignored. */
  let last;
  /** Whether the finger that is down, or has just been lifted, is being ignored. */
  let ignoring = false;

  const isSoon = (/** @type {Event} */ event) => last !== undefined && event.timeStamp - last.timeStamp < SAME_MS;
  const isNear = (/** @type {MouseEvent} */ event) =>
    last !== undefined && Math.hypot(event.screenX - last.screenX, event.screenY - last.screenY) <= SAME_PIXELS;
  const swallow = (/** @type {Event} */ event) => {
    event.preventDefault();
    event.stopPropagation();
  };

  /** @param {PointerEvent} event */
  function pressed(event) {
    ignoring = isSoon(event) && isNear(event);
    if (ignoring) {
      swallow(event);
    }
  }

  /** @param {MouseEvent} event */
  function clicked(event) {
    if (!event.isTrusted || !(event.target instanceof Element)) {
      return;
    }
    const isKey = event.detail === 0;
    const isRepeat = isKey ? isSoon(event) && event.target === last?.target : ignoring;
    if (isRepeat) {
      swallow(event);
    }
    const isGuarded = event.target.closest("button") && !event.target.closest("[data-repeats]");
    last = isRepeat || isGuarded ? event : undefined;
  }

  document.addEventListener("pointerdown", pressed, { capture: true });
  document.addEventListener("click", clicked, { capture: true });
}
