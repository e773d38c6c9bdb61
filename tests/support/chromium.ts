import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));

const installed = () =>
  [
    process.env.CHROME_PATH,
    ...NAMES.flatMap(onPath),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    join(process.env.PROGRAMFILES ?? '', 'Google/Chrome/Application/chrome.exe'),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));

function install() {
  const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get', 'update');
    run('apt-get', 'install', '-y', 'chromium', 'libvulkan1');
  }
  if (!installed()) run(process.execPath, 'node_modules/playwright-core/cli.js', 'install', 'chromium');
  return installed();
}

export const findChromium = () => installed() ?? install();

/** The Vulkan driver file of the software adapter that ships with Chromium. */
export const findSwiftShader = () =>
  [dirname(realpathSync(findChromium())), '/usr/lib/chromium', '/usr/lib/chromium-browser']
    .map((folder) => join(folder, 'vk_swiftshader_icd.json'))
    .find(existsSync);

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run'];
// Headless Chromium offers an adapter only with the first flag, and none of any kind with the second.
export const launchOptions = (webgpu = true) => ({
  executablePath: findChromium(),
  args: [...QUIET, webgpu ? '--enable-unsafe-webgpu' : '--disable-gpu'],
});
