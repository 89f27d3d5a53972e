import { describe, expect, test } from 'vitest';
import { describeLab, kubeApi, type Lab } from '../../support/index.js';
import { ENDINGS } from '../../upstream/endings.js';
import { eraseObjects } from '../../upstream/objects.js';
import { readRecording, recordingsOf, replayObjects } from '../../upstream/recording.js';
import { endCluster, resetAccount } from '../../upstream/aws/end-cluster.js';

/** Sends the recorded changes to an empty account that traces, each with the key of its first caller. */
async function replayChanges(lab: Lab, { changes }) {
  for (const { caller, service, action, params, request = formOf({ Action: action, ...params }) } of changes) {
    const scope = `Credential=${caller}/20260101/us-east-1/${service}/aws4_request`;
    const headers = { ...request.headers, authorization: `AWS4-HMAC-SHA256 ${scope}, SignedHeaders=host, Signature=0` };
    const { method, path, body } = request;
    const response = await fetch(lab.env.AWS_ENDPOINT_URL + path, { method, headers, body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`The lab refused the recorded ${action}: ${answer}`);
  }
  const createdBy = (list) => list.flatMap(({ created }) => created);
  expect(createdBy(await lab.control('changes')), 'what the replay created').toEqual(createdBy(changes));
}

const formOf = (params) => ({ method: 'POST', path: '/', body: new URLSearchParams(params) });

describeLab(['aws', 'kube'], 'what real controllers wrote on AWS', (lab) => {
  async function replay(ending, recording) {
    await resetAccount(lab);
    await replayChanges(lab, recording);
    await endCluster(lab, ending, recording.nodes, recording.expected);
  }

  describe.each(recordingsOf('aws'))('%s', (name) => {
    test(ENDINGS.gone.title, () => replay('gone', readRecording(name)));

    test(ENDINGS.killed.title, async () => {
      await eraseObjects(kubeApi(lab));
      await replay('killed', await replayObjects(lab, readRecording(name)));
    });
  });
});
