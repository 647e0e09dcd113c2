/** Puts ids at the given positions, from 1. The others keep their order and make room, so one number moves one item. */
export function rearranged(current: number[], positions: Map<number, number>): number[] {
  const moved = new Set(current.filter((id, index) => (positions.get(id) ?? index + 1) !== index + 1));
  const order = current.filter((id) => !moved.has(id));
  let earliest = 0;
  for (const id of [...moved].sort((a, b) => positions.get(a)! - positions.get(b)!)) {
    earliest = Math.max(positions.get(id)!, earliest + 1);
    order.splice(earliest - 1, 0, id);
  }
  return order;
}
