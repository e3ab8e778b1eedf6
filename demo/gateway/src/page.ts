import type { Part } from "./turn";

/** The page that the user shared from the browser. */
export function sharedPage(title: string, body: string): Part {
  return { lane: "page_context", text: `${title}\n${body}`.slice(0, 20000) };
}
