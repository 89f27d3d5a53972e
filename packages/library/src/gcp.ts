/**
 * The descriptor of Google Cloud.
 *
 * @packageDocumentation
 */

export { gcpCloud } from '@unmoor/gcp/descriptor';
