/** Which of a posting form's buttons was pressed. With none, it saves. */
export function buttonIn(fields: URLSearchParams): 'post' | 'preview' | 'save' {
  if (fields.has('preview_button')) return 'preview';
  return fields.has('post_button') ? 'post' : 'save';
}
