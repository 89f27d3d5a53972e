# One Job for each account or project: each has its own login, log and exit code. Copy one for each that you have.
# These remove what the dead clusters called ci-* left. A cluster that is alive, or may be, is untouched.
apiVersion: batch/v1
kind: Job
metadata:
  name: prune-aws-ci
  namespace: unmoor
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 604800
  # Trying again cannot cure bad usage or a refusal.
  podFailurePolicy:
    rules:
      - { action: FailJob, onExitCodes: { operator: In, values: [2, 3] } }
  template:
    spec:
      serviceAccountName: unmoor
      restartPolicy: Never
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: unmoor
          image: registry.example.com/unmoor:0.2.0
          args:
            - prune
            - --role-arn=arn:aws:iam::123456789012:role/unmoor-sweep
            - --account=123456789012
            - --region=us-east-1
            - --match=ci-*
            - --older-than=6h
            - --max-deletions=500
            - --yes
          resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 512Mi } }
          securityContext:
            { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: prune-openstack-ci
  namespace: unmoor
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 604800
  podFailurePolicy:
    rules:
      - { action: FailJob, onExitCodes: { operator: In, values: [2, 3] } }
  template:
    spec:
      automountServiceAccountToken: false
      restartPolicy: Never
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: unmoor
          image: registry.example.com/unmoor:0.2.0
          args:
            - prune
            - --os-cloud=ci
            - --account=0123456789abcdef0123456789abcdef
            - --match=ci-*
            - --older-than=6h
            - --max-deletions=500
            - --yes
          resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 512Mi } }
          securityContext:
            { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: clouds, mountPath: /etc/openstack, readOnly: true }
      volumes:
        # kubectl create secret generic clouds-ci -n unmoor --from-file=clouds.yaml
        - { name: clouds, secret: { secretName: clouds-ci } }
