// WebGPU skips a failed command and carries on. Error scopes are how such a failure is seen in time.
const ERROR_FILTERS = ['validation', 'internal', 'out-of-memory'] as const;

export function openErrorScopes(device: GPUDevice): void {
  for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
}

/** The errors since the scopes were opened: out of memory, internal, then validation. The scopes are opened again. */
export function takeErrors(device: GPUDevice): Promise<GPUError | null>[] {
  const errors = ERROR_FILTERS.map(() => device.popErrorScope());
  openErrorScopes(device);
  return errors;
}
