{{- define "fedkit.selector" -}}
app.kubernetes.io/name: fedkit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "fedkit.labels" -}}
{{ include "fedkit.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "fedkit.name" -}}
{{ contains "fedkit" .Release.Name | ternary .Release.Name (printf "%s-fedkit" .Release.Name) }}
{{- end }}

{{- define "fedkit.metadata" -}}
name: {{ include "fedkit.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "fedkit.labels" . | nindent 2 }}
{{- end }}

{{- define "fedkit.metricsService" -}}
{{ include "fedkit.name" . | trunc 55 | trimSuffix "-" }}-metrics
{{- end }}

{{- define "fedkit.gatewayService" -}}
{{ include "fedkit.name" . | trunc 55 | trimSuffix "-" }}-gateway
{{- end }}

{{- /* The gateway's values as JSON, or none if it is off. "helm upgrade --reuse-values" can leave out any default. */}}
{{- define "fedkit.gateway" -}}
{{- $given := deepCopy (.Values.gateway | default dict) }}
{{- $defaults := dict "port" 8443 "service" (dict "type" "ClusterIP" "port" 443) }}
{{- $given.enabled | default false | ternary (merge $given $defaults) dict | toJson }}
{{- end }}
