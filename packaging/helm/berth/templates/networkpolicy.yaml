{{- $policy := .Values.networkPolicy -}}
{{- if $policy.enabled -}}
{{- $mcpFrom := concat $policy.mcpFrom (ternary $policy.ingressFrom list .Values.mcp.ingress.enabled) -}}
{{- $consoleFrom := concat $policy.consoleFrom (ternary $policy.ingressFrom list .Values.links.ingress.enabled) -}}
{{- /* Clouds' metadata services are in 169.254.0.0/16, 100.64.0.0/10 and 192.0.0.0/24, and Azure's agent is 168.63.129.16. */ -}}
{{- $closed4 := list "0.0.0.0/8" "10.0.0.0/8" "100.64.0.0/10" "127.0.0.0/8" "168.63.129.16/32" "169.254.0.0/16"
  "172.16.0.0/12" "192.0.0.0/24" "192.168.0.0/16" "198.18.0.0/15" "224.0.0.0/3" -}}
{{- /* Teredo and 6to4 addresses carry an IPv4 one. Private and link-local ranges are outside 2000::/3. */ -}}
{{- $closed6 := list "2001::/32" "2002::/16" -}}
{{- range $policy.closedRanges -}}
{{- if contains ":" . }}{{ $closed6 = append $closed6 . }}{{ else }}{{ $closed4 = append $closed4 . }}{{ end -}}
{{- end -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "berth.name" . }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  # A rule with no peers would allow everyone, so such a rule is left out.
  ingress:
    - ports: [{protocol: TCP, port: 9225}]
      from:
        - podSelector:
            matchLabels: {{- include "berth.selector" . | nindent 14 }}
    {{- with $mcpFrom }}
    - ports: [{protocol: TCP, port: 9224}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- with $consoleFrom }}
    - ports: [{protocol: TCP, port: 9223}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
  egress:
    - ports: [{protocol: TCP, port: 9225}]
      to:
        - podSelector:
            matchLabels: {{- include "berth.selector" . | nindent 14 }}
    {{- with $policy.dnsTo }}
    - ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
      to: {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- with $policy.database.to }}
    - ports: [{protocol: TCP, port: {{ $policy.database.port | default (include "berth.portOf" $.Values.database.url) | default 5432 }}}]
      to: {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- with $policy.blobs.to }}
    {{- $endpoint := $.Values.blobs.endpoint }}
    - ports: [{protocol: TCP, port: {{ $policy.blobs.port | default (include "berth.portOf" $endpoint) | default (ternary 80 443 (hasPrefix "http://" $endpoint)) }}}]
      to: {{- toYaml . | nindent 8 }}
    {{- end }}
    # The public web, on any port.
    - ports: [{protocol: TCP}]
      to:
        - ipBlock: {cidr: 0.0.0.0/0, except: {{ toJson $closed4 }}}
        - ipBlock: {cidr: "2000::/3", except: {{ toJson $closed6 }}}
    {{- with $policy.extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
