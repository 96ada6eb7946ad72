apiVersion: v2
name: fedkit
description: Runs workloads across many Kubernetes clusters
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
