{{/* The name of the release's objects, with room for a suffix such as "-console". */}}
{{- define "berth.name" -}}
{{- ternary .Release.Name (printf "%s-berth" .Release.Name) (contains "berth" .Release.Name) | replace "." "-" | trunc 55 | trimAll "-" -}}
{{- end -}}

{{- define "berth.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "berth.labels" -}}
{{ include "berth.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "berth-%s" .Chart.Version | replace "+" "_" }}
{{- end -}}

{{- define "berth.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (ternary (include "berth.name" .) "default" .Values.serviceAccount.create) -}}
{{- end -}}

{{- define "berth.image" -}}
{{- $image := .Values.image -}}
{{- if $image.digest -}}
{{ $image.repository }}@{{ $image.digest }}
{{- else -}}
{{ $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end -}}

{{/* The address on which a pod's ports listen. */}}
{{- define "berth.anyAddress" -}}
{{- ternary "[::]" "0.0.0.0" (eq .Values.ipFamily "IPv6") -}}
{{- end -}}

{{/* The database's address, with the path at which its certificate authority is mounted. */}}
{{- define "berth.databaseUrl" -}}
{{- $database := .Values.database -}}
{{- $database.url -}}
{{- if or $database.ca.secret $database.ca.configMap -}}
{{ ternary "&" "?" (contains "?" $database.url) }}sslrootcert=/database-ca/ca.crt
{{- end -}}
{{- end -}}

{{/* The port that a URL names, or nothing. */}}
{{- define "berth.portOf" -}}
{{- regexFind ":[0-9]+$" (urlParse .).host | trimPrefix ":" -}}
{{- end -}}

{{/* The Host headers that the agents' port accepts beside IP addresses, separated by commas. */}}
{{- define "berth.allowedHosts" -}}
{{- $name := include "berth.name" . -}}
{{- $inNamespace := printf "%s.%s" $name .Release.Namespace -}}
{{- $hosts := list $name $inNamespace (printf "%s.svc" $inNamespace) (printf "%s.svc.%s" $inNamespace .Values.clusterDomain) -}}
{{- if .Values.mcp.ingress.enabled -}}
{{- $hosts = append $hosts .Values.mcp.ingress.host -}}
{{- end -}}
{{- concat $hosts .Values.mcp.allowedHosts | uniq | join "," -}}
{{- end -}}

{{/* What takeover links begin with. */}}
{{- define "berth.linksUrl" -}}
{{- $links := .Values.links -}}
{{- $links.baseUrl | default (ternary (printf "https://%s" $links.ingress.host) "http://127.0.0.1:9223" $links.ingress.enabled) -}}
{{- end -}}

{{/* An Ingress. It takes `root`, `name`, the `settings` under an `ingress` key, the `service` and its `port`, and the type of each of its `paths`. */}}
{{- define "berth.ingress" -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .name }}
  labels: {{- include "berth.labels" .root | nindent 4 }}
  {{- with .settings.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .settings.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .settings.host }}]
      {{- with .settings.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .settings.host }}
      http:
        paths:
          {{- range $path, $type := .paths }}
          - path: {{ $path }}
            pathType: {{ $type }}
            backend:
              service:
                name: {{ $.service }}
                port:
                  name: {{ $.port }}
          {{- end }}
{{- end -}}
