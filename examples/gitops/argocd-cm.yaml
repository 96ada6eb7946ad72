# Argo CD's health checks for fedkit's kinds. Merge them into your own argocd-cm. See docs/argo-cd.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  labels:
    app.kubernetes.io/part-of: argocd
data:
  # Only this key accepts a wildcard, which covers the types that you enable later too.
  resource.customizations: |
    types.kubefed.io/*:
      health.lua: &health |
        local status = obj.status or {}
        if status.observedGeneration ~= obj.metadata.generation then
          return { status = "Progressing", message = "fedkit has not reported on this generation yet" }
        end

        local conditions = {}
        for _, condition in ipairs(status.conditions or {}) do
          conditions[condition.type] = condition
        end
        if conditions.Stalled and conditions.Stalled.status == "True" then
          return { status = "Degraded", message = conditions.Stalled.message }
        end

        -- A preference has the condition Scheduled in place of Ready.
        local ready = conditions.Ready or conditions.Scheduled or {}
        if ready.status == "True" then
          return { status = "Healthy" }
        end
        local waitsForPerson = { Suspended = true, RemovalHeld = true, AwaitingApproval = true }
        if waitsForPerson[ready.reason or ""] then
          return { status = "Suspended", message = ready.message }
        end
        return { status = "Progressing", message = ready.message }
    fedkit.io/FleetApp:
      health.lua: *health
    scheduling.kubefed.io/ReplicaSchedulingPreference:
      health.lua: *health
