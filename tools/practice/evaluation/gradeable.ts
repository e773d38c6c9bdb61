import { CHANNELS } from '../../../src/models/transcript';
import type { Model } from '../../../src/models/model';
import { randomStream } from '../../../src/stats/random';
import { SCRIPTS } from '../reasoning/scripts';
import { continueEach, heldOutTraces, share } from './held-out';

const SCENARIOS = 200;

export async function reportGradeable(model: Model): Promise<void> {
  console.log('Gradeable continuations: one for each held-out scenario, from a random boundary');
  const random = randomStream(1);
  for (const script of SCRIPTS) {
    const traces = heldOutTraces(script, SCENARIOS);
    for (const channel of CHANNELS) {
      const cuts = traces.map((trace) => ({ trace, boundary: Math.floor(random() * (trace.sentences.length + 1)) }));
      const results = await continueEach(model, cuts, channel);
      console.log(`  ${script.setting.game}, ${channel}: ${share(results.map(({ grade }) => grade.outcome !== null))}`);
    }
  }
}
