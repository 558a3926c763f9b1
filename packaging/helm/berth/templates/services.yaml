apiVersion: v1
kind: Service
metadata:
  name: {{ include "berth.name" . }}
  labels: {{- include "berth.labels" . | nindent 4 }}
  {{- with .Values.mcp.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.mcp.service.type }}
  selector: {{- include "berth.selector" . | nindent 4 }}
  ports:
    - {name: mcp, port: 9224, targetPort: mcp}
---
# The console has a Service of its own, so that publishing the agents' port never publishes it.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "berth.name" . }}-console
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  type: ClusterIP
  selector: {{- include "berth.selector" . | nindent 4 }}
  ports:
    - {name: console, port: 9223, targetPort: console}
