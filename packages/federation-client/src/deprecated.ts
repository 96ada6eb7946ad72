// Released names that are no longer part of the public API. They must keep working as they were released.
import * as kubeClient from "@fedkit/kube-client";
import * as cluster from "./api/cluster.js";
import * as duration from "./api/duration.js";
import * as federatedType from "./api/federated-type.js";
import * as metadata from "./api/metadata.js";
import * as resourceTypes from "./api/resource-types.js";
import * as settings from "./api/settings.js";
import * as leadership from "./client/leadership.js";
import * as memberAccessModule from "./client/member-access.js";
import * as sendCopyModule from "./client/send-copy.js";

/** @deprecated Import it from the package kube-client. */
export const builtInTypes = kubeClient.builtInTypes;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const readyCondition = cluster.readyCondition;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const parseDuration = duration.parseDuration;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const isNamespaceType = federatedType.isNamespaceType;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const namespacesTypeName = federatedType.namespacesTypeName;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const listedIn = metadata.listedIn;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const withFinalizer = metadata.withFinalizer;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const dnsEndpoints = resourceTypes.dnsEndpoints;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const qualifiedName = resourceTypes.qualifiedName;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const readSettings = settings.readSettings;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const leaderLocks = leadership.leaderLocks;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const memberAccess = memberAccessModule.memberAccess;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const readMemberToken = memberAccessModule.readMemberToken;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const resourceFor = memberAccessModule.resourceFor;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const sendCopy = sendCopyModule.sendCopy;
