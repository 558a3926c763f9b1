{{- /* Helm renders templates in reverse order of their names, so this check comes before any use of a bad value. */ -}}
{{- include "berth.check" . -}}
