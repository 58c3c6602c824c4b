apiVersion: apps/v1
kind: Deployment
metadata:
  name: "{{name}}"
  labels: {{labels}}
spec:
  replicas: {{replicas}}
  selector:
    matchLabels: {{labels}}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {{labels}}
      # A change to these has the pods replaced.
      annotations:
        envstudio/image-id: {{imageId}}
        envstudio/secret-version: {{secretVersion}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{podSeconds}}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{labels}}
      containers:
        - name: environment
          image: {{image}}
          imagePullPolicy: {{pullPolicy}}
          ports:
            - {containerPort: {{servedPort}}, name: http}
          env:
{{#variables}}
            - name: {{key}}
              value: {{value}}
{{/variables}}
{{#secrets}}
            - name: {{key}}
              valueFrom:
                secretKeyRef: {key: {{key}}, name: "{{name}}"}
{{/secrets}}
          resources:
            requests: {cpu: "{{cpus}}", memory: {{mebibytes}}Mi}
            limits: {cpu: "{{cpus}}", memory: {{mebibytes}}Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: {{readyPath}}, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
          # Patient, because a restart ends every session of the pod.
          livenessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 15
          lifecycle:
            # The Service stops sending new sessions here before the server is told to stop.
            preStop:
              exec: {command: [sleep, "{{sleepSeconds}}"]}
---
apiVersion: v1
kind: Service
metadata:
  name: "{{name}}"
  labels: {{labels}}
spec:
  selector: {{labels}}
  ports:
    - {name: http, port: {{port}}, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: "{{name}}"
  labels: {{labels}}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: "{{name}}"}
  minReplicas: {{replicas}}
  maxReplicas: {{mostReplicas}}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # Slowly, because a pod that goes takes its sessions along.
    scaleDown:
      stabilizationWindowSeconds: 1800
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: "{{name}}"
  labels: {{labels}}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{labels}}
