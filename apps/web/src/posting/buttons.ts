/** Which of a posting form's buttons was pressed. With none, it saves. `schedule` saves, and then asks when. */
export function buttonIn(fields: URLSearchParams): 'post' | 'preview' | 'schedule' | 'save' {
  return (['preview', 'post', 'schedule'] as const).find((name) => fields.has(`${name}_button`)) ?? 'save';
}
