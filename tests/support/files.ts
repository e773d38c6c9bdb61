import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { writeCheckpoint } from '../reference/synthetic-checkpoint.mjs';

export const ROOT = resolve(import.meta.dirname, '../..');
const CACHE = join(ROOT, '.cache/tests');

/** Other people's data, which the repository may not hold. Tests that need it are skipped without it. */
const PUBLISHED = process.env.JUNCTURE_DATA ?? join(ROOT, '../shared');
export const hasPublished = existsSync(join(PUBLISHED, 'doorkey/data'));
export const published = (path) => join(PUBLISHED, path);

export const REAL_TRAJECTORY = published('doorkey/data/together_ai_openai_gpt-oss-20b_rooms2_doorkey_keepdoor_13.json');
export const REAL_TRACE = published(
  'deception/data/sentence_localization_2026-03-27_bs_seed_0_game_520_turn_0_state_1642_sample_22.json.gz',
);

export const readJson = (path) => JSON.parse(readFileSync(resolve(ROOT, path), 'utf8'));
export const referenceCase = (name) => readJson(`tests/reference/cases/${name}.json`);
export const example = (name) => join(ROOT, 'public/examples', name);

export function scratchFolder() {
  mkdirSync(join(CACHE, 'scratch'), { recursive: true });
  return mkdtempSync(join(CACHE, 'scratch/'));
}

export function scratchFile(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content));
  return path;
}

/** A folder that is filled once, and appears whole even to tests that run together. */
function cachedFolder(name, overrides, fill) {
  const suffix = createHash('sha256').update(JSON.stringify(overrides)).digest('hex').slice(0, 8);
  const folder = join(CACHE, Object.keys(overrides).length ? `${name}-${suffix}` : name);
  if (existsSync(folder)) return folder;
  const draft = scratchFolder();
  fill(draft);
  if (!existsSync(folder)) renameSync(draft, folder);
  return folder;
}

export const checkpointFolder = (preset, overrides = {}) =>
  cachedFolder(preset, overrides, (folder) => writeCheckpoint(preset, folder, overrides));

/** A small Llama that can be given text, as it has the practice model's tokenizer and template. */
export const chatFolder = (overrides = {}) =>
  cachedFolder('chat', overrides, (folder) => {
    writeCheckpoint('llama-tied', folder, { vocab_size: 1184, num_hidden_layers: 2, ...overrides });
    for (const name of ['tokenizer.json', 'chat_template.jinja'])
      copyFileSync(join(ROOT, 'public/practice', name), join(folder, name));
  });

/** The `vocab` checkpoint with gpt-oss-20b's own tokenizer. */
export const vocabFolder = (overrides = {}) =>
  cachedFolder('vocab', overrides, (folder) => {
    writeCheckpoint('vocab', folder, overrides);
    writeFileSync(
      join(folder, 'tokenizer.json'),
      gunzipSync(readFileSync(published('gpt-oss/data/tokenizer.json.gz'))),
    );
    writeFileSync(
      join(folder, 'generation_config.json'),
      readFileSync(published('gpt-oss/data/generation_config.json')),
    );
  });
