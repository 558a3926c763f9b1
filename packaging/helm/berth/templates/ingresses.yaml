{{- $name := include "berth.name" . }}
{{- if .Values.mcp.ingress.enabled }}
---
{{ include "berth.ingress" (dict "root" . "name" $name "settings" .Values.mcp.ingress "service" $name "port" "mcp" "paths" (dict "/" "Prefix")) }}
{{- end }}
{{- if .Values.links.ingress.enabled }}
{{- /* A link's page answers approvals through three of the console's calls. Signing in to the console is not among them. */}}
{{- $paths := dict "/takeover" "Prefix" "/assets" "Prefix"
  "/console/overview" "Exact" "/console/decide" "Exact" "/console/approval-picture" "Exact" }}
---
{{ include "berth.ingress" (dict "root" . "name" (printf "%s-links" $name) "settings" .Values.links.ingress
  "service" (printf "%s-console" $name) "port" "console" "paths" $paths) }}
{{- end }}
