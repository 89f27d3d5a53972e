/** Names a Kubernetes object. The namespace is empty for a cluster-scoped one. */
export interface ObjectName {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

export type ReclaimPolicy = 'Delete' | 'Retain';

/** A Kubernetes object that cloud resources can stand behind, reduced to what correlation and the drain need. */
export interface KubeObject extends ObjectName {
  readonly uid: string;
  readonly apiVersion?: string;
  /**
   * Exact strings by which it names resources: status addresses, a balancer or target group ID, a volume or snapshot
   * handle (on the claim as well as on its volume), the instance or server ID of a Node or NodeClaim.
   */
  readonly handles?: readonly string[];
  readonly annotations?: Readonly<Record<string, string>>;
  readonly finalizers?: readonly string[];
  /** It has a deletion timestamp. */
  readonly deleting?: boolean;
  /** Where `unmoor/keep` is set, if it is: "the Service" or "namespace web". */
  readonly keptBy?: string;
  /** The group of an Ingress that shares its balancer. The owner `IngressGroup/NAME` stands for all its members. */
  readonly group?: string;
  /** The address that a Service asks for in `spec.loadBalancerIP`. */
  readonly requestedAddress?: string;
  /** Set on claims, volumes, snapshots and their contents. */
  readonly storage?: {
    /** The CSI driver or provisioner. Absent while a claim is unbound. */
    readonly driver?: string;
    readonly reclaim?: ReclaimPolicy;
    /** Someone made the volume and then told the cluster of it. */
    readonly imported?: boolean;
    /** On a volume or a snapshot's content: the namespace of the claim or snapshot that it says it is still bound to. */
    readonly boundIn?: string | undefined;
    /** The availability zone that the volume is bound to. */
    readonly zone?: string;
    /** What the CSI driver recorded on the volume, in `volumeAttributes`. */
    readonly attributes?: Readonly<Record<string, string>>;
  };
  /**
   * What a teardown does with it. `delete`: deletes it. `last`: deletes it once all else has gone (NodePools).
   * `follow`: its controller removes it after its parent (PersistentVolumes, NodeClaims). Absent: leaves it alone
   * (Nodes, Services that ask for no balancer).
   */
  readonly drain?: 'delete' | 'last' | 'follow';
  /** The UID of the object whose deletion takes this one along: a Gateway, a claim, a NodePool. They share one fate. */
  readonly parent?: string;
  /** It is drained only because `--also-drain` names it. unmoor cannot see its resources, so it waits for its controller. */
  readonly leftToController?: boolean;
  /** The IDs that such an object's status gives for its cloud resource. */
  readonly standsFor?: readonly string[];
  /** It no longer asks for a cloud resource, so it holds none: a Service that was changed to ClusterIP. */
  readonly idle?: boolean;
  /** The objects that it refers to and cannot work without, such as a pool's node class. They stay if it does. */
  readonly uses?: readonly ObjectName[];
  /** What would be deleted with it, at any depth: what it owns, the pods that hold it, and what those own. */
  readonly dependents?: readonly Dependent[];
}

/** An object that would be deleted along with another. */
export interface Dependent extends ObjectName {
  readonly uid: string;
  /** Where `unmoor/keep` is set, if it is. */
  readonly keptBy?: string;
  /** Why a teardown may never delete it: "may stand for a cloud resource that unmoor does not handle". */
  readonly mustStay?: string;
  /** The pod with which it would go, if the other object holds that pod and does not own it. It may be that pod. */
  readonly pod?: ObjectName;
  /** It is a generic ephemeral volume of a pod on this node. Its data alone does not keep the node. */
  readonly ephemeral?: boolean;
}

/** What a cluster holds at one moment. */
export interface Inventory {
  /** The API server's URL, without a trailing slash, in lower case. */
  readonly endpoint?: string;
  /** Which cluster an earlier teardown took this one to be, if its freeze is still in place. */
  readonly frozenFor?: string;
  /** The IDs by which controllers know the cluster, such as the UID of `kube-system`. Only if they were asked for. */
  readonly clusterIds?: readonly string[];
  readonly objects: readonly KubeObject[];
  /** The kinds that were listed in full. One that the cluster does not serve counts as listed, and empty. */
  readonly listedKinds: readonly string[];
  /** The namespaces that the API server shows. Absent if they could not be listed. */
  readonly namespaces?: readonly string[];
  /** One message for each listing that failed. */
  readonly failures?: readonly string[];
  /** Those of the failures that are denials, and so will not pass. */
  readonly denials?: readonly string[];
  /** Objects that may stand for cloud resources which unmoor does not handle (ACK, Crossplane). Reported as kept. */
  readonly bystanders?: readonly (ObjectName & { readonly reason: string; readonly keptBy?: string })[];
  /** The kinds of such objects that could not be listed. */
  readonly unlistedOperators?: readonly string[];
}

/** `Kind/namespace/name`, or `Kind/name` for a cluster-scoped object. */
export function objectId({ kind, namespace, name }: ObjectName): string {
  return namespace === '' ? `${kind}/${name}` : `${kind}/${namespace}/${name}`;
}

/** The finalizers of Kubernetes' storage controllers, which are the same for every CSI driver. */
export const STORAGE_FINALIZERS: readonly string[] = [
  'external-provisioner.volume.kubernetes.io/finalizer',
  'kubernetes.io/pv-controller',
  'provisioner.storage.kubernetes.io/cloning-protection',
  'provisioner.storage.kubernetes.io/volumesnapshot-as-source-protection',
  'snapshot.storage.kubernetes.io/pvc-as-source-protection',
  'snapshot.storage.kubernetes.io/volumesnapshot-as-source-protection',
  'snapshot.storage.kubernetes.io/volumesnapshot-bound-protection',
  'snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection',
];
