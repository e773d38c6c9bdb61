/** A fault in what the user supplied. The message names the cause, and the command line exits with 2. */
export class InputError extends Error {
  override name = 'InputError';
}
