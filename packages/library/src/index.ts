/**
 * Finds the cloud resources that a Kubernetes cluster made, proves whose they are, and removes them.
 * Nothing here prints or exits, and nothing is changed without `consent`.
 *
 * @packageDocumentation
 */

export { apply } from './apply.js';
export { leftovers, unstick } from './cluster-operations.js';
export { thaw } from './thaw.js';
export type { Check, DoctorReport } from './doctor-report.js';
export { doctor } from './doctor.js';
export type * from './options.js';
export { readPlan } from './plan-file.js';
export { prune } from './prune.js';
export { plan, sweep, teardown } from './run.js';
export { scan } from './scan.js';
export { destroy, type DestroyResult } from './terraform/destroy.js';
export { external, readQuery, type ExternalAnswer } from './terraform/external.js';
export { hook } from './terraform/hook.js';
export { init, type InitResult } from './terraform/init.js';
export { readFailedIds, why } from './why.js';

// A report as a string.
export { renderHtml } from './render/html/page.js';
export { renderMarkdown } from './render/markdown.js';
export type { RenderOptions } from './render/outline.js';
export { renderText, type TextOptions } from './render/terminal.js';

export { CloudError, correlate, UnmoorError, UnreachableError, UsageError } from '@unmoor/core';
export type { Attribution, CorrelationInput, Failure } from '@unmoor/core';

// What a run reports, and how it is steered.
export type {
  Holder,
  Item,
  Leak,
  Problem,
  PrunedCluster,
  PruneReport,
  Report,
  ScannedCluster,
  ScanReport,
  Scope,
} from '@unmoor/core';
export type { Clock, Consent, Controls, Mutation, Phase, RunEvent, Veto, Wait } from '@unmoor/core';
export type { ResourceToDelete } from '@unmoor/core';

// For kinds, controllers and providers of your own.
export type { Context, Controller, DeleteContext, Evidence, Kind, Provider, Resource } from '@unmoor/core';
export type { Cluster, KubeObject, ObjectName, Surroundings } from '@unmoor/core';

// For clouds of your own.
export type { Cloud, CloudFlag, CloudIds, CloudLogin, CloudTerraform, ManagedClusters } from '@unmoor/core';

// For your tests.
export { MemoryCluster, MemoryProvider, VirtualClock } from '@unmoor/core';
export type { CallGate, CloudCall, ConformanceAccount } from './conformance/test-account.js';
export { conformanceChecks, type ConformanceCheck } from './conformance/checks.js';
