// The receipt shows the logged parts, and two more that never pass through the log.
import type { Part, Turn } from "./turn";

export function receipt(turn: Turn, logged: Part[]) {
  const parts = [...logged];
  if (turn.playbook) parts.push({ lane: "skill", text: turn.playbook });
  if (turn.trigger) parts.push({ lane: "automation", text: turn.trigger });
  return parts.map(({ lane, text }) => ({ lane, chars: text.length }));
}
