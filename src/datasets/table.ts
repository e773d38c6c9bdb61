// Tables as users save them: Parquet, or CSV from a program or a spreadsheet.
import { dsvFormat } from 'd3-dsv';
import { decodeText, messageOf } from '../input';
import { InputError } from '../input-error';

export class Row {
  constructor(
    /** For messages: "table.csv, line 12". */
    readonly place: string,
    private readonly cells: Map<string, unknown>,
  ) {}

  text(column: string): string {
    return String(this.cells.get(column) ?? '').trim();
  }

  /** Null for an empty cell. No column here reaches a thousand, so a comma is a decimal one. */
  optionalNumber(column: string): number | null {
    const text = this.text(column);
    if (text === '' || /^nan$/i.test(text)) return null;
    const match = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)$/i.exec(text);
    if (!match) throw new InputError(`${this.place}: ${column} is "${text.slice(0, 40)}", which is not a number.`);
    return Number(match[1].replace(',', '.')) / (match[2] ? 100 : 1);
  }

  number(column: string): number {
    const value = this.optionalNumber(column);
    if (value === null) throw new InputError(`${this.place}: ${column} is empty.`);
    return value;
  }
}

export interface Table {
  columns: string[];
  rows: Row[];
}

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 50;

const columnName = (header: string): string =>
  header
    .trim()
    .toLowerCase()
    .replaceAll(/[\s-]+/g, '_');

function readCsv(text: string, name: string, key: string): Table {
  const lines = text.split(/\r\n?|\n/);
  for (const [start, line] of lines.slice(0, MAX_TITLE_LINES).entries()) {
    const format = DELIMITERS.map(dsvFormat).find((candidate) =>
      candidate.parseRows(line)[0]?.map(columnName).includes(key),
    );
    if (!format) continue;
    const [header, ...records] = format.parseRows(lines.slice(start).join('\n'));
    const columns = header.map(columnName);
    const twice = columns.find((column, index) => column && columns.indexOf(column) < index);
    if (twice) throw new InputError(`${name}, line ${start + 1}: the column ${twice} appears twice.`);

    const rows: Row[] = [];
    let lineNumber = start + 2;
    for (const cells of records) {
      const place = `${name}, line ${lineNumber}`;
      if (cells.slice(columns.length).some((cell) => cell.trim())) {
        throw new InputError(
          `${place} has ${cells.length} cells, and the header ${columns.length}. A decimal comma needs quotes or semicolons.`,
        );
      }
      if (cells.some((cell) => cell.trim()))
        rows.push(new Row(place, new Map(columns.map((column, index) => [column, cells[index]]))));
      lineNumber += cells.join('').split('\n').length;
    }
    return { columns, rows };
  }
  throw new InputError(`${name} has no header line with the column ${key}. It must be Parquet, or CSV saved as UTF-8.`);
}

async function readParquet(bytes: Uint8Array<ArrayBuffer>, name: string): Promise<Table> {
  const [{ parquetReadObjects }, { compressors }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ]);
  const records = await parquetReadObjects({ file: bytes.slice().buffer, compressors }).catch((error) => {
    throw new InputError(`${name} is a damaged or cut Parquet file: ${messageOf(error)}`);
  });
  return {
    columns: Object.keys(records[0] ?? {}).map(columnName),
    rows: records.map(
      (record, index) =>
        new Row(
          `${name}, row ${index + 1}`,
          new Map(Object.entries(record).map(([header, cell]) => [columnName(header), cell])),
        ),
    ),
  };
}

/** `required` are lower-case column names. The first of them finds the header under any title lines. */
export async function readTable(bytes: Uint8Array<ArrayBuffer>, name: string, required: string[]): Promise<Table> {
  const table =
    decodeText(bytes.subarray(0, 4)) === 'PAR1'
      ? await readParquet(bytes, name)
      : readCsv(decodeText(bytes), name, required[0]);
  const missing = required.filter((column) => !table.columns.includes(column));
  if (missing.length > 0) throw new InputError(`${name} has no column ${missing.join(', ')}.`);
  return table;
}
