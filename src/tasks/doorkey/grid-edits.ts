import type { Trace } from '../task';
import { renderGrid, type Cell, type Grid } from './grid';
import type { DoorKeyState } from './readout-prompt';

/** Puts a symbol in a cell. The agent, goal and key move there; the agent cannot be painted over. */
export function paint(grid: Grid, { row, column }: Cell, symbol: string): Grid {
  if (grid.cells[row][column] === 'A') return grid;
  const cells = grid.cells.map((symbols) =>
    symbols.map((old) => (old === symbol && 'AGK'.includes(symbol) ? '_' : old)),
  );
  cells[row][column] = symbol;
  return { ...grid, cells, agent: symbol === 'A' ? { row, column } : grid.agent };
}

/** The trace in another state. The prompt that it was written under changes with it. */
export function withGrid(trace: Trace, { cells, carryingKey }: Grid): Trace {
  const gridLines = renderGrid(cells);
  const oldGrid = (trace.context as DoorKeyState).gridLines.join('\n');
  function withState(text: string): string {
    const parts = text.split(oldGrid);
    if (parts.length === 1) return text;
    const after = parts.pop()!.replace(/\b(True|False)\b/, carryingKey ? 'True' : 'False');
    return [...parts, after].join(gridLines.join('\n'));
  }
  const prompt =
    typeof trace.prompt === 'string'
      ? withState(trace.prompt)
      : {
          ...trace.prompt,
          messages: trace.prompt.messages.map((message) => ({ ...message, content: withState(message.content) })),
        };
  return { ...trace, prompt, context: { ...trace.context, gridLines, carryingKey } };
}
