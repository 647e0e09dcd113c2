import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export type TagType =
  'rating' | 'warning' | 'category' | 'media' | 'fandom' | 'relationship' | 'character' | 'freeform';

@Entity('tags')
export class Tag {
  @PrimaryGeneratedColumn() id!: number;
  @Column('varchar') type!: TagType;
  @Column() name!: string;
  /** The name as `keyOf` folds it. It is unique across all types. */
  @Column() nameKey!: string;
  @Column() canonical!: boolean;
}

export type TagName = Pick<Tag, 'type' | 'name'>;
export type TagRef = Pick<Tag, 'id' | 'type' | 'name'>;
