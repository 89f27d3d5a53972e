import { describe, test } from 'vitest';
import { kubeApi, type Lab, longTest } from '../../support/index.js';
import * as cloud from '../../support/openstack/index.js';
import { ENDINGS } from '../../upstream/endings.js';
import { eraseObjects } from '../../upstream/objects.js';
import { replayChanges } from '../../upstream/openstack/calls.js';
import { endCluster } from '../../upstream/openstack/end-cluster.js';
import { readRecording, recordingsOf, replayObjects } from '../../upstream/recording.js';

/** The cloud records the UIDs of these, and the other objects record the cloud's IDs. */
const comesFirst = ({ kind }) => ['Service', 'PersistentVolumeClaim', 'VolumeSnapshot'].includes(kind);

/** What cloud-provider-openstack and the Cinder CSI driver wrote. */
export function recordedTests(lab: Lab) {
  async function replayCloud(recording) {
    const project = await cloud.createProject(lab);
    const { place, changes } = recording;
    const known = { [place.project]: project.id, [place.external]: await cloud.publicNetwork(project) };
    return { project, recording: (await replayChanges(project, changes, known))(recording) };
  }

  describe.each(recordingsOf('openstack'))('%s', (name) => {
    test(ENDINGS.gone.title, async () => {
      const { project, recording } = await replayCloud(readRecording(name));
      await endCluster(lab, project, 'gone', recording.target);
    });

    longTest(ENDINGS.killed.title, async ({ onTestFinished }) => {
      const kube = kubeApi(lab);
      await eraseObjects(kube);
      onTestFinished(() => eraseObjects(kube));
      const first = readRecording(name);
      const { project, recording } = await replayCloud(
        await replayObjects(lab, first, first.objects.filter(comesFirst)),
      );
      for (const service of recording.objects.filter(({ kind }) => kind === 'Service')) {
        await kube.patch(service, { metadata: { annotations: service.metadata.annotations } });
        await kube.setStatus(service, service.status);
      }
      await replayObjects(
        lab,
        recording,
        recording.objects.filter((object) => !comesFirst(object)),
      );
      await endCluster(lab, project, 'killed', recording.target);
    });
  });
}
