import { decodeBuffer } from 'encoding-sniffer';
import { type FeedDocument, NotAFeed, feedLinksIn, readFeed } from '#text/feeds';

export interface FeedSource {
  bytes: Uint8Array;
  contentType: string;
  url: string;
}

/** What is not a feed may be a page that names some. */
export default function readFeedSource({
  bytes,
  contentType,
  url,
}: FeedSource): FeedDocument | { isDamaged: boolean; feedUrls: string[] } {
  const transportLayerEncodingLabel = /charset="?([\w-]+)/i.exec(contentType)?.[1];
  const text = decodeBuffer(Buffer.from(bytes), { defaultEncoding: 'utf-8', transportLayerEncodingLabel });
  try {
    return readFeed(text, url);
  } catch (error) {
    if (!(error instanceof NotAFeed)) throw error;
    return { isDamaged: error.isDamaged, feedUrls: feedLinksIn(text, url) };
  }
}
