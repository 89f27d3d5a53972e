# What unmoor reads of a cluster: enough for every plan, for `sweep --context` and for `unmoor external`.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: unmoor-read
rules:
  - apiGroups: ['']
    resources: [namespaces, nodes, persistentvolumeclaims, persistentvolumes, services]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses, ingresses]
    verbs: [list]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways]
    verbs: [list]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshotcontents, volumesnapshots]
    verbs: [list]
  - apiGroups: [elbv2.k8s.aws, eks.amazonaws.com]
    resources: [ingressclassparams, targetgroupbindings]
    verbs: [list]
  - apiGroups: [karpenter.sh, karpenter.k8s.aws, eks.amazonaws.com]
    resources: [ec2nodeclasses, nodeclaims, nodeclasses, nodepools]
    verbs: [list]
  - apiGroups: [networking.gke.io]
    resources: [serviceattachments]
    verbs: [list]

  # Google's controllers name what they make after this ID.
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames: [ingress-uid]
    verbs: [get]

  # The freeze of an earlier teardown says which cluster this is.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies]
    resourceNames: [unmoor-freeze]
    verbs: [get]
  - apiGroups: ['']
    resources: [resourcequotas]
    resourceNames: [unmoor-freeze]
    verbs: [get]

  # To have ACK's or Crossplane's objects reported, add `list` on their API groups.
