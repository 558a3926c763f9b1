{{/*
Fails with every missing or conflicting setting at once. values.schema.json checks names, types and forms;
these are the checks whose message must say what to do, or must not repeat the value.
*/}}
{{- define "berth.check" -}}
{{- $v := .Values -}}
{{- $problems := list -}}
{{- $hasPassword := "://[^/]*:[^/]*@" -}}

{{- if not $v.image.repository -}}
{{- $problems = append $problems "Set image.repository to where you pushed Berth's image." -}}
{{- end -}}
{{- if not $v.key.secret -}}
{{- $problems = append $problems "Set key.secret to the name of a Secret that holds the key." -}}
{{- end -}}

{{- if not (regexMatch "^postgres(ql)?://." $v.database.url) -}}
{{- $problems = append $problems "Set database.url, as in postgres://berth@db.example/berth." -}}
{{- else if regexMatch "://[^@]*:[^@]*@|[?&]password=" $v.database.url -}}
{{- $problems = append $problems "Take the password out of database.url, and name a Secret in database.password.secret." -}}
{{- end -}}
{{- if and $v.database.ca.secret $v.database.ca.configMap -}}
{{- $problems = append $problems "Set only one of database.ca.secret and database.ca.configMap." -}}
{{- end -}}
{{- if and (or $v.database.ca.secret $v.database.ca.configMap) (regexMatch "[?&](sslrootcert=|sslmode=disable)" $v.database.url) -}}
{{- $problems = append $problems "With database.ca, take sslrootcert and sslmode=disable out of database.url." -}}
{{- end -}}

{{- if not (regexMatch "^s3://[^/@]+(/|$)" $v.blobs.url) -}}
{{- $problems = append $problems "Set blobs.url, as in s3://bucket/prefix." -}}
{{- end -}}
{{- if and $v.blobs.endpoint (not (regexMatch "^https?://[^@]+$" $v.blobs.endpoint)) -}}
{{- $problems = append $problems "Write blobs.endpoint as in https://s3.example:9000, with no credentials." -}}
{{- end -}}
{{- if eq (not $v.blobs.credentials.secret) (not $v.blobs.webIdentity) -}}
{{- $problems = append $problems "Set one of blobs.credentials.secret and blobs.webIdentity." -}}
{{- end -}}

{{- $config := fromToml $v.config -}}
{{- if $config.Error -}}
{{- $problems = append $problems (printf "config is not TOML: %s" $config.Error) -}}
{{- end -}}
{{- if hasKey $config "cluster" -}}
{{- $problems = append $problems "Take [cluster] out of config. The chart writes it from database and blobs." -}}
{{- end -}}
{{- if regexMatch $hasPassword (dig "egress" "upstream" "" $config) -}}
{{- $problems = append $problems "Take the proxy's password out of config. Give BERTH_UPSTREAM from a Secret in extraEnv." -}}
{{- end -}}
{{- range $name, $text := $v.siteTools -}}
{{- with (fromToml $text).Error -}}
{{- $problems = append $problems (printf "siteTools.%s is not TOML: %s" $name .) -}}
{{- end -}}
{{- end -}}

{{- $secretNames := list "PGPASSWORD" "AWS_SECRET_ACCESS_KEY" "AWS_SESSION_TOKEN" "MCP_HTTP_TOKEN" -}}
{{- range $v.extraEnv -}}
{{- if and .value (or (has .name $secretNames) (regexMatch $hasPassword .value)) -}}
{{- $problems = append $problems (printf "Give %s in extraEnv from a Secret, with valueFrom." .name) -}}
{{- end -}}
{{- end -}}

{{- range $name := list "mcp" "links" -}}
{{- $ingress := (get $v $name).ingress -}}
{{- if and $ingress.enabled (not $ingress.host) -}}
{{- $problems = append $problems (printf "Set %s.ingress.host." $name) -}}
{{- end -}}
{{- end -}}
{{- if and $v.links.ingress.enabled $v.links.baseUrl (ne (urlParse $v.links.baseUrl).hostname $v.links.ingress.host) -}}
{{- $problems = append $problems "links.baseUrl must have the host of links.ingress.host, the only name that the port then answers to." -}}
{{- end -}}

{{- if $v.autoscaling.enabled -}}
{{- $room := dig "reaper" "max_awake" 20 $config | int -}}
{{- if ge (int $v.autoscaling.awakeSessionsPerPod) $room -}}
{{- $problems = append $problems (printf "Set autoscaling.awakeSessionsPerPod below max_awake, which is %d. No pod takes more, so none would be added." $room) -}}
{{- end -}}
{{- if gt (int $v.autoscaling.minReplicas) (int $v.autoscaling.maxReplicas) -}}
{{- $problems = append $problems "autoscaling.minReplicas is above autoscaling.maxReplicas." -}}
{{- end -}}
{{- end -}}

{{- $policy := $v.networkPolicy -}}
{{- if $policy.enabled -}}
{{- if not (or $policy.database.to $policy.database.public) -}}
{{- $problems = append $problems "Name the database's peers in networkPolicy.database.to, or set networkPolicy.database.public." -}}
{{- end -}}
{{- if and $v.blobs.endpoint (not (or $policy.blobs.to $policy.blobs.public)) -}}
{{- $problems = append $problems "Name the peers of blobs.endpoint in networkPolicy.blobs.to, or set networkPolicy.blobs.public." -}}
{{- end -}}
{{- if and (or $v.mcp.ingress.enabled $v.links.ingress.enabled) (not $policy.ingressFrom) -}}
{{- $problems = append $problems "Name the ingress controller's pods in networkPolicy.ingressFrom." -}}
{{- end -}}
{{- if and (or $v.autoscaling.enabled $v.podMonitor.enabled) (not $policy.consoleFrom) -}}
{{- $problems = append $problems "Name Prometheus's pods in networkPolicy.consoleFrom, so that it can read the metrics." -}}
{{- end -}}
{{- end -}}

{{- if $problems -}}
{{- fail (printf "\nBerth's values need changes (see docs/kubernetes.md):\n- %s" (join "\n- " $problems)) -}}
{{- end -}}
{{- end -}}
