import { fstatSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { messageOf } from '../input';
import { InputError } from '../input-error';
import { Arguments, type Verb } from './arguments';
import { grade, resample } from './deception-verbs';
import { analyze, readout, verify } from './doorkey-verbs';
import { ENGINE_OPTIONS } from './model-options';
import { clearProgress, note } from './progress';
import { serve } from './serve';
import { logits, sample } from './token-verbs';

const VERBS = new Map<string, Verb>(
  Object.entries({ logits, sample, readout, analyze, verify, resample, grade, serve }),
);

function helpFor(name: string, { files, summary, options }: Verb): string {
  const lines = Object.entries(options).map(
    ([option, [value, help]]) => `    ${`--${option} ${value}`.padEnd(22)}${help}`,
  );
  return [`juncture ${[name, ...files].join(' ')}`, `  ${summary}`, ...lines, ''].join('\n');
}

function parse(verb: Verb, args: string[]): Arguments {
  // Every verb takes the engine's options, so that a script can pass the same ones to all.
  const names = Object.keys({ ...ENGINE_OPTIONS, ...verb.options });
  const options = Object.fromEntries(names.map((name) => [name, { type: 'string' as const }]));
  try {
    const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
    return new Arguments(positionals, values);
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}

async function main([name = 'serve', ...args]: string[]): Promise<string> {
  const asksHelp = (word: string): boolean => ['--help', '-h'].includes(word);
  if (asksHelp(name)) return [...VERBS].map((entry) => helpFor(...entry)).join('\n');
  const verb = VERBS.get(name);
  if (!verb) throw new InputError(`Unknown verb "${name}". The verbs are ${[...VERBS.keys()].join(', ')}.`);
  if (args.some(asksHelp)) return helpFor(name, verb);
  const input = parse(verb, args);
  if (input.paths.length !== verb.files.length)
    throw new InputError(`Expected ${verb.files.join(' and ') || 'no file'}.\n\n${helpFor(name, verb)}`);
  return verb.run(input);
}

/** Fails if not all of it was written. Node's stream for a file ignores a short write, as on a full disk. */
async function print(output: string): Promise<void> {
  if (fstatSync(1).isFile()) return writeFileSync(1, output);
  await new Promise((resolve, reject) =>
    process.stdout.on('error', reject).write(output, (error) => (error ? reject(error) : resolve(null))),
  );
}

// Dawn keeps the event loop alive, so the process must end itself.
try {
  const output = await main(process.argv.slice(2));
  clearProgress();
  await print(output);
  process.exit(0);
} catch (error) {
  note(`juncture: ${messageOf(error)}`);
  process.exit(error instanceof InputError ? 2 : 1);
}
