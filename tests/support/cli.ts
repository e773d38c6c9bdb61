import { execFile } from 'node:child_process';
import { ROOT } from './files';

/** Runs the command line as a script would. */
export const cli = (args, env = {}) =>
  new Promise((resolve) => {
    const options = { cwd: ROOT, maxBuffer: 1e9, env: { ...process.env, ...env } };
    execFile(
      process.execPath,
      ['scripts/launch.mjs', 'src/cli/main.ts', ...args.map(String)],
      options,
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

export async function output(args, env) {
  const { code, stdout, stderr } = await cli(args, env);
  if (code !== 0) throw new Error(`exit ${code}: ${stderr}`);
  return stdout;
}

export const jsonOutput = async (args, env) => JSON.parse(await output(args, env));
