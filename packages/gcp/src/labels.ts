// A label takes only lower-case letters, digits, `_` and `-`. These spellings of the stamps are stored data.
import { CloudError, STAMP, THAWED, type Tags } from '@unmoor/core';
import { nameOf, projectOf } from './paths.js';

const LABEL = {
  keep: 'unmoor-keep',
  cluster: 'unmoor-cluster',
  reclaim: 'unmoor-reclaim',
  network: 'unmoor-network',
  networkProject: 'unmoor-network-project',
} as const;
const POLICIES = ['Delete', 'Retain', THAWED];
const LONGEST_VALUE = 63;

/** Any other byte becomes `_` and two hexadecimal digits. */
function escape(text: string): string {
  const escaped = text.replace(/[^a-z\d-]/gu, (it) => Buffer.from(it).toString('hex').replace(/../g, '_$&'));
  if (escaped.length > LONGEST_VALUE) throw new CloudError('fatal', `"${text}" is too long for a label`);
  return escaped;
}

function unescape(value: string): string {
  return value.replace(/(_[\da-f]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll('_', ''), 'hex').toString());
}

export function labelsFor(stamps: Tags): Tags {
  const { [STAMP.keep]: keep, [STAMP.cluster]: cluster, [STAMP.reclaim]: reclaim, [STAMP.network]: network } = stamps;
  return {
    ...(keep !== undefined && { [LABEL.keep]: 'true' }),
    ...(cluster !== undefined && { [LABEL.cluster]: escape(cluster) }),
    ...(reclaim !== undefined && { [LABEL.reclaim]: reclaim.toLowerCase() }),
    ...(network && { [LABEL.network]: nameOf(network), [LABEL.networkProject]: escape(projectOf(network)) }),
  };
}

/** The labels, with the stamps among them in the spelling that core knows. */
export function tagsFrom(labels: Tags): Tags {
  const { [LABEL.keep]: mark, [LABEL.cluster]: cluster, [LABEL.reclaim]: reclaim, ...rest } = labels;
  const { [LABEL.network]: network, [LABEL.networkProject]: project, ...others } = rest;
  const keep = mark ?? others.unmoor_keep;
  return {
    ...others,
    ...(keep !== undefined && { [STAMP.keep]: keep }),
    ...(cluster !== undefined && { [STAMP.cluster]: unescape(cluster) }),
    ...(reclaim !== undefined && { [STAMP.reclaim]: POLICIES.find((it) => it.toLowerCase() === reclaim) ?? reclaim }),
    ...(network && project && { [STAMP.network]: `projects/${unescape(project)}/global/networks/${network}` }),
  };
}
