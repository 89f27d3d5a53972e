# Every night, removes this cluster's orphans: the resources whose Service, Ingress or node is gone.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: sweep-orphans
  namespace: unmoor
spec:
  schedule: '17 3 * * *'
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 2700
      template:
        spec:
          serviceAccountName: unmoor
          restartPolicy: Never
          securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
          containers:
            - name: unmoor
              image: registry.example.com/unmoor:0.2.0
              args:
                - sweep
                - --provider=aws
                - --account=123456789012
                - --region=us-east-1
                - --cluster=prod
                - --context=self
                - --kubeconfig=/etc/unmoor/kubeconfig
                - --max-deletions=25
                - --yes
              resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 512Mi } }
              securityContext:
                { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
              volumeMounts:
                - { name: kubeconfig, mountPath: /etc/unmoor, readOnly: true }
          volumes:
            - { name: kubeconfig, configMap: { name: kubeconfig } }
---
# unmoor never uses an ambient cluster, so the pod's own is named as a context. This holds no secret.
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubeconfig
  namespace: unmoor
data:
  kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters:
      - name: self
        cluster:
          server: https://kubernetes.default.svc
          certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
    users:
      - name: self
        user:
          tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
    contexts:
      - name: self
        context: { cluster: self, user: self }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: unmoor-sweep-orphans
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: unmoor-read }
subjects:
  - { kind: ServiceAccount, name: unmoor, namespace: unmoor }
