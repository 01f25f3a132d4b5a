# Mines on every NVIDIA card of each node that has the label adit=mine. docs/containers.md gives the steps.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: adit
  labels:
    app.kubernetes.io/name: adit
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: adit
  # An update goes on to the next node only when this one has been well for a minute.
  minReadySeconds: 60
  template:
    metadata:
      labels:
        app.kubernetes.io/name: adit
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "4067"
        prometheus.io/path: /metrics
    spec:
      nodeSelector:
        adit: mine
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      # Nodes differ in their number of cards, so the pod asks for none and this runtime shows it all of them.
      runtimeClassName: nvidia
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: adit
          # Put the name of your own image here. This one is in no registry.
          image: registry.example/adit:0.1.0
          args: [mine, -c, /etc/adit/rig.yaml, --api-bind, "0.0.0.0:4067"]
          env:
            # The rig file can give ${NODE_NAME} as the worker's name.
            - name: NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          ports:
            - {name: api, containerPort: 4067}
          # The API opens after the search for cards, which may take minutes on a large rig.
          startupProbe:
            tcpSocket: {port: api}
            periodSeconds: 5
            failureThreshold: 72
          # /healthz fails only when every card has failed. One bad card or a pool's outage restarts nothing.
          readinessProbe:
            httpGet: {path: /healthz, port: api}
            periodSeconds: 10
            timeoutSeconds: 5
          # Adit gets five minutes to heal the cards by itself.
          livenessProbe:
            httpGet: {path: /healthz, port: api}
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 10
          # There are no limits: one on the processor delays shares, and the memory needed grows with the cards.
          resources:
            requests: {cpu: 250m, memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: rig-file, mountPath: /etc/adit, readOnly: true}
            - {name: home, mountPath: /var/lib/adit}
            - {name: tmp, mountPath: /tmp}
      volumes:
        # A rig file holds passwords and the URLs of notifications.
        - name: rig-file
          secret: {secretName: adit, defaultMode: 0440}
        - name: home
          emptyDir: {}
        - name: tmp
          emptyDir: {}
