{{/* The container's environment. */}}
{{- define "berth.env" -}}
{{- $address := include "berth.anyAddress" . -}}
{{- $plain := dict
  "BERTH_CONFIG" "/config/berth.toml"
  "BERTH_KEY_FILE" "/key/key"
  "BERTH_CLUSTER_DATABASE" (include "berth.databaseUrl" .)
  "BERTH_CLUSTER_BLOBS" .Values.blobs.url
  "AWS_REGION" .Values.blobs.region
  "AWS_ENDPOINT" .Values.blobs.endpoint
  "AWS_ALLOW_HTTP" (ternary "true" "" (hasPrefix "http://" .Values.blobs.endpoint))
  "TAKEOVER_BIND" (printf "%s:9223" $address)
  "TAKEOVER_BASE_URL" (include "berth.linksUrl" .)
  "MCP_HTTP_BIND" (printf "%s:9224" $address)
  "MCP_HTTP_ALLOWED_HOSTS" (include "berth.allowedHosts" .)
  "MCP_HTTP_TRUSTED_PROXIES" (join "," .Values.mcp.trustedProxies)
  "BERTH_PUBLIC_URL" .Values.mcp.publicUrl
-}}
{{- range $name, $value := $plain }}
{{- if $value }}
- name: {{ $name }}
  value: {{ quote $value }}
{{- end }}
{{- end }}
- name: BERTH_CLUSTER_ADVERTISE
  valueFrom:
    fieldRef: {fieldPath: status.podIP}
{{- $password := .Values.database.password }}
{{- if $password.secret }}
- name: PGPASSWORD
  valueFrom:
    secretKeyRef: {name: {{ quote $password.secret }}, key: {{ quote $password.key }}}
{{- end }}
{{- $s3 := .Values.blobs.credentials }}
{{- if $s3.secret }}
- name: AWS_ACCESS_KEY_ID
  valueFrom:
    secretKeyRef: {name: {{ quote $s3.secret }}, key: {{ quote $s3.accessKeyIdKey }}}
- name: AWS_SECRET_ACCESS_KEY
  valueFrom:
    secretKeyRef: {name: {{ quote $s3.secret }}, key: {{ quote $s3.secretAccessKeyKey }}}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end -}}
