// Assembles the prompt of one gateway turn.
import type { Part, Turn } from "./turn";

export function assemble(turn: Turn): Part[] {
  const parts: Part[] = [
    { lane: "system_prompt", text: turn.persona },
    { lane: "ground_truth", text: turn.facts },
    { lane: "memory", text: turn.recalled.join("\n") },
    { lane: "history", text: turn.transcript },
    { lane: "brainloader", text: "" },
    { lane: turn.isWorkbench ? "workbench" : "scope", text: turn.focus },
  ];
  if (turn.isFirst) parts.push({ lane: "bootstrap", text: turn.briefing });
  for (const text of turn.toolOutput) parts.push({ lane: "tool_results", text });

  // Switched off: parts.push({ lane: "lenses", text: turn.lenses });
  return [...parts, ...userBody(turn)];
}

function userBody(turn: Turn): Part[] {
  const parts: Part[] = [];
  noteUserBodyLane(parts, "turn_tag", `[turn ${turn.id}]`);
  noteUserBodyLane(parts, "convo_recall", turn.earlierChats);
  noteUserBodyLane(parts, "instruction_riders", turn.riders);
  noteUserBodyLane(parts, "user_text", turn.message);
  return parts;
}

function noteUserBodyLane(parts: Part[], lane: string, text?: string): void {
  if (text) parts.push({ lane, text });
}
