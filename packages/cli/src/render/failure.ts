// A failed stage of the hook in ten lines: the cause, the state of the cluster, and how to go on or back.
import type { Report } from '@unmoor/library';
import { sentenceOf } from '@unmoor/library/render/outline';
import { printable, printableCopy } from '@unmoor/library/render/printable';
import { isFrozen, thawSuggestionsOf } from '@unmoor/library/render/thaw-command';
import { count, unique } from '@unmoor/library/text';

const MOST_CAUSES = 3;

export const WITHOUT_HOOK = 'To destroy without unmoor, run the same command with UNMOOR_SKIP=1.';

export function renderFailure(original: Report, stage: string, detailFile: string, kubeconfig?: string): string {
  const report = printableCopy(original);
  const { outcome, problems, request } = report;
  const subject = `The ${stage}${request?.cluster === undefined ? '' : ` of cluster ${request.cluster}`}`;
  const more = problems.length > MOST_CAUSES ? `, for ${count(problems.length, 'reason')}` : '';
  const [command] = unique(problems.flatMap((problem) => problem.command ?? []));
  const moved = original.notes.find(({ code }) => code === 'moved')?.message;
  const lines = [
    `${subject} ${outcome === 'refused' ? 'was refused' : 'failed'}${more}:`,
    ...problems.slice(0, MOST_CAUSES).map((problem) => `  - ${sentenceOf(problem)}`),
    stateOf(report),
    ...(moved === undefined ? waysOn(report, command) : moved.split('\n').map(printable)),
    ...thawSuggestionsOf(report, kubeconfig).map((thaw) => `To keep the cluster after all: ${thaw.command}`),
    `The whole report is in ${printable(detailFile)}`,
  ];
  return `${lines.join('\n')}\n`;
}

function stateOf(report: Report): string {
  const deleted = report.items.filter(({ action, status }) => action === 'delete' && status === 'done').length;
  const done = deleted > 0 ? `This stage made ${count(deleted, 'deletion')}` : 'This stage deleted nothing';
  if (isFrozen(report)) return `${done}. The cluster is frozen: it refuses new load balancers and volumes.`;
  return report.items.some(({ status }) => status) ? `${done}.` : 'This stage changed nothing.';
}

function waysOn({ problems }: Report, command: string | undefined): string[] {
  // The guard's refusal has its own way on.
  if (problems.some(({ code }) => code === 'guard')) return [];
  const again = command
    ? ['A changed variable takes effect only after an apply. To go on, run this and destroy again:', `  ${command}`]
    : ['To go on, remove the cause and destroy again. A changed variable takes effect only after an apply.'];
  return [...again, WITHOUT_HOOK];
}
