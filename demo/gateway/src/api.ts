// Names each message of a request to the OpenAI-compatible endpoint.
export function laneOfRole(role: string): string {
  switch (role) {
    case "user":
      return "api_user";
    case "assistant":
      return "api_assistant";
    case "tool":
      return "api_tool";
    case "system":
      return "api_late_context";
    default:
      return "api_message";
  }
}
