// Calls to a worker whose arguments and results may be large. Copying a message holds up both threads, so a large
// value crosses in pieces, each in a task of its own.
import { expose, proxy, releaseProxy, wrap, type Endpoint, type Remote } from 'comlink';
import { firstAnswer } from './worker-start';

type Container = Record<string, unknown>;
/** Entries of the array or object that `path` leads to. */
type Piece = { path: string[]; entries: [string, unknown][] };
type NextPiece = () => Piece | undefined;
type Parcel = { whole: unknown } | NextPiece;

// In characters of text, or the like. A piece takes a few milliseconds to copy.
const PIECE_WEIGHT = 1e6;
const ENTRY_WEIGHT = 60;

const isContainer = (value: unknown): value is Container => Array.isArray(value) || value?.constructor === Object;

/** Gives up once past a piece's weight, so that it is quick on anything. */
function weigh(value: unknown): number {
  let weight = ENTRY_WEIGHT + (typeof value === 'string' ? value.length : 0);
  if (isContainer(value)) for (const item of Object.values(value)) if ((weight += weigh(item)) > PIECE_WEIGHT) break;
  return weight;
}

function* piecesOf(container: Container, path: string[]): Generator<Piece, undefined> {
  let [entries, total] = [[] as Piece['entries'], 0];
  for (const [key, item] of Object.entries(container)) {
    const weight = weigh(item);
    const isSplit = weight > PIECE_WEIGHT && isContainer(item);
    entries.push([key, !isSplit ? item : Array.isArray(item) ? [] : {}]);
    if ((total += weight) <= PIECE_WEIGHT) continue;
    yield { path, entries };
    [entries, total] = [[], 0];
    if (isSplit) yield* piecesOf(item, [...path, key]);
  }
  yield { path, entries };
}

function pack(whole: unknown): Parcel {
  if (weigh(whole) <= PIECE_WEIGHT) return { whole };
  const pieces = piecesOf({ whole }, []);
  return proxy(() => pieces.next().value);
}

async function unpack(parcel: Parcel): Promise<unknown> {
  if (typeof parcel !== 'function') return parcel.whole;
  const [next, root] = [parcel as unknown as Remote<NextPiece>, {} as Container];
  for (let piece; (piece = await next());) {
    const container = piece.path.reduce((outer, key) => outer[key] as Container, root);
    // Not by assignment, since a file may have a key named __proto__.
    for (const [key, value] of piece.entries)
      Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
  }
  next[releaseProxy]();
  return root.whole;
}

type Api = Record<string, (...values: never[]) => unknown>;
type Call = (name: string, values: Parcel) => Promise<Parcel>;

export type RemoteApi<Own extends Api> = {
  [Name in keyof Own]: (...values: Parameters<Own[Name]>) => Promise<Awaited<ReturnType<Own[Name]>>>;
};

/** `apiWith` gives an object that has the named function, and so can load its script when it is first called. */
export function exposeInParcels(apiWith: (name: string) => Api | Promise<Api>, endpoint?: Endpoint): void {
  const call: Call = async (name, values) =>
    pack(await (await apiWith(name))[name](...((await unpack(values)) as never[])));
  expose(call, endpoint);
}

/** Neither side may change a value that it has sent. A small call can overtake a large one. */
export function wrapInParcels<Own extends Api>(endpoint: Worker | MessagePort): RemoteApi<Own> {
  const [call, started] = [wrap(endpoint) as unknown as Call, firstAnswer(endpoint)];
  return new Proxy({} as RemoteApi<Own>, {
    get:
      (_, name: string) =>
      (...values: unknown[]) =>
        Promise.all([call(name, pack(values)), started]).then(([result]) => unpack(result)),
  });
}
