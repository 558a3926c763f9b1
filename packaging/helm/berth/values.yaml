# See docs/kubernetes.md. No value here holds a secret: each names a Secret in the release's namespace.

image:
  # Required. Where you pushed the image of `scripts/package --format image`.
  repository: ""
  # By default, the chart's appVersion. A digest ("sha256:…") beats the tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Not used with autoscaling.
replicas: 3

# The key that seals sessions, and by which the pods know each other: 64 hexadecimal digits.
key:
  # Required.
  secret: ""
  key: key

database:
  # Required. postgres://USER@HOST[:PORT]/NAME, without the password.
  url: ""
  password:
    secret: ""
    key: password
  # The authority that signed the server's certificate, unless it is a public one. Name a Secret or a ConfigMap.
  ca:
    secret: ""
    configMap: ""
    key: ca.crt

blobs:
  # Required. s3://BUCKET[/PREFIX]
  url: ""
  region: us-east-1
  # For a store other than Amazon's, as in https://s3.example:9000.
  endpoint: ""
  # Required, unless webIdentity is true.
  credentials:
    secret: ""
    accessKeyIdKey: AWS_ACCESS_KEY_ID
    secretAccessKeyKey: AWS_SECRET_ACCESS_KEY
  # Take the role that the service account's annotations, or extraEnv, name.
  webIdentity: false

# The text of berth.toml, without [cluster]. Running pods take up a change. Try --set-file config=berth.toml.
config: ""
# The text of each site tool, by its name. Running pods take up a change.
siteTools: {}

# The port for agents: MCP, WebDriver and /v1.
mcp:
  # More names by which the port is reached. Those of the Service and the Ingress are there already.
  allowedHosts: []
  # The addresses or ranges whose forwarded headers are believed.
  trustedProxies: []
  # The HTTPS address for web clients. It turns OAuth on.
  publicUrl: ""
  service:
    type: ClusterIP
    annotations: {}
  ingress:
    enabled: false
    host: ""
    className: ""
    # Empty for the controller's default certificate.
    tlsSecret: ""
    annotations: {}

# Takeover links. They share a port with the console and the metrics, which this chart never publishes.
links:
  # What links begin with. By default https://HOST of the Ingress, or else the address of `kubectl port-forward`.
  baseUrl: ""
  # Publishes only the paths that a link's page uses.
  ingress:
    enabled: false
    host: ""
    className: ""
    tlsSecret: ""
    annotations: {}

drain:
  # How long a stopping pod waits for calls, approvals and people.
  timeoutSeconds: 300
  # How long it then goes on forwarding calls, while proxies learn that it is leaving.
  lingerSeconds: 10

rollingUpdate:
  # How many pods are added before any old one drains.
  maxSurge: 1

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# Needs an adapter that serves the metric; see "Autoscaling" in the docs.
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  metric: berth_awake_sessions
  # The average to aim at. It must be below max_awake under [reaper], which is 20 by default.
  awakeSessionsPerPod: 12
  behavior:
    # Each pod that leaves makes its sessions load their pages again.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - type: Pods
          value: 1
          periodSeconds: 300

# For the Prometheus Operator.
podMonitor:
  enabled: false
  interval: 30s
  labels: {}

# Each list of peers is written as the `from` or `to` of a NetworkPolicy.
networkPolicy:
  enabled: true
  # Who reaches the agents' port. By default, the pods of this namespace.
  mcpFrom:
    - podSelector: {}
  # Who reaches the console's port, Prometheus for one. `kubectl port-forward` needs no entry.
  consoleFrom: []
  # The ingress controller's pods. Required with an Ingress.
  ingressFrom: []
  dnsTo:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: kube-system
      podSelector:
        matchLabels:
          k8s-app: kube-dns
  # Name its peers, or say that its address is a public one. The port is by default that of database.url.
  database:
    to: []
    public: false
    port: 0
  # The same for blobs.endpoint, if that is set.
  blobs:
    to: []
    public: false
    port: 0
  # Public ranges to close as well, such as those of the cluster's own nodes and pods.
  closedRanges: []
  # Whole egress rules, such as for the sites in allow_private.
  extraEgress: []

# Chrome's sandbox needs packaging/image/seccomp.json on each node, at this path in the kubelet's seccomp folder.
seccompProfile:
  type: Localhost
  localhostProfile: berth/seccomp.json

# The family of the pods' first address.
ipFamily: IPv4

resources:
  requests:
    cpu: "1"
    memory: 4Gi
    ephemeral-storage: 2Gi
  limits:
    # Berth hibernates sessions as it nears this.
    memory: 4Gi

# Limits on the pod's temporary volumes. Shared memory counts towards the memory limit.
scratch:
  state: 10Gi
  tmp: 1Gi
  sharedMemory: 1Gi

serviceAccount:
  create: true
  name: ""
  annotations: {}

extraEnv: []
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
# By default, pods prefer different machines and zones.
topologySpreadConstraints: []
priorityClassName: ""
clusterDomain: cluster.local
