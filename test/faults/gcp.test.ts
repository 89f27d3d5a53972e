import * as cloud from '../support/gcp/index.js';
import { describeLab } from '../support/index.js';
import { logInToGoogle } from './gcp-login.js';
import { testCommonFaults, trials } from './scenarios.js';

describeLab(['gcp'], 'a sweep of Google Cloud through faults', (lab) => {
  testCommonFaults(
    trials(lab, async (proxy) => {
      const google = cloud.googleCloud(lab);
      const { site } = await google.setScene();
      const records = [
        cloud.externalService(site, 'default/web'),
        cloud.ingress(site, 'default/shop'),
        cloud.disk(site, 'default/db'),
      ];
      return {
        args: ['sweep', '--data', 'force'],
        ...(await logInToGoogle(lab, proxy)),
        doomed: await google.create(...records),
        list: google.list,
      };
    }),
  );
});
