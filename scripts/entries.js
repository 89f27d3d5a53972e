/** The library's entry points. `index` is `unmoor`, and `aws` is `unmoor/aws`. */
export const ENTRIES = ['index', 'aws', 'gcp', 'kubernetes', 'openstack'];
