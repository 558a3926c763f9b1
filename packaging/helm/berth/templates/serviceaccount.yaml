{{- if .Values.serviceAccount.create -}}
# Berth never calls the Kubernetes API. The account has no role, and is there for web identity.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "berth.serviceAccount" . | quote }}
  labels: {{- include "berth.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}
