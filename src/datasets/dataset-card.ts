// Which of a repository's files make up a configuration, as the `datasets` library works it out.
import * as v from 'valibot';

const Patterns = v.union([v.string(), v.array(v.string())]);
const Card = v.object({
  configs: v.array(
    v.object({
      config_name: v.string(),
      data_dir: v.optional(v.string()),
      data_files: v.optional(v.union([Patterns, v.array(v.object({ path: Patterns }))]), '**'),
    }),
  ),
});

const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

const globPattern = (glob: string): RegExp =>
  new RegExp(
    `^${glob.replaceAll(/\*\*\/?|\[[^\]]+\]|\W/g, (part) => WILDCARDS[part] ?? (part.length > 1 ? part.replace('[!', '[^') : `\\${part}`))}$`,
  );

async function declaredGlobs(card: string, configuration: string): Promise<string[]> {
  const { parse } = await import('yaml');
  const header = /^\s*---\r?\n(.*?)\r?\n---/s.exec(card)?.[1] ?? '';
  const result = v.safeParse(Card, parse(header, { logLevel: 'silent' }));
  const config = result.success
    ? result.output.configs.find(({ config_name }) => config_name === configuration)
    : undefined;
  return [config?.data_files ?? []]
    .flat()
    .flatMap((entry) => (typeof entry === 'string' ? entry : entry.path))
    .map((glob) =>
      `${config?.data_dir ?? '.'}/${glob}`
        .split('/')
        .filter((part) => part && part !== '.')
        .join('/'),
    );
}

/** All of one format, Parquet before CSV. Where the card declares nothing, the files that carry the configuration's name. */
export async function configurationFiles(card: string, paths: string[], configuration: string): Promise<string[]> {
  const globs = await declaredGlobs(card, configuration);
  const matching = paths.filter((path) =>
    globs.length ? globs.some((glob) => globPattern(glob).test(path)) : path.includes(configuration),
  );
  const byFormat = [/\.parquet$/i, /\.[ct]sv$/i].map((format) => matching.filter((path) => format.test(path)).sort());
  return byFormat.find((files) => files.length > 0) ?? [];
}
