{{- $providers := .Values.credentialProviders }}
{{- $plugins := .Values.plugins | default dict }}
{{- $gateway := include "fedkit.gateway" . | fromJson }}
{{- $restricted := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) }}
{{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- $env := deepCopy (.Values.env | default dict) }}
{{- if $providers }}
{{- /* The file is read once, so a change must restart the pods. Plugins keep their caches under HOME. */}}
{{- $_ := set $annotations "fedkit.io/providers" (toJson $providers | sha256sum) }}
{{- $env = merge $env (dict "HOME" "/tmp") }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "fedkit.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels:
      {{- include "fedkit.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "fedkit.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $annotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "fedkit.name" . }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      {{- if or $providers $gateway.certificateSecret }}
      volumes:
      {{- end }}
      {{- with $gateway.certificateSecret }}
        - { name: gateway-certificate, secret: { secretName: {{ quote . }} } }
      {{- end }}
      {{- if $providers }}
        - { name: providers, configMap: { name: {{ include "fedkit.name" . }}-providers } }
        - {{ merge (dict "name" "plugins") ($plugins.volume | default (dict "emptyDir" dict)) | toJson }}
        - { name: tmp, emptyDir: {} }
      {{- with $plugins.initContainers }}
      initContainers:
        {{- range . }}
        {{- $mounts := append (.volumeMounts | default list) (dict "name" "plugins" "mountPath" "/plugins") }}
        {{- $security := .securityContext | default (merge (dict "runAsUser" 65532) $restricted) }}
        - {{ merge (dict "volumeMounts" $mounts "securityContext" $security) . | toJson }}
        {{- end }}
      {{- end }}
      {{- end }}
      containers:
        - name: controller
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - controller
            - --kubefed-namespace={{ .Release.Namespace }}
            - --v={{ .Values.logLevel }}
            {{- if $providers }}
            - --clusterprofile-provider-file=/etc/fedkit/providers.json
            {{- end }}
            {{- if $gateway }}
            - --gateway-addr=:{{ $gateway.port }}
            {{- end }}
            {{- if $gateway.certificateSecret }}
            - --gateway-cert-dir=/etc/fedkit-gateway
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- if or $env $gateway }}
          env:
            {{- if $gateway }}
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            {{- end }}
            {{- range $name, $value := $env }}
            - {{ dict "name" $name "value" $value | toJson }}
            {{- end }}
          {{- end }}
          {{- if or $providers $gateway.certificateSecret }}
          volumeMounts:
          {{- end }}
          {{- if $gateway.certificateSecret }}
            - { name: gateway-certificate, mountPath: /etc/fedkit-gateway, readOnly: true }
          {{- end }}
          {{- if $providers }}
            - { name: providers, mountPath: /etc/fedkit, readOnly: true }
            - { name: plugins, mountPath: /plugins, readOnly: true }
            - { name: tmp, mountPath: /tmp }
          {{- end }}
          ports:
            - { name: health, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
            {{- if $gateway }}
            - { name: gateway, containerPort: {{ $gateway.port }} }
            {{- end }}
          livenessProbe:
            httpGet: { path: /healthz, port: health }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: health }
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext: {{ toJson $restricted }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "fedkit.selector" . | nindent 14 }}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
