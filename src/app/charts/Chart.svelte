<!-- A Plot that fills its width. The cursor is drawn over it, so that stepping does not redraw the chart. -->
<script lang="ts">
  import { plot, type PlotOptions } from '@observablehq/plot';
  import { saveFile } from '../save-file';

  interface Props {
    title: string;
    /** The key to the marks. */
    legend?: string;
    /** Whose numbers these are, for the saved file. */
    source: string;
    options: PlotOptions;
    cursor?: number;
    onmove?(x: number): void;
  }
  const { title, legend = '', source, options, cursor, onmove }: Props = $props();
  // By an observer alone: reading the width at once would lay the page out in the middle of drawing it.
  let box = $state<DOMRectReadOnly>();
  const width = $derived(Math.round(box?.width ?? 0));

  let chart = $state.raw<ReturnType<typeof plot> | null>(null);

  function draw(wanted: PlotOptions): void {
    const svg = plot({
      marginLeft: 44,
      marginRight: 16,
      marginTop: 10,
      style: { fontSize: '12px', fontFamily: 'inherit' },
      ...wanted,
    });
    // Plot labels its groups, which ARIA does not allow for elements without a role.
    for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
    chart = Object.assign(svg, { role: 'img', ariaLabel: title });
  }

  // In a task of its own, so that a screen with several charts never holds the page up.
  $effect(() => {
    const timer = width > 0 ? setTimeout(draw, 0, { width, ...options }) : undefined;
    return () => clearTimeout(timer);
  });
  const scale = $derived(chart?.scale('x'));

  async function save(): Promise<void> {
    const { svgFile } = await import('./svg-file');
    await saveFile(`${title}.svg`, svgFile(chart as SVGSVGElement, [`${title}. ${legend}`, source]));
  }

  function point(event: PointerEvent & { currentTarget: HTMLElement }): void {
    const offset = event.clientX - event.currentTarget.getBoundingClientRect().left;
    if (event.buttons === 1 && scale?.invert) onmove?.(Math.round(scale.invert(offset)));
  }
</script>

<figure>
  <figcaption class="row apart note">
    <span><b>{title}.</b> {legend}</span>
    <button class="link" aria-label="Save “{title}” as SVG" onclick={save}> SVG </button>
  </figcaption>
  <div
    class={['area', { movable: onmove }]}
    role="presentation"
    bind:contentRect={box}
    onpointerdown={point}
    onpointermove={point}
    style:min-height="{options.height}px"
  >
    <div {@attach (element) => element.replaceChildren(chart ?? '')}></div>
    {#if scale && cursor !== undefined}
      <div
        class="cursor"
        style:translate="calc({scale.apply(cursor)}px - 50%)"
        style:width="{Math.max(4, scale.apply(1) - scale.apply(0))}px"
        style:bottom="{options.marginBottom ?? 30}px"
      ></div>
    {/if}
  </div>
</figure>

<style>
  figcaption {
    flex-wrap: nowrap;
    align-items: start;
  }
  figcaption button {
    flex: none;
  }
  b {
    font-weight: 600;
    color: var(--ink);
  }
  .area {
    position: relative;
    touch-action: pan-y;
    user-select: none;
  }
  /* A layer of its own, so that a step repaints none of its marks. */
  .area > :first-child {
    will-change: transform;
  }
  .movable {
    cursor: ew-resize;
  }
  .cursor {
    position: absolute;
    top: 4px;
    left: 0;
    border: 1.5px solid var(--ink);
    border-radius: 3px;
    transition: translate 0.12s;
    will-change: translate;
    pointer-events: none;
  }
</style>
