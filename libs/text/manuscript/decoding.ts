import { decodeBuffer } from 'encoding-sniffer';

/** The bytes are not text in the encoding that the file names, or in UTF-8 if it names none. */
export class NotText extends Error {}

/** `encoding` is what a web server said of it. */
export function textFrom(bytes: Buffer, encoding?: string): string {
  const text = decodeBuffer(bytes, { defaultEncoding: 'utf-8', transportLayerEncodingLabel: encoding });
  // A replacement character that the file does not itself contain stands for a byte that could not be read.
  if (text.includes('\0') || (text.includes('\ufffd') && !bytes.includes('\ufffd'))) throw new NotText();
  return text;
}
