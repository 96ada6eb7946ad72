// Imported on demand, since client-node is slow to load. Naming the one class lets a bundler leave out the rest.
export { KubeConfig } from "@kubernetes/client-node";
