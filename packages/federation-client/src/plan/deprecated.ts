// Released names that are no longer part of the public API. They must keep working as they were released.
import * as clusterHealth from "./cluster-health.js";
import * as conditions from "./conditions.js";
import * as decide from "./decide.js";
import * as dns from "./dns.js";
import * as addresses from "./health/addresses.js";
import * as readiness from "./health/readiness.js";
import * as intent from "./intent.js";
import * as redactModule from "./redact.js";
import * as renderInputs from "./render-inputs.js";
import * as render from "./render.js";
import type * as input from "./scheduling/input.js";
import * as measure from "./scheduling/measure.js";
import * as paths from "./scheduling/paths.js";
import * as report from "./scheduling/report.js";
import * as schedule from "./scheduling/schedule.js";
import * as status from "./status.js";

/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const planClusterStatus = clusterHealth.planClusterStatus;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type HealthInput = clusterHealth.HealthInput;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type Probe = clusterHealth.Probe;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const withCondition = conditions.withCondition;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const hasSameContent = decide.hasSameContent;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const planCopy = decide.planCopy;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const planRemoval = decide.planRemoval;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type CopyInput = decide.CopyInput;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type Step = decide.Step;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const planDns = dns.planDns;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const wantsDns = dns.wantsDns;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type DnsInput = dns.DnsInput;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type DnsPlan = dns.DnsPlan;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type DnsRecord = dns.DnsRecord;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const hasAddresses = addresses.hasAddresses;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const isMereProgress = readiness.isMereProgress;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const healthOfMember = readiness.healthOfMember;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const withReadiness = readiness.withReadiness;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type ReadinessInput = readiness.ReadinessInput;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type Split = readiness.Split;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const isReservedNamespace = intent.isReservedNamespace;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const planIntent = intent.planIntent;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type Intent = intent.Intent;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type Problem = intent.Problem;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const redact = redactModule.redact;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const inputsVersionOf = renderInputs.inputsVersionOf;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const renderHashes = renderInputs.renderHashes;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const copyRefOf = render.copyRefOf;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type ScheduleInput = input.ScheduleInput;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const countPods = measure.countPods;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const podSelectorOf = measure.podSelectorOf;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const replicaCountOf = measure.replicaCountOf;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type PodCount = measure.PodCount;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type ReplicaCount = measure.ReplicaCount;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const schedulingPathsOf = paths.schedulingPathsOf;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const planPreferenceStatus = report.planPreferenceStatus;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const refusal = report.refusal;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type Schedule = report.Schedule;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const planSchedule = schedule.planSchedule;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export const planStatus = status.planStatus;
/** @deprecated This is a part of fedkit's controller, and was not meant for other programs. */
export type StatusInput = status.StatusInput;
