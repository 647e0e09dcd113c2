import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify';
import { FileReply } from './replies.js';

type Row = (string | number)[];

/** A cell that begins like a formula stays text. Without the byte order mark, Excel would misread all but English. */
export function spreadsheet(name: string, rows: Iterable<Row> | AsyncIterable<Row>): FileReply {
  const options = { bom: true, record_delimiter: 'windows', escape_formulas: true, quoted_match: /[;\t\r\n]/ } as const;
  // A negative number is no formula.
  const cast = { number: (value: number) => ({ value: String(value), escape_formulas: false }) };
  return new FileReply('text/csv; charset=utf-8', Readable.from(rows).compose(stringify({ ...options, cast }))).savedAs(
    name,
  );
}
