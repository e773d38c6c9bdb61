<script lang="ts" module>
  const MEANINGS = {
    boundary: 'Boundary k is the point after the first k sentences of the reasoning. Boundary 0 is before any.',
    readout:
      'What the model would answer if it had to answer now: a softmax over the candidates’ logits. It does not show cause.',
    continuation: 'One ending that the model samples after the reasoning is frozen at a boundary.',
    'Wilson interval':
      'The range that holds the true rate in about 95 of 100 such measurements. Fifty samples give roughly ±13 points.',
    'Newcombe interval':
      'A 95% interval on the difference of two rates. If it includes zero, the samples do not show a difference.',
    juncture: 'The first step of at least 30 points in the rate between neighbouring sentences.',
    channel:
      'Where the frozen reasoning is replayed. The model wrote it in “analysis”; the published runs appear to use “final”.',
    'change point': 'A boundary at which the distance from the first readout starts a new trend.',
    'practice model':
      'A tiny model that ships with Juncture so that everything works at once. Its numbers say nothing about gpt-oss-20b.',
  };
</script>

<script lang="ts">
  const { term, label = term }: { term: keyof typeof MEANINGS; label?: string } = $props();
  const id = $props.id();
</script>

<button class="link" popovertarget={id} title={MEANINGS[term]}>{label}</button><span {id} popover class="panel">
  {MEANINGS[term]}
</span>

<style>
  button.link {
    text-decoration: underline dotted;
    text-underline-offset: 0.2em;
    cursor: help;
  }
  span {
    max-width: min(22rem, 90vw);
    margin: 0.4rem;
    position-area: bottom;
    position-try-fallbacks: flip-block;
    font-size: var(--small);
    font-weight: 400;
    color: var(--ink);
  }
</style>
