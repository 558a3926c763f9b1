{{- $name := include "berth.name" . -}}
{{- $ca := .Values.database.ca -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- else }}
  {{- /* If the field were dropped when autoscaling is turned on, all pods but one would stop. */}}
  {{- with lookup "apps/v1" "Deployment" .Release.Namespace $name }}
  replicas: {{ .spec.replicas }}
  {{- end }}
  {{- end }}
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    # A new pod is ready before an old one drains, so that its sessions have room to go to.
    rollingUpdate:
      maxSurge: {{ .Values.rollingUpdate.maxSurge }}
      maxUnavailable: 0
  template:
    metadata:
      labels: {{- merge (include "berth.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "berth.serviceAccount" . | quote }}
      automountServiceAccountToken: false
      # A Service named berth would set variables that begin like Berth's own.
      enableServiceLinks: false
      # The last 45 s are for the checkpoints of the sessions that did not move.
      terminationGracePeriodSeconds: {{ add .Values.drain.timeoutSeconds .Values.drain.lingerSeconds 45 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: berth
          image: {{ include "berth.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          ports:
            - {name: console, containerPort: 9223}
            - {name: mcp, containerPort: 9224}
            - {name: cluster, containerPort: 9225}
          env: {{- include "berth.env" . | trim | nindent 12 }}
          # The agents' port opens last.
          startupProbe:
            tcpSocket: {port: mcp}
            periodSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /readyz, port: console}
            periodSeconds: 2
            timeoutSeconds: 6
            failureThreshold: 2
          # Berth restarts its own daemons, so this waits a minute. It passes while the database is away.
          livenessProbe:
            httpGet: {path: /healthz, port: console}
            periodSeconds: 10
            timeoutSeconds: 6
            failureThreshold: 6
            terminationGracePeriodSeconds: 45
          lifecycle:
            preStop:
              exec:
                command:
                  - sh
                  - -c
                  - berth cluster drain --timeout {{ int .Values.drain.timeoutSeconds }}s; status=$?; sleep {{ int .Values.drain.lingerSeconds }}; exit $status
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: {{ .Values.seccompProfile.type }}
              {{- if eq .Values.seccompProfile.type "Localhost" }}
              localhostProfile: {{ quote .Values.seccompProfile.localhostProfile }}
              {{- end }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: state, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
            - {name: key, mountPath: /key, readOnly: true}
            # These are whole folders, since the kubelet does not update a file that is mounted by itself.
            - {name: config, mountPath: /config, readOnly: true}
            - {name: site-tools, mountPath: /config/tools, readOnly: true}
            {{- if or $ca.secret $ca.configMap }}
            - {name: database-ca, mountPath: /database-ca, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: state
          emptyDir: {sizeLimit: {{ quote .Values.scratch.state }}}
        - name: tmp
          emptyDir: {sizeLimit: {{ quote .Values.scratch.tmp }}}
        - name: shared-memory
          emptyDir: {medium: Memory, sizeLimit: {{ quote .Values.scratch.sharedMemory }}}
        - name: key
          secret:
            secretName: {{ quote .Values.key.secret }}
            # This is 0440: the file belongs to root and to fsGroup.
            defaultMode: 288
            items: [{key: {{ quote .Values.key.key }}, path: key}]
        - name: config
          configMap: {name: {{ $name }}}
        - name: site-tools
          configMap: {name: {{ $name }}-tools}
        {{- if or $ca.secret $ca.configMap }}
        - name: database-ca
          {{- if $ca.secret }}
          secret:
            secretName: {{ quote $ca.secret }}
          {{- else }}
          configMap:
            name: {{ quote $ca.configMap }}
          {{- end }}
            items: [{key: {{ quote $ca.key }}, path: ca.crt}]
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "berth.selector" $ | nindent 14 }}
        {{- end }}
        {{- end }}
      {{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $key }}
      {{ $key }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
