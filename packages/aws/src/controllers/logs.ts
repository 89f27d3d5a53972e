import type { Controller } from '@unmoor/core';
import { KIND } from '../kinds/names.js';
import { madeBy } from './evidence.js';

/** Who writes into each group. The name has the cluster's as its first group. */
const WRITERS = [
  ['EKS', /^\/aws\/eks\/([^/]+)\/cluster$/],
  ['Container Insights', /^\/aws\/containerinsights\/([^/]+)\/(?:application|dataplane|host|performance|prometheus)$/],
] as const;

/** A writer that still runs makes its group again, so one goes only once the cluster is dead. */
export const logs: Controller = {
  name: 'log writers',
  kinds: [KIND.logGroup],
  recognise: ({ id }) =>
    WRITERS.flatMap(([writer, pattern]) => {
      const cluster = pattern.exec(id)?.[1];
      if (cluster === undefined) return [];
      return [
        ...madeBy(writer, `name ${id}`),
        { type: 'cluster', cluster, detail: `name ${id}` },
        { type: 'cluster-wide', until: 'death', detail: `${writer} writes into it` },
      ];
    }),
};
