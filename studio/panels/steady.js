// Keeps a view from blinking while it is made anew: the old one stands in front until the new is ready.

const LONGEST_WAIT_MILLISECONDS = 300;

/**
 * @param {HTMLElement} holder It has the class `steady`.
 * @param {() => void} remake Puts the new view in the holder, in place of all that it has.
 * @param {() => boolean} isReady
 */
export function remakeSteadily(holder, remake, isReady) {
  const old = holder.lastElementChild;
  remake();
  const fresh = holder.firstElementChild;
  if (!(old instanceof HTMLElement) || !fresh || old.contains(document.activeElement)) return;
  old.inert = true;
  holder.append(old);
  const deadline = performance.now() + LONGEST_WAIT_MILLISECONDS;
  (function watch() {
    if (holder.firstElementChild !== fresh) return;
    if (isReady() || performance.now() > deadline) old.remove();
    else setTimeout(watch, 8);
  })();
}
