import { STAMP, type Controller, type Evidence, type KubeObject, type Resource, type Surroundings } from '@unmoor/core';
import { HANDLE, KIND } from '../kinds/names.js';
import { CLOUD_CONTROLLER } from './cloud-controller.js';
import { KEY_PREFIX } from './cluster-tags.js';
import { annotatedGroups, makerOfGroup, servicesOf } from './group-rules.js';

/** With a load balancer, the cloud controller deletes each of its groups that has the cluster's tag and no annotation. */
export const attachedGroups: Controller = {
  name: 'attached security groups',
  kinds: [KIND.securityGroup],
  recognise(group, around) {
    if (makerOfGroup(group) !== undefined || hasOtherMembers(group, around)) return [];
    return around.find(HANDLE.balancersIn(group.id)).flatMap((balancer) =>
      servicesOf(balancer, around).flatMap((service): Evidence[] => {
        const { kind, namespace, name } = service;
        const [object, fate] = [{ kind, namespace, name }, `deletes it with Service ${namespace}/${name}`];
        const unless = 'unless it is taken off the load balancer';
        if (!isNamedBy(service, group)) {
          const detail = `${CLOUD_CONTROLLER} ${fate}, ${unless}`;
          return isDeletedWith(group, balancer, service, around) ? [{ type: 'collateral', object, detail }] : [];
        }
        const detail = `a cloud controller from before 2020 ${fate}, ${unless}`;
        return balancer.kind === KIND.classicBalancer ? [{ type: 'at-risk', object, detail }] : [];
      }),
    );
  },
};

/** EC2 refuses to delete a group that a machine still has. */
function hasOtherMembers({ id }: Resource, around: Surroundings): boolean {
  return around.find(HANDLE.interfacesIn(id)).some(({ partOf }) => !partOf?.startsWith(HANDLE.balancerLabelled('')));
}

function isNamedBy(service: KubeObject, { id }: Resource): boolean {
  return Object.values(annotatedGroups(service)).flat().includes(id);
}

function isDeletedWith({ id, tags }: Resource, balancer: Resource, service: KubeObject, around: Surroundings): boolean {
  const isClassic = balancer.kind === KIND.classicBalancer;
  const hasTag = around.clusterNames.some((cluster) => {
    const value = tags[KEY_PREFIX + cluster];
    return tags.KubernetesCluster === cluster || (isClassic ? value !== undefined : value === 'owned');
  });
  const { main, extra } = annotatedGroups(service);
  if (!hasTag) return false;
  // The controller spares the `ElbSecurityGroup` of its configuration. That shows only by standing in for a group of its own.
  const mayBeConfigured =
    isClassic &&
    main.length === 0 &&
    around.find(HANDLE.groupNamed(`k8s-elb-${balancer.name ?? ''}`)).length === 0 &&
    balancer.uses?.every((other) => other === id || extra.includes(other));
  return !mayBeConfigured || STAMP.keep in tags;
}
