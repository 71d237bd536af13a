// Squarified treemaps (Bruls, Huizing and van Wijk, 2000).

// Labels fit best in tiles that are this much wider than high.
const WIDENING = 1.6;

/**
 * Divides a box in proportion to weights above 0. Descending weights give the squarest parts.
 * @param {number[]} weights @param {Box} box @returns {Box[]}
 */
export function squarify(weights, box) {
  /** @type {Box[]} */
  const boxes = [];
  let rest = box;
  let remaining = total(weights);
  for (let start = 0; start < weights.length;) {
    const shape = rest.width / WIDENING / rest.height;
    const row = nextRow(weights.slice(start), remaining * Math.min(shape, 1 / shape));
    const upright = shape >= 1;
    /** @type {Box} */
    let strip;
    [strip, rest] = cut(rest, total(row) / remaining, upright);
    row.forEach((weight, i) => {
      let part;
      [part, strip] = cut(strip, weight / total(row.slice(i)), !upright);
      boxes.push(part);
    });
    remaining -= total(row);
    start += row.length;
  }
  return boxes;
}

/** @param {number[]} weights */
export function total(weights) {
  return weights.reduce((sum, weight) => sum + weight, 0);
}

/**
 * Two parts, of which the first has `share`: left and right, or else top and bottom.
 * @param {Box} box @param {number} share @param {boolean} upright @returns {[Box, Box]}
 */
export function cut(box, share, upright) {
  const { x, y, width, height } = box;
  const size = (upright ? width : height) * Math.min(share, 1);
  return upright
    ? [
        { ...box, width: size },
        { ...box, x: x + size, width: width - size },
      ]
    : [
        { ...box, height: size },
        { ...box, y: y + size, height: height - size },
      ];
}

/**
 * A row along the shorter side grows for as long as its worst aspect ratio improves.
 * @param {number[]} weights @param {number} square the weight of a square on that side
 */
function nextRow(weights, square) {
  const worst = (/** @type {number} */ count) => {
    const row = weights.slice(0, count);
    const scale = square / total(row) ** 2;
    return Math.max(Math.max(...row) * scale, 1 / (Math.min(...row) * scale));
  };
  let count = 1;
  while (count < weights.length && worst(count + 1) <= worst(count)) count++;
  return weights.slice(0, count);
}
