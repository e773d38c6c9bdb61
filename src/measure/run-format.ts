import { InputError } from '../input-error';
import type { ChatFormat } from '../models/chat-format';
import type { Model, ModelInfo } from '../models/model';

/** The format in which a model adds to a run. Results that were framed in two ways must never be pooled. */
export function formatForRun(model: Model, run: { model: ModelInfo }): ChatFormat {
  if (run.model.chatFormat === model.info.chatFormat) return model.format;
  throw new InputError("This run's prompts were framed otherwise than the loaded model's are, so nothing can join it.");
}
