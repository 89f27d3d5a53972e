/** The values in order, in lists of at most `size`. */
export function inPieces<Value>(values: readonly Value[], size: number): Value[][] {
  const length = Math.ceil(values.length / size);
  return Array.from({ length }, (_, index) => values.slice(index * size, (index + 1) * size));
}
