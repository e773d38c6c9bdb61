import type { JobWatch, Model } from '../models/model';
import { randomKey } from '../stats/random';
import type { Readout, ReadoutRun, ResampleSettings } from '../store/run';
import { taskById } from '../tasks/catalogue';
import type { Trace } from '../tasks/task';
import { measureReadouts } from './readout';

export interface Writing {
  trace: Trace;
  /** All of them so far. */
  readouts: Readout[];
}

/**
 * Lets the model write a trace's reasoning, and yields it a sentence at a time. Given a run, it pauses after each
 * sentence to read the new boundary out.
 */
export async function* writeTrace(
  model: Model,
  blank: Trace,
  settings: ResampleSettings,
  run: ReadoutRun | null,
  { signal }: JobWatch,
): AsyncGenerator<Writing[]> {
  const { split } = taskById(blank.task);
  let [text, tokens, ended] = ['', 0, false];
  let writing: Writing = { trace: blank, readouts: [] };

  async function publish(): Promise<Writing[]> {
    const reasoning = model.format.reasoningOf(text, ended);
    // The last sentence may still grow.
    const sentences = split(reasoning).slice(0, ended ? undefined : -1);
    const trace = { ...blank, reasoning: reasoning.slice(0, sentences.at(-1)?.end ?? 0), sentences };
    const readouts = writing.readouts.filter(
      ({ boundary }) => sentences[boundary - 1]?.end === writing.trace.sentences[boundary - 1]?.end,
    );
    if (run)
      for await (const batch of measureReadouts(model, { ...run, trace, readouts }, { signal }))
        readouts.push(...batch);
    return [(writing = { trace, readouts })];
  }

  while (!ended) {
    const jobs = [
      {
        prefix: model.format.prefix(blank.prompt, text, 'analysis'),
        seed: randomKey(settings.seed, text.length)[0],
        indices: [0],
      },
    ];
    const settled = text;
    for await (const pieces of model.sample({
      signal,
      jobs,
      settings: { ...settings, maxTokens: settings.maxTokens - tokens },
    })) {
      for (const piece of pieces)
        [text, tokens] = [(piece.restart ? settled : text) + piece.text, tokens + piece.tokens];
      ended = pieces.some((piece) => piece.end) || model.format.endsReasoning(text);
      if (ended) break;
      if (split(text).length <= writing.trace.sentences.length + 1) continue;
      if (run) break;
      yield await publish();
    }
    yield await publish();
  }
}
