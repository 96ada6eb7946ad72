// Installs Kubernetes once, before several test processes would each download it.
import { findBinaries } from "@fedkit/local-clusters";

await findBinaries({ onProgress: console.log });
