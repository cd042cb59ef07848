// Keeps hands and keys from going astray when a view is replaced under them.

const DOUBLE_TAP_MILLISECONDS = 350;

/**
 * Call this before `holder` is filled anew, and what it gives afterwards. If the focus was within, or has been lost,
 * it goes to the element with the same `data-key`, or else to the one marked `data-start`.
 * @param {HTMLElement} holder
 */
export function focusKeeper(holder) {
  const active = /** @type {HTMLElement | null} */ (document.activeElement);
  const wasWithin = holder.contains(active) || Boolean(active?.closest("[hidden]"));
  const wasOnMap = active instanceof SVGElement;
  return () => {
    if (!wasWithin || (holder.contains(document.activeElement) && document.activeElement !== holder)) return;
    const keyed = /** @type {HTMLElement[]} */ ([...holder.querySelectorAll("[data-key]")]);
    const same = keyed.find(({ dataset }) => dataset.key === active?.dataset.key);
    const start =
      (wasOnMap && holder.querySelector('svg [tabindex="0"]')) || holder.querySelector("[data-start]:enabled");
    /** @type {HTMLElement} */ (same || start || holder).focus({ preventScroll: true });
  };
}

/**
 * A control marked `data-once` is replaced by the next, which the second half of a double click, or a key that is held
 * down, must not press too. Nor may one be pressed while it is out of date.
 * @param {HTMLElement} root
 */
export function ignoreRepeats(root) {
  let lastClick = -Infinity;
  /** @type {(event: Event, isRepeat: boolean) => void} */
  const guard = (event, isRepeat) => {
    const control = /** @type {Element} */ (event.target).closest("[data-once]");
    if (!isRepeat && !control?.closest(".stale .battle")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  root.addEventListener(
    "click",
    (event) => {
      const isOnce = /** @type {Element} */ (event.target).closest("[data-once]") !== null;
      const isSecond =
        event.detail > 1 || (event.detail === 1 && event.timeStamp - lastClick < DOUBLE_TAP_MILLISECONDS);
      guard(event, isSecond && lastClick > -Infinity && event.timeStamp - lastClick < 2 * DOUBLE_TAP_MILLISECONDS);
      if (!event.defaultPrevented) lastClick = isOnce && event.detail ? event.timeStamp : -Infinity;
    },
    true,
  );
  root.addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Enter") guard(event, event.repeat);
    },
    true,
  );
}
