// The two DoorKey datasets on the Hub, at their pinned revisions.
import { fetchBlob, fileAddress, listPaths, NotFound, type Repository } from '../../hub/repository';
import { throughCache } from '../../hub/file-cache';
import { messageOf } from '../../input';
import { InputError } from '../../input-error';
import { configurationFiles } from '../dataset-card';
import { readJsonFile } from '../json-file';
import { readTable, type Table } from '../table';
import { joinTables, type PublishedState } from './published-states';
import { DISTRIBUTIONS, TRAJECTORIES } from './repositories';
import { KEY_COLUMNS } from './series-table';
import { parseTrajectory, type Trajectory } from './trajectory';

const CONFIGURATIONS = ['action_timeseries', 'beast_timeseries', 'detected_change_points', 'event_aligned'];

export interface PublishedStates {
  states: PublishedState[];
  /** Tables that could not be had. The rest is still shown. */
  problems: string[];
}

/** Without `mayFetch`, only the cache is read. */
class Files {
  constructor(
    private readonly repository: Repository,
    private readonly mayFetch: boolean,
  ) {}

  read<Result>(path: string, parse: (bytes: Uint8Array<ArrayBuffer>) => Promise<Result> | Result): Promise<Result> {
    const url = fileAddress(this.repository, path);
    return this.cached(
      url,
      () => fetchBlob(url),
      async (blob) => parse(new Uint8Array(await blob.arrayBuffer())),
    );
  }

  paths(): Promise<string[]> {
    const list = async (): Promise<Blob> => {
      const paths = [];
      for await (const path of listPaths(this.repository)) paths.push(path);
      return new Blob([JSON.stringify(paths)]);
    };
    return this.cached(fileAddress(this.repository, '.listing'), list, async (blob) => JSON.parse(await blob.text()));
  }

  private cached<Result>(
    key: string,
    fetchFile: () => Promise<Blob>,
    read: (blob: Blob) => Promise<Result>,
  ): Promise<Result> {
    return throughCache(key, this.mayFetch ? async () => ({ blob: await fetchFile() }) : null, ({ blob }) =>
      read(blob),
    );
  }
}

export async function loadPublishedStates(hub: string, mayFetch: boolean): Promise<PublishedStates> {
  const files = new Files({ hub, ...DISTRIBUTIONS }, mayFetch);
  const paths = await files.paths();
  const card = paths.includes('README.md') ? await files.read('README.md', (bytes) => new Response(bytes).text()) : '';

  async function load(configuration: string): Promise<Table> {
    const names = await configurationFiles(card, paths, configuration);
    if (names.length === 0) throw new InputError(`The dataset has no CSV or Parquet file for ${configuration}.`);
    const parts = await Promise.all(
      names.map((name) => files.read(name, (bytes) => readTable(bytes, name, KEY_COLUMNS))),
    );
    return { columns: parts[0].columns, rows: parts.flatMap((part) => part.rows) };
  }
  const results = await Promise.allSettled(CONFIGURATIONS.map(load));
  if (results[0].status === 'rejected') throw results[0].reason;
  return {
    states: joinTables(results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))),
    problems: results.flatMap((result, at) =>
      result.status === 'rejected' ? [`${CONFIGURATIONS[at]} is missing. ${messageOf(result.reason)}`] : [],
    ),
  };
}

export async function loadTrajectory(hub: string, trajectoryId: string, mayFetch: boolean): Promise<Trajectory> {
  const files = new Files({ hub, ...TRAJECTORIES }, mayFetch);
  const name = `${trajectoryId}.json`;
  const path = (await files.paths()).find((candidate) => candidate.split('/').at(-1) === name);
  if (!path) throw new NotFound(`${TRAJECTORIES.name} has no file ${name}.`);
  return files.read(path, async (bytes) => parseTrajectory(await readJsonFile(bytes, name), name));
}
