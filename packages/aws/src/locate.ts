import { firstOf, type KubeObject, type Resource, type Surroundings, type Whereabouts } from '@unmoor/core';
import type { Place } from './api/api.js';
import { balancerAddress } from './dns/host-names.js';
import { EFS_DRIVER } from './kinds/access-point.js';
import { BALANCERS, HANDLE, KIND } from './kinds/names.js';
import type { InterfaceDetails } from './kinds/network-interface.js';

export const EBS_DRIVERS: readonly string[] = ['ebs.csi.aws.com', 'ebs.csi.eks.amazonaws.com', 'kubernetes.io/aws-ebs'];

/** The region with which the name of an Availability Zone or a Local Zone begins. */
const REGION = /^[a-z]+(?:-[a-z]+)+-\d+/;
/** `[TYPE:]FILE_SYSTEM:[PATH]:ACCESS_POINT` */
const EFS_HANDLE = /^(?:(\w+):)?(fs-\w+)(?::|$)/;
/** The driver writes one of these when it has assumed a role, which it finds in the provisioner's Secret. */
const CROSS_ACCOUNT_ATTRIBUTES = ['crossaccount', 'mounttargetip', 'mounttargetipmap'];
const PROVISIONER_SECRET = 'volume.kubernetes.io/provisioner-deletion-secret-name';

const elsewhere = (detail: string): Whereabouts => ({ type: 'elsewhere', detail });
const unseen = (detail: string): Whereabouts => ({ type: 'unseen', detail });

/** Why a resource that was made for the object is missing from the listing, although it may exist. */
export function locate(object: KubeObject, around: Surroundings, { region }: Place): Whereabouts | undefined {
  const { storage, handles = [] } = object;
  if (!storage) return firstOf(handles, (handle) => locateBalancer(handle, around, region));
  if (storage.imported || handles.some((handle) => around.find(handle).length > 0)) return undefined;
  if (storage.driver === EFS_DRIVER) return locateAccessPoint(object, around);
  const itsRegion = EBS_DRIVERS.includes(storage.driver ?? '') ? REGION.exec(storage.zone ?? '')?.[0] : undefined;
  return itsRegion === undefined || itsRegion === region ? undefined : elsewhere(`its volume is in ${itsRegion}`);
}

function locateBalancer(handle: string, around: Surroundings, region: string): Whereabouts | undefined {
  const address = balancerAddress(handle);
  if (!address || around.find(address.host).length > 0) return undefined;
  const names = `its status names the load balancer ${address.host}`;
  if (address.region !== region) return elsewhere(`${names}, which is in ${address.region}`);
  if (!BALANCERS.every((kind) => around.listed(kind))) return undefined;
  if (!around.listed(KIND.networkInterface)) {
    return unseen(`${names}, which is not listed, and network interfaces could not be read`);
  }
  const interfaces = namesIn(address.host).flatMap((name) => around.find(HANDLE.interfacesOfBalancer(name)));
  // Those of a listed balancer are a successor's, which has the same name.
  const [left] = interfaces.filter(({ description = '' }) => around.find(description).length === 0);
  if (!left) return undefined;
  const account = (left as Resource<InterfaceDetails>).details?.otherAccount;
  if (account !== undefined) return elsewhere(`${names}, which is in account ${account}`);
  return unseen(`${names}, which is not listed although its network interface ${left.id} is`);
}

/** A host name begins with `[internal-]NAME-SUFFIX`, and a name can have hyphens of its own. */
function namesIn(host: string): string[] {
  const [label = ''] = host.split('.');
  return [label, label.replace(/^internal-/, '')].flatMap((name) => [name, name.replace(/-[0-9a-f]+$/, '')]);
}

function locateAccessPoint(object: KubeObject, around: Surroundings): Whereabouts | undefined {
  const { handles = [], annotations = {}, storage } = object;
  const [, type = 'efs', fileSystem] = firstOf(handles, (handle) => EFS_HANDLE.exec(handle) ?? undefined) ?? [];
  if (type !== 'efs') return unseen(`its volume is of the type ${type}, whose access points unmoor cannot list`);
  if (fileSystem === undefined || !handles.some((handle) => handle.startsWith('fsap-'))) {
    return unseen('its volume handle names no EFS access point');
  }
  const attributes = Object.keys(storage?.attributes ?? {}).map((key) => key.toLowerCase());
  const assumesRole =
    Boolean(annotations[PROVISIONER_SECRET]) || attributes.some((key) => CROSS_ACCOUNT_ATTRIBUTES.includes(key));
  const parts = around.find(HANDLE.partsOfFileSystem(fileSystem)) as readonly Resource<InterfaceDetails>[];
  const account = firstOf(parts, ({ details }) => details?.otherAccount);
  if (account !== undefined) return unseen(`its access point is on ${fileSystem}, which is in account ${account}`);
  return assumesRole && parts.length === 0
    ? unseen(`its access point is on ${fileSystem}, which may be in another account`)
    : undefined;
}
