// llama.cpp's Vulkan build on the same adapter, without the matrix units that browsers lack.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const env = {
  GGML_VK_VISIBLE_DEVICES: '0',
  ...process.env,
  GGML_VK_DISABLE_COOPMAT: '1',
  GGML_VK_DISABLE_COOPMAT2: '1',
};

export function peer(gguf, folder = '') {
  const run = (program, args) =>
    execFileSync(join(folder, program), ['-m', gguf, '-dev', 'Vulkan0', '-ngl', '99', ...args.split(' ')], {
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
  const bench = (args) => JSON.parse(run('llama-bench', `${args} -o json`))[0].avg_ns / 1e9;
  return {
    promptSeconds: (tokens, repeats = 1) => bench(`-p ${tokens} -n 0 -r ${repeats}`),
    loneStepSeconds: (steps) => bench(`-p 0 -n ${steps} -r 1`) / steps,
    batchStepSeconds: (prefix, count, steps) =>
      JSON.parse(
        /^\{.*/m.exec(
          run(
            'llama-batched-bench',
            `-c 16384 -kvu -pps -npp ${prefix} -ntg ${steps} -npl ${count} --output-format jsonl`,
          ),
        )[0],
      ).t_tg / steps,
  };
}
