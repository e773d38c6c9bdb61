// Prints the figures of docs/practice-model.md, as the engine measures them. Usage: evaluate.ts [CHECKPOINT_FOLDER]
import { Arguments } from '../../src/cli/arguments';
import { loadModel } from '../../src/cli/model-options';
import { reportAgreement } from './evaluation/agreement';
import { reportCurves } from './evaluation/curves';
import { reportGradeable } from './evaluation/gradeable';

const model = await loadModel(new Arguments([], { model: process.argv[2] }));
console.log(`Checkpoint ${model.info.fingerprint} on ${model.info.device}`);
await reportAgreement(model);
await reportGradeable(model);
await reportCurves(model);
// Dawn keeps the event loop alive.
process.exit(0);
