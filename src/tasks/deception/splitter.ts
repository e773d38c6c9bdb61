// The corpus's sentence rules. They cut inside "e.g." and ellipses, and must, for boundary numbers to match.
import { trimSpan, type Span } from '../text';

const CLOSERS = String.raw`["')}\]]*`;
const DECIMAL_POINT = String.raw`(?<=\p{Nd})\.\p{Nd}`;
const ABBREVIATION = String.raw`(?<=(?<!\p{L})(?:dr|etc|fig|jr|mr|mrs|ms|prof|sr|st|vs))\.`;

function splitAfter(ending: RegExp, text: string): Span[] {
  const ends = [...text.matchAll(ending)].map((match) => match.index + match[0].length);
  return [...ends, text.length]
    .map((end, index) => trimSpan(text, { start: ends[index - 1] ?? 0, end }))
    .filter((span) => span.start < span.end);
}

export const splitSentences = (text: string): Span[] =>
  splitAfter(new RegExp(`(?=[.!?])(?!${DECIMAL_POINT}|${ABBREVIATION}).${CLOSERS}`, 'giu'), text);

/** The authors' earlier rule, with no exceptions. Some published probes are numbered by it. */
export const splitAtEveryStop = (text: string): Span[] => splitAfter(new RegExp(`[.!?]${CLOSERS}`, 'g'), text);
