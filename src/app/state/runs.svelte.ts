import type { Run } from '../../store/run';

class Runs {
  /** Newest first. */
  all = $state.raw<Run[]>([]);

  get<Kind extends Run>(id: string): Kind {
    return this.all.find((run) => run.id === id) as Kind;
  }

  put<Kind extends Run>(run: Kind): Kind {
    const known = this.get(run.id);
    if (known !== run) this.all = known ? this.all.map((other) => (other === known ? run : other)) : [run, ...this.all];
    return run;
  }
}

export const runs = new Runs();
