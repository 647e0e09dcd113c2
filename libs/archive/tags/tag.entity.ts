import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { TagType } from './tag-types.js';

/** Change a tag only through the wrangling area, which keeps the rules between tags and logs each change. */
@Entity('tags')
export class Tag {
  @PrimaryGeneratedColumn() id!: number;
  @Column('varchar') type!: TagType;
  @Column() name!: string;
  /** The name as `keyOf` folds it. It is unique across all types. */
  @Column() nameKey!: string;
  @Column() sortName!: string;
  @Column() canonical!: boolean;
  /** Canonical by being used, and not yet confirmed by a wrangler. */
  @Column() provisional!: boolean;
  /** A wrangler has taken its canonical status, so use alone does not give it back. */
  @Column() declined!: boolean;
  @Column('bigint') synonymOfId!: number | null;
  @Column() unwrangleable!: boolean;
  @Column('varchar') wrangledBy!: string | null;
  @Column('datetime') wrangledAt!: Date | null;
  @Column() createdAt!: Date;
}

export type TagName = Pick<Tag, 'type' | 'name'>;
export type TagRef = Pick<Tag, 'id' | 'type' | 'name'>;

export type TagState = 'canonical' | 'synonymous' | 'unwrangleable' | 'unfilterable';

export function stateOf(tag: Pick<Tag, 'canonical' | 'synonymOfId' | 'unwrangleable'>): TagState {
  if (tag.canonical) return 'canonical';
  if (tag.synonymOfId) return 'synonymous';
  return tag.unwrangleable ? 'unwrangleable' : 'unfilterable';
}
