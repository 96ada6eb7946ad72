{{- with (include "fedkit.gateway" . | fromJson).service }}
{{- if and .nodePort (eq .type "ClusterIP") }}
{{- fail "gateway.service.nodePort needs gateway.service.type NodePort or LoadBalancer." }}
{{- end }}
{{- if and (or .loadBalancerSourceRanges .loadBalancerClass) (ne .type "LoadBalancer") }}
{{- fail "gateway.service.loadBalancerSourceRanges and loadBalancerClass need gateway.service.type LoadBalancer." }}
{{- end }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "fedkit.gatewayService" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "fedkit.labels" $ | nindent 4 }}
  {{- with .annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .type }}
  {{- with .loadBalancerClass }}
  loadBalancerClass: {{ quote . }}
  {{- end }}
  {{- with .loadBalancerSourceRanges }}
  loadBalancerSourceRanges: {{ toJson . }}
  {{- end }}
  # Every replica, since a standby passes its connections on to the leader.
  selector:
    {{- include "fedkit.selector" $ | nindent 4 }}
  ports:
    - name: gateway
      port: {{ .port }}
      targetPort: gateway
      {{- with .nodePort }}
      nodePort: {{ . }}
      {{- end }}
{{- end }}
