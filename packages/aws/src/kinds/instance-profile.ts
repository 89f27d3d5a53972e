import type { InstanceProfile } from '@aws-sdk/client-iam';
import type { Kind, Resource } from '@unmoor/core';
import type { Aws, Place } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { KIND } from './names.js';
import { readEach } from './reading.js';
import { present, required, toTagList, toTags } from './shapes.js';

export interface ProfileDetails {
  readonly roles: readonly string[];
  /** Profiles are global. Whether this one says that it is for the region of the run; undefined if it names none. */
  readonly inRegion: boolean | undefined;
}

type Profile = Resource<ProfileDetails>;

const GONE = 'NoSuchEntity';
const PAGE = 1000;

export function toInstanceProfile(profile: Partial<InstanceProfile>, { region }: Place): Profile {
  const tags = toTags(profile.Tags);
  const [, pathRegion] = /^\/karpenter\/([^/]+)\//.exec(profile.Path ?? '') ?? [];
  const regions = present([pathRegion, tags['topology.kubernetes.io/region']]);
  return {
    id: required(profile.Arn),
    kind: KIND.instanceProfile,
    name: required(profile.InstanceProfileName),
    tags,
    createdAt: profile.CreateDate?.getTime(),
    handles: present([profile.InstanceProfileName]),
    details: {
      roles: present((profile.Roles ?? []).map(({ RoleName }) => RoleName)),
      inRegion: regions.length === 0 ? undefined : regions.every((other) => other === region),
    },
  };
}

/** The listing has no tags and each read of them is a call, so only what is named as Karpenter names it is read. */
function mayBeKarpenters({ Path = '', InstanceProfileName = '' }: InstanceProfile): boolean {
  return Path.startsWith('/karpenter/') || /_\d+$/.test(InstanceProfileName);
}

export function instanceProfiles(aws: Aws): Kind<ProfileDetails> {
  const { iam } = aws;
  return {
    name: KIND.instanceProfile,
    label: 'instance profile',
    outsideNetworks: true,
    blockedBy: [KIND.instance, KIND.launchTemplate],
    optional: true,
    madeFor: ['EC2NodeClass'],
    async list(context, _named, known) {
      const here = (profiles: readonly Profile[]): Profile[] =>
        profiles.filter(({ id, details }) => details?.inRegion !== false || known?.has(id));
      const listed = await iam.list('ListInstanceProfiles', { MaxItems: PAGE }, context, (page) =>
        page.InstanceProfiles?.filter(mayBeKarpenters).map((profile) => toInstanceProfile(profile, aws)),
      );
      const tagged = await readEach(here(listed), [GONE], async ({ name }) => {
        const { InstanceProfile } = await iam.call('GetInstanceProfile', { InstanceProfileName: name }, context);
        return toInstanceProfile(InstanceProfile ?? {}, aws);
      });
      return here(tagged);
    },
    async delete({ id, kind, name: InstanceProfileName, details }, context) {
      for (const RoleName of details?.roles ?? []) {
        await context.mutate({ action: 'remove-role', kind, id, detail: RoleName }, () =>
          unlessGone(iam.call('RemoveRoleFromInstanceProfile', { InstanceProfileName, RoleName }, context), GONE),
        );
      }
      await unlessGone(iam.call('DeleteInstanceProfile', { InstanceProfileName }, context), GONE);
      return 'gone';
    },
    async stamp({ name }, tags, context) {
      await iam.call('TagInstanceProfile', { InstanceProfileName: name, Tags: toTagList(tags) }, context);
    },
  };
}
