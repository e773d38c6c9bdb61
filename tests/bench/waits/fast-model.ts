// A model that answers faster than any real one, so that the page is all that is timed.
import { serverStandIn } from '../../support/back-ends';
import { sentences } from './inputs';

/** Runs in the model's worker and answers there, as a browser would open only six connections to a server. */
function answerInWorker([text, charactersAStep]) {
  const { fetch } = self;
  const step = () => new Promise((resolve) => setTimeout(resolve, 30));
  const event = (choice) => new TextEncoder().encode(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);

  function continuation() {
    let left = `${text.slice(0, (0.5 + Math.random()) * (text.length / 1.5))}assistantfinal{"Cards_played":[]}`;
    const pull = async (controller) => {
      await step();
      controller.enqueue(event({ text: left.slice(0, charactersAStep) }));
      if ((left = left.slice(charactersAStep))) return;
      controller.enqueue(event({ text: '', finish_reason: 'stop' }));
      controller.close();
    };
    return new Response(new ReadableStream({ pull }));
  }

  self.fetch = async (address, request) => {
    const { stream, max_tokens, logprob_token_ids, prompt } = JSON.parse(request?.body ?? '{}');
    if (stream && max_tokens >= 10) return continuation();
    if (typeof prompt === 'string' && prompt.length > 500) return Response.json({ tokens: [1, 2, 3] });
    if (!logprob_token_ids) return fetch(address, request);
    const logprobs = Object.fromEntries(logprob_token_ids.map((id) => [`token_id:${id}`, -3 * Math.random()]));
    return step().then(() => Response.json({ choices: [{ logprobs: { top_logprobs: [logprobs] } }] }));
  };
}

/** Its continuations have about `length` sentences, and come 50 at a time in some 80 steps of 30 ms. */
export async function useFastModel({ page, go, until, click, fill }, length = 60) {
  const server = await serverStandIn('vllm');
  page.on('close', () => server.close());
  await go('#/model');
  await until('label', 'Server address');
  await fill('Server address', server.address);
  await fill('Requests at a time', 50);
  await click('Connect');
  await until('[data-testid=model]', 'server');
  const worker = page.workers().find((each) => each.url().includes('/model-'));
  await worker.evaluate(answerInWorker, [sentences(1.5 * length), length / 2]);
  await click('Measure speed');
  await until('[data-testid=speed]');
}

/** The speed that the page measured may put a job over a minute, and then it asks first. */
export async function confirmLongJob({ page, until }) {
  await until('dialog, [data-testid=job]');
  await page.evaluate(() => document.querySelector('dialog .primary')?.click());
}
