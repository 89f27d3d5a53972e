import { CloudError, createContext, ExpiredError, VirtualClock } from '@unmoor/core';
import { expect, test } from 'vitest';
import { inBatches } from './batch.js';

/** Asks for each change under the key that is its first letter. Gives the calls that were sent, and each outcome. */
async function ask(changes, { size = 100, refuse = () => undefined, expired = '' } = {}) {
  const context = createContext({ clock: new VirtualClock(0) });
  const sent = [];
  const change = inBatches(size, async (batch, { beforeSend }) => {
    await beforeSend();
    sent.push(batch.join());
    const failure = refuse(batch);
    if (failure) throw new CloudError(failure, failure);
  });
  const checked = (it) => async () => {
    if (it === expired) throw new ExpiredError('expired');
  };
  const outcomes = changes.map((it) => change(it[0], it, { ...context, beforeSend: checked(it) }));
  return { outcomes: (await Promise.allSettled(outcomes)).map(({ reason }) => reason?.message ?? 'done'), sent };
}

test('changes with one key share a call, up to its size', async () => {
  expect((await ask(['a1', 'b1', 'a2', 'a3'], { size: 2 })).sent).toEqual(['a1,a2', 'b1', 'a3']);
});

test('a change whose verdict has expired is in no call, and the others are made', async () => {
  expect(await ask(['a1', 'a2', 'a3', 'a4'], { expired: 'a2' })).toEqual({
    outcomes: ['done', 'expired', 'done', 'done'],
    sent: ['a3,a4', 'a1'],
  });
});

test('one change that is refused fails alone', async () => {
  const { outcomes } = await ask(['a1', 'a2', 'a3'], { refuse: (batch) => batch.includes('a3') && 'denied' });
  expect(outcomes).toEqual(['done', 'done', 'denied']);
});

test('a throttled call is not split', async () => {
  expect(await ask(['a1', 'a2'], { refuse: () => 'transient' })).toEqual({
    outcomes: ['transient', 'transient'],
    sent: ['a1,a2'],
  });
});
