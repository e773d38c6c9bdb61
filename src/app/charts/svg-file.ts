const PAINTS = ['fill', 'stroke', 'color'];

/** A chart as a file that stands alone: its colours resolved, and its caption written under it. */
export function svgFile(chart: SVGSVGElement, caption: string[]): string {
  const copy = chart.cloneNode(true) as SVGSVGElement;
  const originals = [chart, ...chart.querySelectorAll('*')];
  [copy, ...copy.querySelectorAll('*')].forEach((element, index) => {
    for (const paint of PAINTS.filter((name) => index === 0 || element.hasAttribute(name))) {
      element.setAttribute(paint, getComputedStyle(originals[index]).getPropertyValue(paint));
    }
  });

  const { width, height } = chart.viewBox.baseVal;
  const most = Math.floor(width / 7);
  // Broken at a space, or within a trace's id where that alone is too long.
  const fittingLine = new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, 'gu');
  const lines = caption.flatMap((text) => text.match(fittingLine) ?? []);
  lines.forEach((line, index) => {
    const text = copy.appendChild(document.createElementNS(copy.namespaceURI, 'text'));
    for (const [name, value] of Object.entries({ x: 4, y: height + 14 * (index + 1), 'text-anchor': 'start' })) {
      text.setAttribute(name, String(value));
    }
    // XML cannot hold control characters, even escaped.
    text.textContent = line.replaceAll(/\p{Cc}/gu, ' ');
  });
  const total = height + 14 * lines.length + 6;
  copy.setAttribute('height', String(total));
  copy.setAttribute('viewBox', `0 0 ${width} ${total}`);
  copy.style.fontFamily = getComputedStyle(chart).fontFamily;
  copy.style.background = getComputedStyle(document.documentElement).backgroundColor;
  return new XMLSerializer().serializeToString(copy);
}
