import { folded } from './folding.js';
import { MalformedQuery, QUERY_LIMITS, type QueryNode, type SortOrder, type TextField } from './query-tree.js';
import { isSearchable } from './search-terms.js';
import { type Token, tokensOf } from './tokens.js';

export interface ParsedQuery {
  /** All of these must hold. */
  clauses: QueryNode[];
  sort: SortOrder | null;
}

/** These scripts are searched by runs of characters, so a wildcard among them adds nothing. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/u;
const NOT_IN_A_WORD = /[^\p{L}\p{N}\p{M}'_*?]+/u;

/**
 * Reads the query box. NOT binds most tightly, then AND, which a space also means, then OR.
 *
 *     either = both { "OR" both }
 *     both   = one { ["AND"] one }
 *     one    = "NOT" one | field one | "(" either ")" | word | quoted | clause
 */
export function parseQuery(query: string): ParsedQuery {
  if (query.length > QUERY_LIMITS.length) throw new MalformedQuery('too long', QUERY_LIMITS.length);
  const tokens = tokensOf(query);
  const terms = tokens.filter(({ kind }) => kind !== 'sort');
  const sort = tokens.findLast((token) => token.kind === 'sort')?.order ?? null;
  if (terms.length === 0) return { clauses: [], sort };

  // Punctuation alone is no reason to list every work.
  const tree = new Parser(terms).whole() ?? { kind: 'any', parts: [] };
  return { clauses: tree.kind === 'all' ? tree.parts : [tree], sort };
}

/** Each method gives null for a piece that has nothing to search for, such as a lone dash. */
class Parser {
  private clauses = 0;
  private wildcards = 0;

  constructor(private readonly tokens: Token[]) {}

  whole(): QueryNode | null {
    const tree = this.either(0);
    if (this.tokens[0]) throw new MalformedQuery('unopened bracket', this.tokens[0].position);
    return tree;
  }

  private either(depth: number, field?: TextField): QueryNode | null {
    const parts = [this.both(depth, field)];
    while (this.tokens[0]?.kind === 'OR') {
      this.needSomethingAfter(this.tokens.shift()!);
      parts.push(this.both(depth, field));
    }
    return joined('any', parts);
  }

  private both(depth: number, field?: TextField): QueryNode | null {
    const parts = [];
    for (let next; (next = this.tokens[0]) && next.kind !== ')';) {
      if (next.kind === 'OR' || next.kind === 'AND') {
        if (parts.length === 0) throw new MalformedQuery('nothing before', next.position);
        if (next.kind === 'OR') break;
        this.needSomethingAfter(this.tokens.shift()!);
      }
      parts.push(this.one(depth, field));
    }
    return joined('all', parts);
  }

  private one(depth: number, field?: TextField): QueryNode | null {
    const token = this.tokens.shift()!;
    if (depth > QUERY_LIMITS.depth) throw new MalformedQuery('too deep', token.position);
    switch (token.kind) {
      case 'NOT': {
        this.needSomethingAfter(token);
        const part = this.one(depth + 1, field);
        return part && { kind: 'not', part };
      }
      case 'field':
        this.needSomethingAfter(token);
        return this.one(depth + 1, token.field);
      case '(': {
        const group = this.either(depth + 1, field);
        if (!this.tokens.shift()) throw new MalformedQuery('unclosed bracket', token.position);
        return group;
      }
      case 'quoted':
        return this.phrase(token.text, token.position, field);
      case 'word':
        return this.word(token.text, token.position, field);
      default:
        return token.kind === 'clause' ? this.counted(token.node, token.position) : null;
    }
  }

  private word(text: string, position: number, field?: TextField): QueryNode | null {
    if (!/[*?]/.test(text) || !isSearchable(text) || UNSPACED.test(text)) return this.phrase(text, position, field);
    const pieces = folded(text).split(NOT_IN_A_WORD).filter(isSearchable);
    return joined(
      'all',
      pieces.map((piece) => this.pattern(piece, position, field)),
    );
  }

  private pattern(text: string, position: number, field?: TextField): QueryNode | null {
    // In `Who are you?` the mark may be only a mark.
    const plain = /^[^*?]+\?*$/.test(text) ? this.phrase(text, position, field) : null;
    const isEarly = text.search(/[*?]/) < QUERY_LIMITS.lettersBeforeWildcard;
    if (plain && isEarly) return plain;
    if (isEarly) throw new MalformedQuery('early wildcard', position);
    if (
      ++this.wildcards > QUERY_LIMITS.wildcards ||
      text.match(/\*+|\?+/g)!.length > 3 ||
      /\*.*\?{4}/.test(text) ||
      text.length > 50
    )
      throw new MalformedQuery('too many wildcards', position);
    return joined('any', [plain, this.counted({ kind: 'pattern', field, text: text.replace(/\*+/g, '*') }, position)]);
  }

  private phrase(text: string, position: number, field?: TextField): QueryNode | null {
    return isSearchable(text) ? this.counted({ kind: 'phrase', field, text }, position) : null;
  }

  private counted(node: QueryNode, position: number): QueryNode {
    if (++this.clauses > QUERY_LIMITS.clauses) throw new MalformedQuery('too many clauses', position);
    return node;
  }

  private needSomethingAfter({ position }: Token): void {
    if ([undefined, ')', 'AND', 'OR'].includes(this.tokens[0]?.kind))
      throw new MalformedQuery('nothing after', position);
  }
}

function joined(kind: 'all' | 'any', found: (QueryNode | null)[]): QueryNode | null {
  const parts = found.filter((part) => part !== null);
  return parts.length > 1 ? { kind, parts } : (parts[0] ?? null);
}
