import { describe, expect, it } from 'vitest';
import { CLOUDS } from '../../../library/src/clouds/list.js';
import * as errors from './failed-ids.js';

const idsFromErrors = (output) => errors.idsFromErrors(output, CLOUDS);
const SUBNET = 'subnet-0a1b2c3d4e5f60718';
const VPC = 'vpc-0123456789abcdef0';
const uuid = (digit) => 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit);
const boxed = (...lines) =>
  ['\x1b[31m╷\x1b[0m', ...lines.map((line) => `\x1b[31m│\x1b[0m \x1b[0m${line}`), '\x1b[31m╵\x1b[0m', ''].join('\n');
const SUMMARY =
  `deleting EC2 Subnet (${SUBNET}): operation error EC2: DeleteSubnet, https response error StatusCode: 400, ` +
  `RequestID: ${uuid('9')}, api error DependencyViolation: it has dependencies and cannot be deleted.`;
const FAILED = [
  `aws_vpc.main: Refreshing state... [id=${VPC}]`,
  'aws_security_group.nodes: Destroying... [id=sg-0123456789abcdef0]',
  'aws_security_group.nodes: Destruction complete after 1s',
  boxed(`\x1b[1m\x1b[31mError: \x1b[0m\x1b[1m${SUMMARY}\x1b[0m`, ''),
].join('\n');

describe('idsFromErrors', () => {
  it.each([
    ['coloured and boxed', FAILED],
    ['with CRLF', FAILED.replaceAll('\n', '\r\n')],
    ['copied from a web page', FAILED.replaceAll(' ', '\u00a0')],
    ['with a prefix on each line', FAILED.replace(/^/gm, '10:00:01.123 STDERR terraform: ')],
    ['without colour', `Error: ${SUMMARY}\n\nOutputs:\nvpc = "${VPC}"`],
    ['as JSON lines', JSON.stringify({ '@level': 'error', '@message': `Error: ${SUMMARY}` })],
  ])('takes only the ID that failed from output %s', (_, output) => {
    expect(idsFromErrors(output)).toEqual([SUBNET]);
  });

  it('joins an ID that a terminal wrapped, wherever it broke', () => {
    const line = `Error: ${SUMMARY}`;
    for (let column = 8; column < 70; column++) {
      expect(idsFromErrors(boxed(line.slice(0, column), line.slice(column)))).toEqual([SUBNET]);
    }
  });

  it('ignores warnings', () => {
    expect(idsFromErrors(FAILED + boxed(`Warning: ${VPC} is large`))).toEqual([SUBNET]);
  });

  it("takes OpenStack's network IDs, and not a request's", () => {
    const output =
      boxed('Error: Error waiting for openstack_networking_subnet_v2', `${uuid('1')} to become deleted: timeout`) +
      boxed(`Error: [DELETE https://neutron.test/v2.0/networks/${uuid('2')}], request req-${uuid('3')}`);
    expect(idsFromErrors(output)).toEqual([uuid('1'), uuid('2')]);
  });

  it('takes a deletion that never ended, where the error names no ID', () => {
    const output = [
      `module.net["a b"].openstack_networking_secgroup_v2.nodes: Destroying... [id=${uuid('1')}]`,
      `module.net["b b"].openstack_networking_secgroup_v2.nodes: Destroying... [id=${uuid('2')}]`,
      `openstack_compute_instance_v2.node: Destroying... [id=${uuid('3')}]`,
      'module.net["b b"].openstack_networking_secgroup_v2.nodes: Destruction complete after 1s',
      boxed('Error: Error deleting openstack_networking_secgroup_v2: timeout'),
    ].join('\n');
    expect(idsFromErrors(output)).toEqual([uuid('1')]);
  });

  it('asks about the subnet of a router interface', () => {
    const output = [
      '  - resource "openstack_networking_router_interface_v2" "main" {',
      `      - id        = "${uuid('1')}" -> null`,
      `      - port_id   = "${uuid('1')}" -> null`,
      `      - subnet_id = "${uuid('2')}" -> null`,
      boxed(`Error: Error waiting for openstack_networking_router_interface_v2 ${uuid('1')} to become deleted`),
    ].join('\n');
    expect(idsFromErrors(output)).toEqual([uuid('2')]);
  });

  it('finds nothing in a run that succeeded', () => {
    const output = `aws_vpc.main: Destroying... [id=${VPC}]\naws_vpc.main: Destruction complete after 0s\n`;
    expect(idsFromErrors(output)).toEqual([]);
  });
});

it('takes from an error only what was being deleted, where it says so', () => {
  const error =
    'Error: deleting EC2 Internet Gateway (igw-0a1b2c3d): detaching EC2 Internet Gateway (igw-0a1b2c3d) from VPC ' +
    '(vpc-0a1b2c3d): DependencyViolation: Network vpc-0a1b2c3d has some mapped public address(es).';
  expect(idsFromErrors(error)).toEqual(['igw-0a1b2c3d']);
});

describe("any tool's log", () => {
  const GROUP = 'sg-0123456789abcdef0';
  const CERTIFICATE = `arn:aws:acm:us-east-1:123456789012:certificate/${uuid('4')}`;
  const REASON = `The subnet '${SUBNET}' has dependencies and cannot be deleted.`;
  const LOGS = {
    'Terraform, cut off': [
      `aws_security_group.a: Destroying... [id=${GROUP}]`,
      'aws_security_group.a: Destruction complete after 1s',
      `aws_subnet.a: Still destroying... [id=${SUBNET}, 13m0s elapsed]`,
    ],
    'Terraform, with a timeout that has no ID': [
      `aws_subnet.a: Still destroying... [id=${SUBNET}, 13m0s elapsed]`,
      'Error: The operation was canceled.',
    ],
    'Terraform 0.11': ['1 error(s) occurred:', '', `* aws_subnet.x: DependencyViolation: ${REASON}`],
    'Terraform 0.11, cut off': [`aws_subnet.a: Still destroying... (ID: ${SUBNET}, 10s elapsed)`],
    'Terraform with -json, cut off': [
      JSON.stringify({ '@message': `aws_subnet.a["x"]: Destroying... [id=${SUBNET}]`, type: 'apply_start' }),
      JSON.stringify({ '@message': 'aws_subnet.a["x"]: Still destroying... [10s elapsed]', type: 'apply_progress' }),
    ],
    'Terraform, with a resource that is called error': [
      `aws_vpc.error: Refreshing state... [id=${VPC}]`,
      '      - error_document = "404.html" -> null',
      `      - vpc_id = "${VPC}" -> null`,
      `Error: ${SUMMARY}`,
    ],
    Pulumi: [
      ' -  aws:ec2:Subnet private deleting (1200s) error: 1 error occurred:',
      `    \t* deleting EC2 Subnet (${SUBNET}): api error DependencyViolation`,
    ],
    CDK: [
      `Stack | 3 | 10:01:02 AM | DELETE_FAILED | AWS::EC2::Subnet | Vpc/Private Resource handler returned message: "${REASON}"`,
    ],
    'CloudFormation, newest first and cut off': [
      `DELETE_COMPLETE\tAWS::EC2::SecurityGroup\t${GROUP}`,
      `DELETE_IN_PROGRESS\tAWS::EC2::Subnet\t${SUBNET}`,
      `DELETE_IN_PROGRESS\tAWS::EC2::SecurityGroup\t${GROUP}`,
    ],
    eksctl: [`2026-01-02 10:00:00 [✖]  AWS::EC2::Subnet/SubnetPublicA: DELETE_FAILED – "${REASON}"`],
    'Cluster API': [
      `E0102 10:00:00.1 1 controller.go:329] "Reconciler error" err="failed to delete security group \\"${GROUP}\\""`,
      `I0102 10:00:05.1 1 securitygroups.go:330] "Deleted security group" security-group-id="${GROUP}"`,
      `E0102 10:00:06.1 1 controller.go:329] "Reconciler error" err="failed to delete subnet \\"${SUBNET}\\""`,
    ],
    'the AWS command': [
      '',
      `An error occurred (DependencyViolation) when calling the DeleteSubnet operation: ${REASON}`,
    ],
  };
  const dressed = {
    'as it is': (line) => line,
    'with times': (line) => `2026-01-02T10:00:00.1234567Z ${line}`,
    'through Terragrunt': (line) => `\x1b[90m10:00:00.123\x1b[0m STDERR [live/network] tofu: ${line}`,
    'through Docker Compose': (line) => `deploy-1  | ${line}`,
  };

  describe.each(Object.entries(dressed))('%s', (_, dress) => {
    it.each(Object.entries(LOGS))('%s', (_, lines) => {
      expect(idsFromErrors(lines.map(dress).join('\n'))).toEqual([SUBNET]);
    });

    it('a line that was folded in the middle of the ID', () => {
      const folded = LOGS['the AWS command'][1].match(/.{1,105}/g);
      expect(folded[0]).not.toContain(SUBNET);
      expect(idsFromErrors(folded.map(dress).join('\n'))).toEqual([SUBNET]);
    });
  });

  it('the OpenStack command', () => {
    const log = `Failed to delete subnet with name or ID 'a': ConflictException: 409: Client Error for url: https://neutron.test/v2.0/subnets/${uuid('1')}, Unable to complete operation`;
    expect(idsFromErrors(log)).toEqual([uuid('1')]);
  });

  it('a certificate', () => {
    const log = boxed(`Error: deleting ACM Certificate (${CERTIFICATE}): ResourceInUseException: it is in use`);
    expect(idsFromErrors(log)).toEqual([CERTIFICATE]);
  });
});
