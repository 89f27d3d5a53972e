import type { Surroundings } from '@unmoor/core';

/** Computes something of a whole listing once, however many resources ask for it. */
export function perListing<Result>(compute: (around: Surroundings) => Result): (around: Surroundings) => Result {
  const results = new WeakMap<Surroundings, Result>();
  return (around) => {
    const result = results.get(around) ?? compute(around);
    results.set(around, result);
    return result;
  };
}
