export interface Part {
  lane: string;
  text: string;
}

export interface Turn {
  id: string;
  isFirst: boolean;
  isWorkbench: boolean;
  message: string;
  persona: string;
  briefing: string;
  facts: string;
  focus: string;
  transcript: string;
  recalled: string[];
  toolOutput: string[];
  earlierChats?: string;
  riders?: string;
  playbook?: string;
  trigger?: string;
}

// Tabs of the console. Some share a name with a lane, and none of them writes one.
export const TABS = ["memory", "history", "skill", "lenses"];
