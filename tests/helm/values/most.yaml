# Every optional part, on top of least.yaml.
image:
  tag: next
  pullSecrets: [registry]
database:
  url: postgres://berth@db.example:6432/berth?sslmode=require
  ca:
    configMap: database-ca
blobs:
  endpoint: http://s3.storage.svc:8333
  credentials:
    secret: ""
  webIdentity: true
config: |
  [reaper]
  max_awake = 30
siteTools:
  track_parcel: |
    description = "Says where a parcel is."
mcp:
  allowedHosts: [berth.internal]
  trustedProxies: [10.0.0.0/16, "fd00::/8"]
  publicUrl: https://agents.example
  service:
    type: LoadBalancer
  ingress: {enabled: true, host: agents.example, className: edge, tlsSecret: agents-tls}
links:
  ingress: {enabled: true, host: links.example, annotations: {example.org/timeout: "3600"}}
drain:
  timeoutSeconds: 600
rollingUpdate:
  maxSurge: 50%
autoscaling:
  enabled: true
  minReplicas: 4
  awakeSessionsPerPod: 24
podMonitor:
  enabled: true
  labels: {release: prometheus}
networkPolicy:
  mcpFrom: []
  consoleFrom:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
  ingressFrom:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: edge}}
  blobs:
    to:
      - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: storage}}
  closedRanges: [203.0.113.0/24, "2001:db8::/32"]
  extraEgress:
    - to: [{ipBlock: {cidr: 10.9.0.0/16}}]
ipFamily: IPv6
serviceAccount:
  annotations: {example.org/role: berth}
extraEnv:
  - {name: RUST_LOG, value: debug}
  - {name: BERTH_UPSTREAM, valueFrom: {secretKeyRef: {name: proxy, key: url}}}
extraVolumes:
  - {name: more, configMap: {name: more}}
extraVolumeMounts:
  - {name: more, mountPath: /more}
podAnnotations: {example.org/note: "yes"}
podLabels: {team: agents}
nodeSelector: {kubernetes.io/os: linux}
tolerations:
  - {key: browsers, operator: Exists}
