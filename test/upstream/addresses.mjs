/** A second address of the loopback interface, inside the suite's network namespace. */
export const POD_ADDRESS = '192.0.2.1';
