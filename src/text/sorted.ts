/** How many of the ascending `values` are below `limit`, by bisection, which `low` and `high` can narrow. */
export function countBelow(values: ArrayLike<number>, limit: number, low = 0, high = values.length): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle]! < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
