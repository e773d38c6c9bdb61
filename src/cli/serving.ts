/** Downloaded weights and saved runs belong to the origin, so the page must never move to another port. */
export const PORT = 7412;

/** Mirrors and servers are the user's to name, so connections are checked in hub/network.ts and not here. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "connect-src 'self' https: http: data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');
