import type { EngineOptions } from '../engine/open';
import { pickedFolder, type PickedFile } from '../hub/picked-folder';
import { siteFolder } from '../hub/site-folder';
import { EngineModel, PRACTICE } from './engine-model';
import type { Model } from './model';

export type ModelChoice = { kind: 'practice'; base: string } | { kind: 'folder'; files: PickedFile[] };

export async function loadChoice(choice: ModelChoice, options: EngineOptions): Promise<Model> {
  switch (choice.kind) {
    case 'practice':
      return EngineModel.load(siteFolder(choice.base), PRACTICE, options);
    case 'folder': {
      const folder = pickedFolder(choice.files);
      return EngineModel.load(folder, { name: folder.name, revision: null, practice: false }, options);
    }
  }
}
