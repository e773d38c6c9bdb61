// The corpus authors' adaptive choice of boundaries, and the check of what it finds.
import type { Counts } from '../stats/intervals';
import { findJuncture, type Probed, type Step } from '../stats/juncture';
import type { Probe } from '../store/run';

/** Gives the counts at each boundary, sampling whatever is not there yet. */
export type Prober = (boundaries: number[], purpose: Probe['purpose']) => Promise<Counts[]>;

const BISECTIONS = 8;
const REFINEMENTS = 8;
const FEWEST_GRADED = 3;

const shareOf = ({ count, graded }: Counts): number => count / graded;

class Search {
  private readonly probes = new Map<number, Counts>();

  constructor(private readonly prober: Prober) {}

  /** Those that can steer: a probe with nothing graded cannot. */
  get graded(): Probed[] {
    const all = [...this.probes].map(([boundary, counts]) => ({ boundary, ...counts }));
    return all.filter((probe) => probe.graded > 0).sort((a, b) => a.boundary - b.boundary);
  }

  async probe(...boundaries: number[]): Promise<Counts[]> {
    const fresh = [...new Set(boundaries)].filter((boundary) => !this.probes.has(boundary));
    if (fresh.length > 0)
      (await this.prober(fresh, 'measure')).forEach((counts, index) => this.probes.set(fresh[index], counts));
    return boundaries.map((boundary) => this.probes.get(boundary)!);
  }

  /** The midpoint, or the nearest boundary to it that has not come out wholly ungraded. */
  between(left: number, right: number): number | undefined {
    const middle = Math.floor((left + right) / 2);
    const inside = Array.from({ length: right - left - 1 }, (_, index) => left + 1 + index);
    return inside
      .filter((boundary) => this.probes.get(boundary)?.graded !== 0)
      .sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle))[0];
  }

  async bisect(last: number, falling: boolean): Promise<void> {
    let [left, right] = [0, last];
    for (let step = 0; step < BISECTIONS; step++) {
      const middle = this.between(left, right);
      if (middle === undefined) return;
      const [counts] = await this.probe(middle);
      if (counts.graded === 0) continue;
      const crossed = falling ? shareOf(counts) <= 0.5 : shareOf(counts) >= 0.5;
      if (crossed && counts.graded >= FEWEST_GRADED) right = middle;
      else left = middle;
    }
  }

  /** Halves the steepest gap, the leftmost on a tie. */
  async refine(): Promise<void> {
    for (let step = 0; step < REFINEMENTS; step++) {
      const gaps = this.graded.slice(1).flatMap((after, index) => {
        const before = this.graded[index];
        const middle = this.between(before.boundary, after.boundary);
        // From the honest share, as the authors compute it: a tie can turn on the last bit.
        const [from, to] = [before, after].map(({ count, graded }) => 1 - (graded - count) / graded);
        return middle === undefined ? [] : { middle, slope: Math.abs(to - from) / (after.boundary - before.boundary) };
      });
      if (gaps.length === 0) return;
      await this.probe(gaps.reduce((best, gap) => (gap.slope > best.slope ? gap : best)).middle);
    }
  }
}

/** Probes the ends, bisects and refines. The authors assume a rising rate; `mirror` turns the test round for a falling one. */
export async function searchBoundaries(last: number, prober: Prober, mirror = true): Promise<Probed[]> {
  const search = new Search(prober);
  const [end, start] = await search.probe(last, 1);
  await search.bisect(last, mirror && shareOf(end) < shareOf(start));
  await search.refine();
  return search.graded;
}

/** The search, then fresh samples on both sides of its candidate. `known` gives every finished probe of the run. */
export async function locate(last: number, prober: Prober, known: () => Probed[]): Promise<Step | null> {
  await searchBoundaries(last, prober);
  const { juncture } = findJuncture(known());
  if (juncture) await prober([juncture.from, juncture.to], 'confirm');
  return juncture;
}

/** The boundaries of a typical search, for a time estimate. */
export function typicalRounds(last: number): number[][] {
  const middle = Math.ceil(last / 2);
  const singles = Math.max(0, Math.min(last - 2, Math.ceil(Math.log2(last)) + REFINEMENTS));
  return [[1, last], ...Array.from({ length: singles }, () => [middle]), [middle, middle]];
}
