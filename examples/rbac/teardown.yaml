# What `unmoor teardown` and `unmoor thaw` need besides unmoor-read. It gives no access to Secrets, but whoever can
# patch admission policies and webhooks can gain more: grant it as you would grant cluster-admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: unmoor-teardown
rules:
  # Set the freeze, and lift it. Quotas stand in for policies before Kubernetes 1.30.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [create, delete, get, list, patch]
  - apiGroups: ['']
    resources: [resourcequotas]
    verbs: [list]
  - apiGroups: ['']
    resources: [resourcequotas]
    resourceNames: [unmoor-freeze]
    verbs: [create, delete, patch]

  # Confirm that it bites, by a dry run in the namespace default.
  - apiGroups: ['']
    resources: [persistentvolumeclaims, services]
    verbs: [create]

  # Pause and resume GitOps.
  - apiGroups: [argoproj.io, helm.toolkit.fluxcd.io, kustomize.toolkit.fluxcd.io]
    resources: [applications, helmreleases, kustomizations]
    verbs: [get, list, patch]

  # Save an object, delete it, and strip its finalizer once its cloud resource is gone.
  - apiGroups: ['']
    resources: [persistentvolumeclaims, persistentvolumes, services]
    verbs: [delete, get, patch]
  - apiGroups: [networking.k8s.io, gateway.networking.k8s.io]
    resources: [gateways, ingresses]
    verbs: [delete, get, patch]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshotcontents, volumesnapshots]
    verbs: [delete, get, patch]
  - apiGroups: [elbv2.k8s.aws, eks.amazonaws.com]
    resources: [targetgroupbindings]
    verbs: [delete, get, patch]
  - apiGroups: [networking.gke.io]
    resources: [serviceattachments]
    verbs: [delete, get, patch]
  - apiGroups: [karpenter.sh, karpenter.k8s.aws, eks.amazonaws.com]
    resources: [ec2nodeclasses, nodeclaims, nodeclasses, nodepools]
    verbs: [delete, get, patch]

  # Remove the pods that hold a claim.
  - apiGroups: ['']
    resources: [pods]
    verbs: [delete, get, list]

  # Get past a webhook that does not answer.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get, list, patch]

  # Say why an object hangs.
  - apiGroups: ['']
    resources: [events]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
