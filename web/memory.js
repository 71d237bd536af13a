// The page redraws after every change of the address. These keep that cheap.

/** Returns a function that tells whether its arguments differ from those of its last call. */
export function changeDetector() {
  /** @type {unknown[] | undefined} */
  let last;
  return (/** @type {unknown[]} */ ...values) => {
    const changed = !last || values.some((value, i) => value !== last?.[i]);
    last = values;
    return changed;
  };
}

/**
 * Returns a function that works again only when its arguments have changed.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} work
 * @returns {(...values: Arguments) => Result}
 */
export function remembered(work) {
  const changed = changeDetector();
  /** @type {Result} */
  let result;
  return (...values) => (changed(...values) ? (result = work(...values)) : result);
}
