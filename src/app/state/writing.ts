import { proxy } from 'comlink';
import { newReadoutRun } from '../../measure/readout';
import type { Writing } from '../../measure/write-trace';
import { doorKey } from '../../tasks/doorkey/task';
import type { Trace } from '../../tasks/task';
import type { ReadoutRun, Run, Subject } from '../../store/run';
import { newResampleRun } from '../../measure/probe';
import { Job, jobs } from './jobs.svelte';
import { model } from './model.svelte';
import { opener } from './opening.svelte';
import { runs } from './runs.svelte';
import { Workbench } from './workbench.svelte';
import { instrument } from './workers';

/** Lets the model reason about a new scenario, on screen. Its run saves the trace as it grows. */
export async function writeNewTrace(blank: Trace, seed: number): Promise<void> {
  const info = await model.loaded();
  const subject: Subject = {
    trace: blank,
    source: { kind: 'generated', name: `Written by ${info.name} with seed ${seed}` },
  };
  const bench = new Workbench(subject, blank.id);
  // A prompt that the model's template refuses must fail while its form is still on screen.
  await instrument.exactPrompt({ trace: blank, boundary: 0, settings: bench.settings });
  const run: Run = runs.add(
    blank.task === doorKey.id
      ? newReadoutRun(subject, info, bench.date)
      : newResampleRun(subject, info, bench.settings),
  );
  opener.show({ bench, reference: `run:${run.id}` });

  function report(writings: Writing[]): void {
    const { trace, readouts } = writings.at(-1) ?? {};
    if (!trace || !readouts) return;
    runs.change(run.id, 'withWriting', { trace, readouts });
    const follows = bench.cursor === bench.last;
    bench.branches = bench.branches.with(0, { ...subject, trace });
    bench.moveTo(follows ? bench.last : bench.cursor);
  }
  bench.writing = true;
  await jobs.add(new Job(`Writing “${blank.id}”`, run.id), () =>
    instrument.write(
      blank,
      { ...bench.settings, seed },
      run.method === 'readout' ? (run as ReadoutRun) : null,
      proxy(report),
    ),
  );
  bench.writing = false;
}
