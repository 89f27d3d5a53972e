import { messageOf, type CloudCheck, type Context, type Kind } from '@unmoor/core';
import { openSession } from './api/project.js';
import type { Settings } from './options.js';
import { createProvider } from './provider.js';

const LABEL = 'Google Cloud';

/** Logs in and reads every kind once. Changes nothing. */
export async function checkGcp(settings: Settings, context: Context): Promise<CloudCheck[]> {
  let session;
  try {
    session = await openSession(settings, context);
  } catch (error) {
    context.signal.throwIfAborted();
    return [{ name: `${LABEL} login`, status: 'fail', detail: messageOf(error) }];
  }
  const { login, project, host } = session;
  const { kinds } = createProvider(session);
  const failures = (await Promise.all(kinds.map((kind) => checkKind(kind, context)))).flat();
  const shared = host ? `, with the Shared VPC of ${host.id}` : '';
  const listed = `${kinds.length - failures.length} of ${kinds.length} kinds of resource can be listed`;
  return [
    { name: `${LABEL} login`, status: 'ok', detail: `project ${project.id}${shared}, by ${login.source}` },
    ...failures,
    { name: `${LABEL} listings`, status: 'ok', detail: `${listed}; the right to delete shows only when it is used` },
  ];
}

async function checkKind(kind: Kind, context: Context): Promise<CloudCheck[]> {
  try {
    await kind.list(context);
    return [];
  } catch (error) {
    context.signal.throwIfAborted();
    const fix = kind.optional ? `; a destroy goes on without them, and any other run takes --skip ${kind.name}` : '';
    return [
      { name: `${LABEL} ${kind.label}`, status: kind.background ? 'warn' : 'fail', detail: messageOf(error) + fix },
    ];
  }
}
