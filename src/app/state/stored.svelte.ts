import * as v from 'valibot';
import { notices } from './notices.svelte';

/** A small value kept in this browser. The key's number is its format's version. One that does not fit the schema is ignored. */
export class Stored<Schema extends v.GenericSchema> {
  private current = $state.raw<v.InferOutput<Schema>>();

  constructor(
    private readonly key: string,
    private readonly schema: Schema,
    private readonly initial: v.InferOutput<Schema>,
  ) {
    this.read();
    addEventListener('storage', () => this.read());
  }

  get value(): v.InferOutput<Schema> {
    return this.current ?? this.initial;
  }

  set value(value: v.InferOutput<Schema>) {
    this.current = value;
    void notices.attempt(() => localStorage.setItem(`juncture.${this.key}`, JSON.stringify(value)));
  }

  private read(): void {
    try {
      this.current = v.parse(this.schema, JSON.parse(localStorage.getItem(`juncture.${this.key}`) ?? ''));
    } catch {
      this.current = undefined;
    }
  }
}
