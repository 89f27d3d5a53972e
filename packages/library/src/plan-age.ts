import { systemClock, type Controls, type Report } from '@unmoor/core';
import { madeAt } from './render/amounts.js';

/** A younger plan is usually applied by whoever has just read it. */
const OLD_MS = 3_600_000;

/** Puts an old plan's age into the notes of the run that applies it, before anyone is asked for consent. */
export function announceAge({ createdAt }: Report, { onEvent, clock = systemClock }: Controls): void {
  const now = clock.now();
  if (now - Date.parse(createdAt) < OLD_MS) return;
  const message = `the plan was made ${madeAt(createdAt, now)}; each item is checked again before it is deleted`;
  onEvent?.({ type: 'note', message });
}
