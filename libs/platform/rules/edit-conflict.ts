/** The form was opened before someone else's edit was saved. */
export class EditConflict extends Error {}

/** `basedOn` is the count of edits when the form was opened. A script that sends none saves regardless. */
export function refuseIfEditedSince(saved: { edits: number }, basedOn: number | undefined): void {
  if (basedOn !== undefined && basedOn !== saved.edits) throw new EditConflict();
}
